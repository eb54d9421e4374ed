"""No condition lets a test row reach the training rows, or changes a test label."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from imbrun.engine import trial
from imbrun.engine.work import Task, TrialId, Work
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.splits import HoldOut, RowInfo
from imbrun.study.plan import make_plan

CONDITIONS = [
    {"missing_rate": {"rate": 0.3, "mechanism": "mar"}},
    {"missing_rate": {"rate": 0.3, "mechanism": "mnar"}},
    {"missing_rate": {"rate": 0.3, "mechanism": "mnar", "rows": "train"}},
    {"imbalance": 8},
    {"labels_per_class": 5},
    {"label_noise": 0.2},
    {
        "imbalance": 5,
        "pollution": 0.1,
        "missing_rate": {"rate": 0.2, "mechanism": "mar"},
        "labels_per_class": 8,
        "label_noise": 0.25,
    },
]


@pytest.fixture
def run(mixed, monkeypatch, classified):
    """Run a real trial on data whose test rows `tamper` has changed after the split."""

    def run_trial(conditions, tamper=lambda X, y, test: None):
        plan = make_plan({"dataset": mixed, "classifier": "label_spreading"} | conditions)
        data, [cell] = plan.datasets["data"], plan.cells
        train, test = HoldOut().rows(RowInfo(data.y), Seeds(0, 0, 0))
        X, y = data.X.copy(), data.y.copy()
        tamper(X, y, test)
        with monkeypatch.context() as patch:
            patch.setattr(HoldOut, "rows", lambda *_: (train, test))
            task = Task(replace(data, X=X, y=y), HoldOut(), cell.levels, cell.method)
            [result] = trial.run_job(Work(0, {"cell": task}), [TrialId("cell", 0, 0)])
        assert result.status == "done", result.outcome.reason
        assert np.sum(result.outcome.confusion, axis=1).tolist() == np.bincount(y[test]).tolist()
        sample, X_test, _ = classified[-1]
        return (sample.X, sample.y, sample.unlabelled), X_test

    return run_trial


@pytest.mark.parametrize("conditions", CONDITIONS, ids=str)
def test_test_labels_have_no_say_in_the_damage(run, conditions):
    def relabel(X, y, test):
        y[test] = 1

    np.testing.assert_equal(run(conditions, relabel), run(conditions))


@pytest.mark.parametrize("conditions", CONDITIONS, ids=str)
def test_test_values_have_no_say_in_the_damage_of_other_rows(run, conditions):
    def wreck(X, y, test):
        X[test[20:], :4] = X[test[20:], :4] * -100 + 50
        X[test[20:], 4] = 7
        X[test[50:], 1:] = np.nan

    (train, X_test), (wrecked_train, wrecked_X_test) = run(conditions), run(conditions, wreck)
    np.testing.assert_equal(wrecked_train, train)
    np.testing.assert_array_equal(wrecked_X_test[:20], X_test[:20])
    assert not np.allclose(wrecked_X_test[20:], X_test[20:])


def test_conditions_compose_in_order_and_all_methods_meet_the_same(study, save, blobs, classified):
    study(
        dataset=save(*blobs(400, 200)),
        protocol={"kind": "holdout", "repeats": 1},
        imbalance=10,
        pollution="50%",
        missing_rate={"rate": 0.2, "mechanism": "mnar"},
        labels_per_class=10,
        label_noise="30%",
        imputer="mean",
        classifier=["cart", "lda"],
    )
    first, second = ((sample.X, sample.y, sample.unlabelled, X) for sample, X, _ in classified)
    np.testing.assert_equal(first, second)
    _, y, unlabelled, X_test = first
    # Outliers count from the 200 + 20 rows that are left, and labels are hidden among them too.
    assert (len(y), len(unlabelled), len(X_test)) == (20, 310, 300)


@pytest.mark.parametrize("leaky", [False, True])
def test_noise_reaches_only_visible_training_labels(study, save, blobs, classified, leaky):
    summary = study(
        dataset={"path": save(*blobs(120, 80, features=1, apart=50)), "keep": "x0"},
        protocol={"kind": "holdout", "repeats": 1, "preprocess_before_split": leaky},
        labels_per_class=30,
        label_noise="10%",
        classifier={"name": "knn", "n_neighbors": 15},
        metrics="accuracy",
    )
    [(sample, _, _)] = classified
    truth = sample.X[:, 0] > 0.5
    assert np.bincount(truth[sample.y != truth]).tolist() == [3, 3]
    assert summary["mean"].tolist() == [1]


def test_a_class_that_noise_has_emptied_is_still_scored(study):
    summary = study(
        dataset="wine", protocol={"folds": 5}, labels_per_class=1, label_noise=0.5, metrics="mcc"
    )
    assert summary["trials"].tolist() == [5]
    assert pd.read_csv("out/trials.csv")["labelled"].str.contains("0").any()
