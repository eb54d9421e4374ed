from pathlib import Path

import numpy as np
import pytest
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import TomekLinks
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, matthews_corrcoef, roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler

import imbrun
from imbrun.engine.fold import Problem
from imbrun.engine.tuning import choose
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.splits import KFold, RowInfo
from imbrun.store import open_store
from imbrun.study.method import Tuning
from imbrun.study.metrics import MetricSpec
from imbrun.study.plan import make_plan
from imbrun.study.record import Record

SEEDS = Seeds(0, 0, 0)


def chosen(X, y, metric, **steps):
    method = make_plan({"dataset": "haberman"} | steps).cells[0].method
    problem = Problem(X, X[:0], np.zeros(X.shape[1], bool), SEEDS)
    return choose(problem, y, method, Tuning(MetricSpec(name=metric), 4))[1]


def inner_folds(y):
    all_seeds = (Seeds(SEEDS.seed("tuning"), 0, fold) for fold in range(4))
    return [KFold(folds=4).rows(RowInfo(y), seeds) for seeds in all_seeds]


def outcomes():
    with open_store(Path("out")) as store:
        [cell] = Record.model_validate_json(store.last_run()).cells
        return [trial.outcome for trial in store.trials(cell.key, 99)]


@pytest.mark.parametrize("seed", range(3))
def test_the_choice_is_that_of_nested_cross_validation_by_the_libraries(blobs, seed):
    X, y = blobs(120, 40, apart=0.6, seed=seed)
    ks, folds = [1, 3, 7, 15, 31], inner_folds(y)
    models = [make_pipeline(MinMaxScaler(), TomekLinks(), KNeighborsClassifier(k)) for k in ks]
    shares = [cross_val_predict(m, X, y, cv=folds, method="predict_proba")[:, 1] for m in models]
    merits = {
        "mcc": [matthews_corrcoef(y, p > 0.5) for p in shares],
        "roc_auc": [np.mean([roc_auc_score(y[t], p[t]) for _, t in folds]) for p in shares],
    }
    steps = {
        "sampler": "imblearn.under_sampling.TomekLinks",
        "classifier": {"name": "knn", "n_neighbors": {"tune": ks}},
    }
    for metric, values in merits.items():
        assert chosen(X, y, metric, **steps) == {"n_neighbors": ks[np.argmax(values)]}


def test_a_tuned_threshold_is_the_best_of_all_on_held_out_rows(blobs):
    X, y = blobs(200, 20, apart=1)
    model = make_pipeline(MinMaxScaler(), LogisticRegression())
    shares = cross_val_predict(model, X, y, cv=inner_folds(y), method="predict_proba")[:, 1]
    for given, allowed in (("tune", shares), ({"tune": [0.5, 0.15, 0.02]}, [0.5, 0.15, 0.02])):
        classifier = {"name": "logistic_regression", "threshold": given}
        threshold = chosen(X, y, "f_value", classifier=classifier)["threshold"]
        assert (
            f1_score(y, shares > threshold) == max(f1_score(y, shares > t) for t in allowed) > 0.5
        )


def test_tuning_on_pure_noise_stays_at_chance(study, save):
    X, y = np.random.default_rng(0).normal(size=(500, 10)), np.repeat([0, 1], [450, 50])
    summary = study(
        dataset=save(X, y),
        protocol={"folds": 5, "repeats": 2},
        sampler={"name": "smote", "k_neighbors": {"tune": [1, 5]}},
        classifier={"name": "cart", "max_depth": {"tune": [2, 6, None]}, "threshold": "tune"},
        metrics=["mcc", "roc_auc"],
    )
    assert summary["mean"].tolist() == pytest.approx([0, 0.5], abs=0.08)
    assert {tuple(o.tuned) for o in outcomes()} == {("k_neighbors", "max_depth", "threshold")}


def test_one_value_to_tune_among_gives_the_untuned_numbers(study):
    def scores(k, depth):
        return study(
            dataset="haberman",
            missing_rate=0.1,
            imputer={"name": "knn", "n_neighbors": k},
            sampler={"name": "smote", "k_neighbors": k},
            classifier={"name": "adaboost", "estimator": {"name": "cart", "max_depth": depth}},
        )["mean"].tolist()

    assert scores(5, 2) == scores({"tune": [5]}, {"tune": [2]})
    assert outcomes()[0].tuned == {"n_neighbors": 5, "k_neighbors": 5, "estimator.max_depth": 2}


def test_inner_folds_keep_groups_whole_and_judge_only_labelled_rows(study, save, classified):
    who = np.arange(240) // 8
    study(
        dataset={"path": save(who[:, None] + 0.5, who % 3 == 0, who=who), "group": "who"},
        protocol={"kind": "holdout", "repeats": 1},
        label_ratio=0.5,
        pollution=0.1,
        scaler="none",
        classifier={"name": "knn", "n_neighbors": {"tune": [1]}},
    )
    *inner, (outer_train, outer_test) = [
        (set(rows.X[:, 0]) | set(rows.unlabelled[:, 0]), test[:, 0]) for rows, test, _ in classified
    ]
    assert sum(len(test) for _, test in inner) == sum(outcomes()[0].labelled)
    for train, test in inner:
        assert not {value for value in train.intersection(test) if value % 1 == 0.5}
        assert train.union(test) <= outer_train
    assert outer_train.isdisjoint(outer_test)


def test_the_config_says_what_to_tune_for(study):
    found = [
        study(
            dataset="haberman",
            classifier={"name": "lda", "threshold": "tune"},
            tuning=tuning,
            metrics="sensitivity",
        )["mean"][0]
        for tuning in ("accuracy", {"metric": {"name": "f_value", "beta": 5}, "folds": 3})
    ]
    assert found[0] < 0.6 < 0.9 < found[1]


def test_a_value_that_fails_on_the_inner_folds_is_passed_over_unless_all_do(study):
    def knn(*ks):
        return {"name": "sklearn.neighbors.KNeighborsClassifier", "n_neighbors": {"tune": ks}}

    study(dataset="haberman", classifier=knn(190, 5))
    assert outcomes()[0].tuned == {"n_neighbors": 5}
    assert "passed over" in outcomes()[0].fallbacks[0]
    with pytest.warns(UserWarning, match="Failed in 3 of 3"):
        study(dataset="haberman", classifier=knn(190, 191))


def test_three_classes_have_no_cost_to_tune_for(study):
    knn = {"name": "knn", "n_neighbors": {"tune": [1, 9]}}
    cost = {"name": "cost", "false_negative": 5, "false_positive": 1}
    summary = study(dataset="wine", classifier=knn, tuning={"metric": cost})
    assert set(summary["not_applicable"]) == {3}
    assert outcomes()[0].reason == "tuning for the cost needs two classes"


def test_too_few_labels_fall_back_to_the_first_values(study, save, blobs):
    classifier = {"name": "cart", "max_depth": {"tune": [1, 2]}, "threshold": "tune"}
    study(dataset=save(*blobs(2, 2)), protocol={"folds": 2}, classifier=classifier)
    assert all("first values" in outcome.fallbacks[-1] for outcome in outcomes())


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"classifier": {"name": "knn", "n_neighbors": {"tune": [3, 0]}}}, "Got 0"),
        ({"classifier": {"name": "knn", "n_neighbors": {"tune": 3}}}, "write a tune as"),
        ({"classifier": {"name": "knn", "p": {"tune": [{"sweep": [1]}]}}}, "plain values"),
        ({"classifier": {"name": "knn", "threshold": {"tune": ["a"]}}}, "no number"),
        ({"tuning": "fit_seconds"}, "a time differs"),
        ({"tuning": {"fold": 3}}, "Did you mean 'folds'"),
        ({"protocol": {"preprocess_before_split": True}}, "untouched rows"),
    ],
)
def test_tuning_that_cannot_be_done_is_refused(config, message):
    base = {"dataset": "haberman", "classifier": {"name": "lda", "threshold": "tune"}}
    with pytest.raises(imbrun.InputError, match=message):
        make_plan(base | config)
