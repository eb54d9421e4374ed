"""A method sees training rows, visible labels and test features, and nothing else."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin

from imbrun.engine import trial
from imbrun.engine.work import Task, TrialId, Work
from imbrun.methods.registry import REGISTRY
from imbrun.protocol.conditions import CONDITIONS, Level
from imbrun.protocol.damage import TrialRows, hide_labels
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.splits import HoldOut, RowInfo
from imbrun.study.plan import make_plan

SEEDS, SPLIT = Seeds(0, 0, 0), HoldOut()
EVERY_STEP = [{role: name} for role, entries in REGISTRY.items() for name in entries]
EVERY_STEP += [
    {"imputer": "rifid", "sampler": "rifid", "semi_supervised": "cem", "classifier": "c45"},
    {
        "sampler": {"name": "smote", "k_neighbors": {"tune": [1, 5]}},
        "classifier": {"name": "knn", "n_neighbors": {"tune": [3, 5, 9]}, "threshold": "tune"},
    },
]


@pytest.fixture
def predict(mixed, monkeypatch, classified):
    """Run a real trial on data that `tamper` has changed after the split and the hiding."""

    def run(steps, tamper):
        plan = make_plan({"dataset": mixed, "classifier": "lda"} | steps)
        data = plan.datasets["data"]
        train, test = SPLIT.rows(RowInfo(data.y), SEEDS)
        visible = hide_labels(TrialRows(None, data.y[train], train, None, None), 0.4, SEEDS).y
        X, y = data.X.copy(), data.y.copy()
        tamper(X, y, hidden=train[visible < 0], test=test)

        same_labels = replace(CONDITIONS["label_ratio"], apply=lambda r, *_: r._replace(y=visible))
        with monkeypatch.context() as patch:
            patch.setattr(HoldOut, "rows", lambda *_: (train, test))
            patch.setitem(CONDITIONS, "label_ratio", same_labels)
            levels = Level("label_ratio", 0.4), Level("missing_rate", 0.05)
            task = Task(replace(data, X=X, y=y), SPLIT, levels, plan.cells[0].method)
            [result] = trial.run_job(Work(0, {"cell": task}), [TrialId("cell", 0, 0)])
        assert result.status == "done", result.outcome.reason
        return classified[-1][-1], result.outcome

    return run


def untouched(X, y, hidden, test):
    pass


@pytest.mark.parametrize("steps", EVERY_STEP, ids=str)
def test_no_method_can_reach_a_test_label_or_a_hidden_label(predict, steps):
    def flip(X, y, hidden, test):
        y[hidden], y[test] = 1 - y[hidden], 1 - y[test]

    (honest, scored), (fooled, rescored) = predict(steps, untouched), predict(steps, flip)
    np.testing.assert_array_equal(fooled.scores, honest.scores)
    np.testing.assert_array_equal(fooled.labels, honest.labels)
    assert rescored.confusion == scored.confusion[::-1] != scored.confusion


@pytest.mark.parametrize("steps", EVERY_STEP, ids=str)
def test_one_test_row_never_affects_another(predict, steps):
    def wreck(X, y, hidden, test):
        X[test[20:], :4] = X[test[20:], :4] * -100 + 50
        X[test[20:], 4] = 7
        X[test[50:]] = np.nan

    (calm, _), (wild, _) = predict(steps, untouched), predict(steps, wreck)
    np.testing.assert_allclose(wild.scores[:20], calm.scores[:20], rtol=1e-12)
    np.testing.assert_array_equal(wild.labels[:20], calm.labels[:20])
    assert not np.allclose(wild.scores[20:], calm.scores[20:])


@pytest.mark.parametrize("names", [(-1, 1), (1, -1), ("sick", "well")])
def test_each_step_is_handed_only_what_it_may_see(study, save, register, names):
    """The first feature numbers the rows, so that a spy can tell which ones it got."""
    truth = np.repeat([0, 1], [80, 40])
    seen = {}

    class Sampler(BaseEstimator):
        def fit_resample(self, X, y):
            seen["sampler"] = X, y
            return X, y

    class Classifier(ClassifierMixin, BaseEstimator):
        takes_unlabelled = True

        def fit(self, X, y):
            seen["fit"] = X, y
            return self

        def predict(self, X):
            seen["predict"] = (X,)
            return np.zeros(len(X), int)

    register("sampler", Sampler)
    register("classifier", Classifier)
    study(
        dataset=save(np.arange(120)[:, None] + 0.5, np.array(names)[truth]),
        protocol={"kind": "holdout", "repeats": 1},
        label_ratio="25%",
        scaler="none",
        sampler="spy",
        classifier="spy",
    )
    rows = {step: arrays[0][:, 0].astype(int) for step, arrays in seen.items()}
    assert sorted([*rows["fit"], *rows["predict"]]) == list(range(120))
    y = seen["fit"][1]
    assert np.bincount(y + 1).tolist() == [45, 10, 5]
    np.testing.assert_array_equal(y[y >= 0], truth[rows["fit"]][y >= 0])
    np.testing.assert_array_equal(rows["sampler"], rows["fit"][y >= 0])
    # A view would let a method walk back to the array that it was cut from.
    assert all(array.base is None for arrays in seen.values() for array in arrays)


def test_oversampled_noise_scores_like_noise(study, save):
    X, y = np.random.default_rng(0).normal(size=(500, 10)), np.repeat([0, 1], [475, 25])
    protocol = {"folds": 10, "repeats": 3}
    summary = study(dataset=save(X, y), protocol=protocol, sampler="smote", classifier="knn")
    assert 0.03 < summary.set_index("metric")["mean"]["f_value"] < 0.15


def test_groups_keep_a_subject_from_being_recognised(study, save):
    rng = np.random.default_rng(0)
    subject = np.arange(600) // 10
    X = rng.normal(size=(60, 5))[subject] + 0.01 * rng.normal(size=(600, 5))
    path = save(X, subject % 2, subject=subject)
    by_row, by_group = (
        study(dataset={"path": path, key: "subject"}, classifier="knn", metrics="accuracy")["mean"][
            0
        ]
        for key in ("drop", "group")
    )
    assert by_row > 0.95
    assert by_group < 0.7


WHOLE_METHOD = {
    "imputer": "knn",
    "sampler": "smote",
    "semi_supervised": "self_training",
    "classifier": {"name": "knn", "n_neighbors": {"tune": [3, 9]}, "threshold": "tune"},
    "tuning": {"folds": 2},
    "label_ratio": "60%",
    "missing_rate": "10%",
    "pollution": "5%",
}


def first_fit(config, classified):
    """What the classifier of the first trial learnt from, and the values that were tuned."""
    plan = make_plan(config | WHOLE_METHOD)
    [cell] = plan.cells
    task = Task(plan.datasets["data"], plan.splits["data"], cell.levels, cell.method)
    [result] = trial.run_job(Work(0, {"cell": task}), [TrialId("cell", 0, 0)])
    assert result.status == "done", result.outcome.reason
    sample = classified[-1][0]
    return sample.X.tolist(), sample.y.tolist(), sample.unlabelled.tolist(), result.outcome.tuned


def test_a_test_file_changes_nothing_that_is_fitted(mixed, save, blobs, classified):
    X, y = blobs(20, 10, seed=1)
    calm = save(X, y, "calm.csv", colour="red")
    X, y = blobs(15, 200, apart=50, seed=2)
    wild = pd.read_csv(save(X, y, "wild.csv", colour="pink"))
    pd.concat([wild, wild, pd.read_csv(mixed)[1:4]]).to_csv("wild.csv", index=False)
    fits = [
        first_fit({"dataset": {"path": mixed, "test": t}}, classified) for t in (calm, "wild.csv")
    ]
    assert fits[0] == fits[1]


def test_later_rows_change_nothing_that_is_fitted(mixed, classified):
    frame = pd.read_csv(mixed).assign(day=np.random.default_rng(0).permutation(130) // 5)
    config = {"dataset": {"path": mixed, "time": "day"}, "protocol": {"kind": "time", "folds": 1}}
    frame.to_csv(mixed, index=False)
    honest = first_fit(config, classified)
    later = frame["day"] >= 13
    frame.loc[later, ["x0", "x1"]] *= -100
    frame.loc[later, "colour"] = "amber"
    frame.loc[later, "class"] = frame.loc[later, "class"].to_numpy()[::-1]
    unlabelled = frame[later].assign(x2=7.0, **{"class": None})
    pd.concat([unlabelled, frame]).to_csv(mixed, index=False)
    assert first_fit(config, classified) == honest


@pytest.mark.filterwarnings("ignore:.*rows without a class")
def test_no_later_row_ever_trains(study, save, classified):
    """The only feature tells each row's time, and every fourth row has no class."""
    times = np.random.default_rng(0).permutation(120) // 3
    y = np.where(np.arange(120) % 4, np.arange(120) % 3 == 0, np.nan)
    study(
        dataset={
            "path": save((times + np.arange(120) / 200)[:, None], y, day=times),
            "time": "day",
        },
        protocol={"kind": "time", "folds": 4},
        scaler="none",
        semi_supervised="self_training",
        classifier="lda",
    )
    assert len(classified) == 4
    for sample, tested, _ in classified:
        trained = np.concatenate([sample.X, sample.unlabelled]).astype(int).ravel()
        assert len(sample.unlabelled)
        assert sorted(trained) == sorted(times[times < int(tested.min())])
