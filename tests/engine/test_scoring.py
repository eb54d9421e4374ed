from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as library

from imbrun import InputError
from imbrun.report.outputs import rebuild
from imbrun.report.predictions import predictions

COST = {"name": "cost", "false_negative": 5, "false_positive": 1}
ONE_SPLIT = {"kind": "holdout", "repeats": 1}


def write_metric(body, name="own"):
    header = "from pathlib import Path\nimport numpy as np\nfrom sklearn import metrics\n"
    Path("mine.py").write_text(f"{header}def {name}(y_true, y_pred, y_score):\n    {body}\n")
    return f"mine.py:{name}"


def means(summary):
    return summary.set_index("metric")["mean"]


@pytest.mark.parametrize("protocol", [{"kind": "kfold", "folds": 3}, ONE_SPLIT])
def test_a_new_metric_refits_nothing_and_is_what_a_fresh_run_gives(study, classified, protocol):
    config = {"dataset": "haberman", "classifier": "lda", "protocol": protocol}
    metrics = ["mcc", "brier", "roc_auc", COST, write_metric("return y_score.mean()")]
    fresh = study("fresh", metrics=metrics, **config)
    study(**config)
    classified.clear()
    pd.testing.assert_frame_equal(study(metrics=metrics, **config), fresh)
    assert fresh["mean"].notna().all()
    assert not classified


def test_without_predictions_only_a_metric_that_needs_them_runs_trials_again(study, classified):
    config = {"dataset": "haberman", "classifier": "lda"}
    kept = study("kept", metrics=["brier", "kappa"], **config)
    study(predictions=False, **config)
    classified.clear()
    study(predictions=False, metrics="kappa", **config)
    assert not classified
    for _ in range(2):
        summary = study(predictions=False, metrics=["brier", "kappa"], **config)
        pd.testing.assert_frame_equal(summary, kept)
        assert len(classified) == 3


@pytest.mark.parametrize("jobs", [0, 2])
def test_a_function_gets_the_classes_and_the_positive_score(study, jobs):
    terms = "metrics.roc_auc_score(y_true, y_score)", "metrics.f1_score(y_true, y_pred)"
    own = write_metric(f"return {' + '.join(terms)}")
    found = means(study(dataset="haberman", metrics=[own, "roc_auc", "f_value"], jobs=jobs))
    assert found["own"] == pytest.approx(found["roc_auc"] + found["f_value"])


def test_a_changed_function_is_computed_again_and_a_report_never_runs_it(study, classified):
    study(dataset="haberman", metrics=write_metric("return 1"), protocol=ONE_SPLIT)
    classified.clear()
    own = write_metric("Path('ran').touch(); return 2")
    assert means(study(dataset="haberman", metrics=own, protocol=ONE_SPLIT))["own"] == 2
    assert not classified
    Path("ran").unlink()
    [result] = rebuild(Path("out")).results
    assert result.score("own")[0] == 2
    assert set(result.resampled["own"]) == {2}
    assert not Path("ran").exists()


def test_a_function_that_raises_costs_no_trial_and_is_tried_again(study, classified):
    own = write_metric("return float(Path('price').read_text())")
    with pytest.warns(UserWarning, match=r"own raised FileNotFoundError in .*mine.py, line 5"):
        found = means(study(dataset="haberman", metrics=["mcc", own]))
    assert found.isna().tolist() == [False, True]
    assert rebuild(Path("out")).n_failed
    Path("price").write_text("3")
    classified.clear()
    assert means(study(dataset="haberman", metrics=["mcc", own]))["own"] == 3
    assert not classified
    assert not rebuild(Path("out")).n_failed


def test_a_function_cannot_alter_what_others_see(study):
    own = write_metric("y_true[:] = 0; y_pred[:] = 0; y_score[:] = 0; return 0")
    plain = means(study("plain", dataset="haberman", metrics="roc_auc"))
    assert means(study(dataset="haberman", metrics=[own, "roc_auc"]))["roc_auc"] == plain["roc_auc"]
    pd.testing.assert_frame_equal(predictions("out"), predictions("plain"))


def test_a_margin_is_never_taken_for_a_probability(study):
    study(dataset="haberman", classifier=["svm", "lda"], metrics=["brier", "roc_auc"])
    svm, lda = rebuild(Path("out")).results
    assert svm.unscored == {"brier": "the classifier gives no probabilities"}
    assert set(svm.scores) == {"roc_auc"}
    assert set(lda.scores) == {"brier", "roc_auc"}


def test_the_resamples_give_the_interval_of_scipy(study):
    study(dataset="haberman", classifier="lda", metrics=["mcc", "brier"], protocol=ONE_SPLIT)
    [result] = rebuild(Path("out")).results
    rows = predictions("out")
    truth, score = (rows["truth"] == "positive").to_numpy(), rows["score_positive"].to_numpy()
    expected = stats.bootstrap([(truth - score) ** 2], np.mean, method="percentile", rng=0)
    found = np.percentile(result.resampled["brier"], [2.5, 97.5])
    assert found == pytest.approx(expected.confidence_interval, abs=0.005)
    assert result.score("brier")[0] == pytest.approx(library.brier_score_loss(truth, score))
    assert result.fewest_tested == truth.sum()


def test_resamples_of_groups_vary_more_and_several_splits_have_none(study, save, blobs):
    X, y = blobs(40, 40, apart=0.5)
    jitter = np.random.default_rng(0).normal(0, 0.3, (800, 4))
    data = save(X.repeat(10, axis=0) + jitter, y.repeat(10), patient=np.arange(80).repeat(10))
    spreads = {}
    for key in ("group", "drop"):
        dataset = {"path": data, key: "patient"}
        study(key, dataset=dataset, classifier="lda", metrics="brier", protocol=ONE_SPLIT)
        spreads[key] = rebuild(Path(key)).results[0].resampled["brier"].std()
    assert spreads["group"] > 2 * spreads["drop"]
    study("drop", dataset=dataset, classifier="lda", protocol=ONE_SPLIT | {"repeats": 2})
    assert not rebuild(Path("drop")).results[0].resampled


def tuned(study, out, metric, **classifier):
    classifier = {"name": "logistic_regression", "threshold": "tune"} | classifier
    study(out, dataset="haberman", classifier=classifier, tuning={"metric": metric})
    return pd.read_csv(f"{out}/trials.csv")["tuned"].tolist()


def test_a_function_tunes_as_the_metric_that_it_equals(study):
    body = "return (5 * (y_true > y_pred) + (y_true < y_pred)).mean()"
    own = {"name": write_metric(body), "lower_is_better": True}
    assert tuned(study, "own", own) == tuned(study, "cost", COST) != tuned(study, "mcc", "mcc")
    own = write_metric("return metrics.roc_auc_score(y_true, y_score)")
    assert tuned(study, "own", own) == tuned(study, "auc", "roc_auc")


def test_a_loss_is_tuned_downwards(study):
    classifier = {"name": "knn", "n_neighbors": {"tune": [1, 30]}}
    study(dataset="haberman", classifier=classifier, tuning="log_loss")
    assert set(pd.read_csv("out/trials.csv")["tuned"]) == {'{"n_neighbors": 30}'}


@pytest.mark.parametrize(
    ("metric", "specificity", "within"),
    [
        ({"name": "sensitivity_at", "specificity": "95%"}, 0.95, 0.01),
        # Of unit normals one apart and as many rows, a cost of 5 to 1 puts the cut at 0.5 - ln 5.
        # The cost is flat there, so the cut is hard to find. MCC's would give 0.69.
        (COST, stats.norm.cdf(0.5 - np.log(5)), 0.08),
    ],
)
def test_a_tuned_threshold_lies_where_theory_puts_it(
    study, save, blobs, metric, specificity, within
):
    data = save(*blobs(6000, 6000, features=1, apart=1))
    classifier = {"name": "lda", "threshold": "tune"}
    found = study(
        dataset=data, classifier=classifier, tuning={"metric": metric}, metrics="specificity"
    )
    assert means(found)["specificity"] == pytest.approx(specificity, abs=within)


def test_a_short_name_stands_for_the_metric_under_metrics(study):
    own = {"name": write_metric("return 1"), "lower_is_better": True}
    tables = [{"name": "t", "metric": ["cost", "own"]}]
    summary = study(dataset="haberman", metrics=[COST, own], tuning="cost", tables=tables)
    assert summary["metric"].tolist() == ["cost(false_negative=5, false_positive=1)", "own"]


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        ("cost", "cost needs 'false_negative', as in"),
        (COST | {"false_negative": -1}, "false_negative: it should be greater"),
        (COST | {"false_negative": 0, "false_positive": 0}, "must cost something"),
        ({"name": "sensitivity_at", "specificity": 90}, "Did you mean 90%"),
        ({"name": "mcc", "specificity": "90%"}, "only sensitivity_at takes"),
        ({"name": "mcc", "lower_is_better": True}, "only a function of your own"),
        ("mine.py:onw", "no function 'onw'. Did you mean 'own'"),
        ("mine.py", "names no function"),
        ("sklearn.metrics.jaccard_score", r"called as jaccard_score\(y_true, y_pred, y_score\)"),
        (["mine.py:own", {"name": "mine.py:own", "lower_is_better": True}], "two different"),
    ],
)
def test_a_bad_metric_is_refused_with_its_cause(study, metrics, message):
    write_metric("return 1")
    with pytest.raises(InputError, match=message):
        study(dataset="haberman", metrics=metrics)


def test_a_trial_that_learnt_one_class_counts_with_its_certainty(study, save, blobs):
    X, y = blobs(30, 10)
    X[y == 1, 0] = np.nan
    found = means(study(dataset=save(X, y), imputer="drop", metrics=["brier", "roc_auc"]))
    assert found.tolist() == pytest.approx([0.25, 0.5], abs=0.01)


def test_a_function_without_a_value_on_some_split_is_not_ranked_though_folds_are_pooled(
    study, save, blobs
):
    own = write_metric("return None if y_pred.any() else 1")
    X, y = blobs(60, 4)
    X[-1] = 0
    study(dataset=save(X, y), protocol={"folds": 5}, classifier="lda", metrics=[own, "roc_auc"])
    [result] = rebuild(Path("out")).results
    assert result.pooled
    assert set(result.gaps) == {"own", "roc_auc"}
    assert result.own_gaps == {"own"}
