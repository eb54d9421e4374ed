import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.impute import SimpleImputer
from sklearn.metrics import make_scorer, recall_score
from sklearn.model_selection import PredefinedSplit, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from imbrun.methods import RIFID, SMOTE
from imbrun.methods.registry import REGISTRY


def trials():
    return pd.read_csv("out/trials.csv", keep_default_na=False)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("name", ["svm", "lda", "logistic_regression", "naive_bayes", "knn"])
def test_a_study_equals_cross_validation_by_scikit_learn(study, save, blobs, name, n_classes):
    X, y = blobs(*[90, 30, 45][:n_classes], apart=0.8)
    X[::9, 1] = np.nan
    folds = np.arange(len(y)) % 3
    scoring = {
        "f_value": "f1" if n_classes == 2 else "f1_macro",
        "mcc": "matthews_corrcoef",
        "sensitivity": make_scorer(recall_score, average="binary" if n_classes == 2 else "macro"),
    } | ({"roc_auc": "roc_auc", "pr_auc": "average_precision"} if n_classes == 2 else {})
    model = make_pipeline(MinMaxScaler(), SimpleImputer(), REGISTRY["classifier"][name].load()())
    theirs = cross_validate(model, X, y, cv=PredefinedSplit(folds), scoring=scoring)
    dataset = {"path": save(X, y, part=folds), "fold": "part"}
    for row in study(
        dataset=dataset, imputer="mean", classifier=name, metrics=list(scoring)
    ).itertuples():
        scores = theirs[f"test_{row.metric}"]
        assert (row.mean, row.std) == pytest.approx(
            (scores.mean(), scores.std(ddof=1)), abs=2e-3 * (name == "svm") + 1e-9
        )


@pytest.mark.parametrize(
    ("minority", "fallback"), [(5, "k was cut"), (1, "one row was duplicated")]
)
def test_smote_on_a_tiny_class_runs_and_is_recorded(study, save, blobs, minority, fallback):
    summary = study(dataset=save(*blobs(50, minority)), protocol={"folds": 5}, sampler="smote")
    assert set(summary["trials"]) == {5}
    assert trials()["fallbacks"].str.contains(fallback).sum() >= 4
    assert json.loads(trials()["sampled"].iloc[-1]) == [40, 40]
    assert fallback in Path("out/tables/mcc.md").read_text(encoding="utf-8")


def test_folds_without_the_rare_class_are_pooled(study, save, blobs):
    summary = study(dataset=save(*blobs(97, 3, apart=50)), protocol={"folds": 10, "repeats": 2})
    assert (
        summary[["mean", "std", "trials", "pooled"]].to_numpy().tolist() == [[1, 0, 20, True]] * 3
    )


def test_always_predicting_the_majority_scores_zero(study, save):
    summary = study(dataset=save(np.ones((100, 2)), np.repeat([0, 1], [90, 10])))
    assert summary["mean"].tolist() == [0, 0, 0]


@pytest.mark.parametrize("name", ["inno", "cosnet", "evidence_svm", "s2maid"])
def test_the_size_of_features_does_not_matter(study, save, blobs, name):
    X, y = blobs(120, 60, apart=3)
    small, large = (
        study(dataset=save(size * X, y), label_ratio="20%", classifier=name)["mean"]
        for size in (1, 128)
    )
    assert small.tolist() == large.tolist()
    assert large[0] > 0.9


def test_a_score_that_is_no_number_fails_that_method_alone(study, register):
    class Broken(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            return self

        def predict_proba(self, X):
            return np.full((len(X), 2), np.nan)

    register("classifier", Broken)
    with pytest.warns(UserWarning, match="Failed in 3 of 3 trials of spy on haberman.*finite"):
        summary = study(dataset="haberman", classifier=["spy", "cart"], metrics="mcc")
    assert summary[["trials", "failed"]].to_numpy().tolist() == [[0, 3], [3, 0]]


def test_a_two_class_method_is_not_applicable_to_more(study):
    summary = study(dataset="wine", classifier="cosnet")
    assert summary[["trials", "failed", "not_applicable"]].to_numpy().tolist() == [[0, 0, 3]] * 3


def test_only_real_categories_reach_the_classifier(study, save, blobs, register):
    seen = []

    class Spy(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            seen.append(X)
            return self

        def predict(self, X):
            seen.append(X)
            return np.zeros(len(X), int)

    register("classifier", Spy)
    path = save(*blobs(90, 30, features=1), code=[0, 2] * 60, town=list("abc") * 40)
    dataset = {"path": path, "categorical": "code"}
    study(dataset=dataset, missing_rate=0.3, imputer="mean", sampler="smote", classifier="spy")
    X = np.vstack(seen)
    for block in (X[:, 1:3], X[:, 3:]):
        assert set(block.ravel()) == {0, 1}
        assert (block.sum(axis=1) == 1).all()


def test_awkward_columns_run_and_the_median_fills_in(study, save, blobs):
    path = save(*blobs(40, 20), empty=np.nan, constant=3, town=["a"] * 59 + ["b"])
    names = list(REGISTRY["classifier"])
    summary = study(
        dataset=path, classifier=names, missing_rate=0.1, pollution=0.1, label_ratio=0.5
    )
    assert set(summary["trials"]) == {3}
    filled = trials()["fallbacks"].str.contains("the median filled the missing values")
    assert set(trials()["method"][~filled]) == {"auto", "c45", "lightgbm", "xgboost"}


@pytest.mark.parametrize("role", ["imputer", "sampler", "semi_supervised"])
def test_every_step_takes_awkward_columns(study, save, blobs, role):
    X, y = blobs(40, 20, 4)
    X[5, 0] = np.nan
    path = save(X, y, empty=np.nan, constant=3, town=["a"] * 63 + ["b"])
    summary = study(
        dataset=path, label_ratio=0.5, metrics="accuracy", **{role: list(REGISTRY[role])}
    )
    assert set(summary["trials"]) == {3}
    assert summary["mean"].min() > 0.6


@pytest.mark.parametrize(
    ("sampler", "sizes", "apart", "fallback"),
    [
        ("adasyn", (52, 50), 1, None),
        ("adasyn", (60, 20), 50, "no other class nearby, so plain SMOTE"),
        ("kmeans_smote", (200, 10), 0, "dominated no cluster, so plain SMOTE"),
    ],
)
def test_a_sampler_that_finds_no_seed_still_balances_and_the_table_says_so(
    study, save, blobs, sampler, sizes, apart, fallback
):
    study(dataset=save(*blobs(*sizes, apart=apart)), sampler=sampler, protocol={"folds": 2})
    assert {tuple(json.loads(counts)) for counts in trials()["sampled"]} == {(sizes[0] // 2,) * 2}
    table = Path("out/tables/mcc.md").read_text(encoding="utf-8")
    assert fallback in table if fallback else "Fallback" not in table


@pytest.mark.parametrize(
    ("imputer", "has_missing_values"),
    [("none", True), ("rifid", True), ("fid", True), ("knn", False)],
)
def test_a_repairing_sampler_gets_the_missing_values_unless_another_imputer_filled_them(
    study, register, imputer, has_missing_values
):
    seen = []

    class Sampler(RIFID):
        def fit_resample(self, X, y):
            seen.append(np.isnan(X).any())
            return super().fit_resample(X, y)

    register("sampler", Sampler)
    summary = study(
        dataset="haberman",
        missing_rate=0.2,
        label_ratio=0.5,
        imputer=imputer,
        sampler="spy",
        semi_supervised="self_training",
    )
    assert seen == [has_missing_values] * 3
    assert set(summary["trials"]) == {3}


def test_c45_gets_the_missing_values_even_inside_self_training(study):
    study(
        dataset="wine",
        missing_rate=0.2,
        label_ratio=0.5,
        classifier="c45",
        semi_supervised=["none", "cem"],
    )
    assert set(trials()["status"] + trials()["fallbacks"]) == {"done"}


def test_drop_trains_on_complete_rows_and_is_not_applicable_without_any(study):
    summary = study(dataset="wine", missing_rate=[0.05, 0.7], imputer="drop", metrics="mcc")
    assert summary[["trials", "not_applicable"]].to_numpy().tolist() == [[3, 0], [0, 3]]
    n_rows = [sum(json.loads(counts)) for counts in trials()["sampled"][:3]]
    assert np.mean(n_rows) == pytest.approx(178 * 2 / 3 * 0.95**13, rel=0.15)


def test_rows_without_a_class_are_never_scored(study, save, blobs):
    X, y = blobs(60, 30)
    study(dataset=save(X, np.where(np.arange(90) % 3, y, np.nan)), classifier="inno")
    assert sum(np.sum(json.loads(counts)) for counts in trials()["confusion"]) == 60


def test_a_threshold_trades_specificity_for_sensitivity(study):
    classifier = {"name": "lda", "threshold": {"sweep": [0.2, 0.5]}}
    low, half = study(dataset="haberman", classifier=classifier, metrics="sensitivity")["mean"]
    assert (
        low > half == study(dataset="haberman", classifier="lda", metrics="sensitivity")["mean"][0]
    )


def test_shared_steps_are_computed_once(study, register):
    calls = []

    class Imputer(SimpleImputer):
        def fit(self, X, y=None):
            calls.append(("impute", y))
            return super().fit(X)

    class Sampler(SMOTE):
        def fit_resample(self, X, y):
            calls.append("sample")
            return super().fit_resample(X, y)

    register("imputer", Imputer)
    register("sampler", Sampler)
    study(
        dataset="haberman",
        missing_rate=0.2,
        label_ratio=[0.5, 1],
        imputer="spy",
        sampler=["spy", "none"],
        classifier=["cart", "lda"],
    )
    assert calls == [("impute", None), "sample", "sample"] * 3


def test_a_method_that_scribbles_on_its_rows_harms_no_other(study, register):
    class Scribbler(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            X[:], y[:] = 0, 0
            return self

        def predict(self, X):
            X[:] = 0
            return np.zeros(len(X), int)

    register("classifier", Scribbler)
    after = study(dataset="haberman", classifier=["spy", "lda"])["mean"][3:].tolist()
    assert after == study("alone", dataset="haberman", classifier="lda")["mean"].tolist()
