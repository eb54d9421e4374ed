from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as library

from imbrun.metrics import bootstrap
from imbrun.metrics.packing import pack, unpack
from imbrun.metrics.predictions import Predictions
from imbrun.metrics.scores import UndefinedError
from imbrun.metrics.table import METRICS, TimeMetric

SETTINGS = {
    "cost": {"false_negative": 5, "false_positive": 2},
    "sensitivity_at": {"specificity": 0.8},
}
CASES = {
    "n_classes": st.integers(2, 4),
    "levels": st.sampled_from([1, 3, 1000]),
    "seed": st.integers(0, 999),
}


def made_up(n_classes, levels, seed, n_rows=30):
    """Predictions whose probabilities are tied if there are few levels."""
    rng = np.random.default_rng(seed)
    truth = np.append(np.arange(n_classes), rng.integers(n_classes, size=n_rows))
    scores = rng.integers(levels, size=(len(truth), n_classes)) + np.eye(n_classes)[0]
    scores /= scores.sum(axis=1, keepdims=True)
    rows = rng.permutation(100_000)[: len(truth)]
    return Predictions(truth, scores.argmax(axis=1), scores, n_classes, True, rows)


def value(name, predictions):
    return METRICS[name].of_rows(predictions, **SETTINGS.get(name, {}))


def on_the_curve(is_own, scores):
    false_alarms, found, _ = library.roc_curve(is_own, scores, drop_intermediate=False)
    return found[false_alarms <= 0.2 + 1e-12].max()


@given(**CASES)
def test_each_metric_equals_that_of_scikit_learn_also_with_tied_scores(n_classes, levels, seed):
    p = made_up(n_classes, levels, seed)
    labels = [1] if n_classes == 2 else range(n_classes)
    expected = {
        name: np.mean([metric(p.truth == k, p.scores[:, k]) for k in labels])
        for name, metric in (
            ("roc_auc", library.roc_auc_score),
            ("pr_auc", library.average_precision_score),
            ("sensitivity_at", on_the_curve),
        )
    }
    expected["brier"] = library.brier_score_loss(p.truth, p.scores)
    expected["log_loss"] = library.log_loss(p.truth, p.scores)
    expected["kappa"] = library.cohen_kappa_score(p.truth, p.predicted)
    assert {name: value(name, p) for name in expected} == pytest.approx(expected)


def test_cost_is_that_of_the_mistakes_over_all_rows_and_needs_two_classes():
    truth, predicted = np.array([1, 1, 1, 0, 0]), np.array([0, 0, 1, 1, 0])
    assert value("cost", Predictions(truth, predicted, None, 2)) == (2 * 5 + 1 * 2) / 5
    assert np.isnan(value("cost", Predictions(truth, predicted, None, 3)))


def test_one_class_defines_no_curve():
    truth = np.zeros(3, int)
    one_class = Predictions(truth, truth, np.eye(3)[:, :2], 2)
    assert np.isnan([value(n, one_class) for n in ("roc_auc", "pr_auc", "sensitivity_at")]).all()


@pytest.mark.parametrize(
    ("name", "change", "why"),
    [
        ("roc_auc", {"scores": None}, "no scores"),
        ("brier", {"probabilities": False}, "no probabilities"),
        ("log_loss", {"scores": np.full((32, 2), 0.7)}, "do not sum to 1"),
    ],
)
def test_scores_of_the_wrong_kind_give_the_reason(name, change, why):
    with pytest.raises(UndefinedError, match=why):
        value(name, replace(made_up(2, 10, 0), **change))


@given(**CASES)
def test_a_metric_of_weighted_rows_is_that_of_the_rows_repeated(n_classes, levels, seed):
    p = made_up(n_classes, levels, seed, n_rows=5)
    weights = next(bootstrap.resamples(p)).weights[:, :4]
    for name in (n for n, metric in METRICS.items() if not isinstance(metric, TimeMetric)):
        drawn = [np.arange(len(p.truth)).repeat(times.astype(int)) for times in weights.T]
        repeated = [
            Predictions(p.truth[at], p.predicted[at], p.scores[at], n_classes, True) for at in drawn
        ]
        expected = [float(value(name, rows)) for rows in repeated]
        assert value(name, p.resampled(weights)) == pytest.approx(expected, nan_ok=True), name


def test_resamples_draw_whole_groups_and_do_not_depend_on_the_batches(monkeypatch):
    groups = np.repeat([7, 3, 90, 4], 8)
    p = replace(made_up(2, 10, 0), groups=groups)
    [whole] = [batch.weights for batch in bootstrap.resamples(p)]
    by_group = whole.reshape(4, 8, bootstrap.N_RESAMPLES)
    assert (by_group == by_group[:, :1]).all()
    assert (by_group[:, 0].sum(axis=0) == 4).all()
    assert (by_group[:, 0] == 0).mean() == pytest.approx(0.75**4, abs=0.02)
    monkeypatch.setattr(bootstrap, "_BATCH", 1000)
    assert (np.hstack([batch.weights for batch in bootstrap.resamples(p)]) == whole).all()


@given(**CASES, kind=st.sampled_from(["probabilities", "margins", "unrelated", "none"]))
def test_packed_predictions_come_back(n_classes, levels, seed, kind):
    p = made_up(n_classes, levels, seed)
    scores = {"probabilities": p.scores, "unrelated": 3 * p.scores, "none": None}.get(kind)
    if kind == "margins":
        scores = p.scores - 1 / n_classes
    groups = p.rows // 7 if seed % 2 else None
    p = replace(p, scores=scores, probabilities=kind == "probabilities", groups=groups)
    back = unpack(pack(p))
    for name in ("truth", "predicted", "rows", "groups", "n_classes", "probabilities"):
        np.testing.assert_array_equal(getattr(back, name), getattr(p, name))
    if scores is None:
        assert back.scores is None
    else:
        np.testing.assert_array_equal(back.scores[:, 1:], scores[:, 1:])
        np.testing.assert_allclose(back.scores, scores, atol=1e-15)


def test_a_row_of_two_classes_takes_under_ten_bytes():
    rng = np.random.default_rng(0)
    positive, truth = rng.random(1000), rng.integers(2, size=1000)
    scores = np.column_stack([1 - positive, positive])
    rows = np.sort(rng.choice(10_000, 1000, replace=False))
    assert len(pack(Predictions(truth, scores.argmax(axis=1), scores, 2, True, rows))) < 10_000
