from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imblearn.metrics import geometric_mean_score, specificity_score
from sklearn import metrics

from imbrun.metrics.counts import Counts
from imbrun.metrics.predictions import Predictions
from imbrun.metrics.table import METRICS, CountMetric


def score(name, confusions, **settings):
    return METRICS[name].of_counts(Counts(confusions), **settings)


@pytest.mark.filterwarnings("ignore")
@given(n_classes=st.integers(2, 5), n=st.integers(5, 40), seed=st.integers(0, 999))
def test_every_metric_equals_its_library_version(n_classes, n, seed):
    rng = np.random.default_rng(seed)
    truth = np.arange(n) % n_classes
    guess = np.where(
        rng.random(n) < rng.random(), truth, rng.integers(rng.integers(n_classes) + 1, size=n)
    )
    average = "binary" if n_classes == 2 else "macro"
    library = {
        "f_value": partial(metrics.f1_score, average=average),
        "g_mean": geometric_mean_score,
        "mcc": metrics.matthews_corrcoef,
        "precision": partial(metrics.precision_score, average=average),
        "sensitivity": partial(metrics.recall_score, average=average),
        "specificity": partial(specificity_score, average=average),
        "accuracy": metrics.accuracy_score,
        "balanced_accuracy": metrics.balanced_accuracy_score,
        "g_mean_ovr": lambda *pair: geometric_mean_score(*pair, average=None).mean(),
        "kappa": metrics.cohen_kappa_score,
    }
    # No library has `cost`, which has a worked example.
    assert {*library, "cost"} == {
        name for name, metric in METRICS.items() if isinstance(metric, CountMetric)
    }
    counts = Predictions(truth, guess, None, n_classes).confusion()[None]
    for name, theirs in library.items():
        assert score(name, counts)[0] == pytest.approx(theirs(truth, guess)), name
    f_two = metrics.fbeta_score(truth, guess, beta=2, average=average)
    assert score("f_value", counts, beta=2)[0] == pytest.approx(f_two)


@pytest.mark.parametrize("name", ["f_value", "g_mean", "mcc"])
def test_always_predicting_the_majority_scores_zero(name):
    assert score(name, np.array([[[90, 0], [10, 0]]])) == [0]


def test_a_class_without_test_rows_is_left_out_of_the_means():
    counts = np.array([[[4, 0, 0], [0, 0, 0], [3, 0, 1]]])
    assert score("g_mean", counts) == [0.5]
    assert np.isnan(score("f_value", np.array([[[9, 1], [0, 0]]])))
