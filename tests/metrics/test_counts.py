import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from imbrun.metrics.counts import areas


@given(n_classes=st.integers(2, 4), levels=st.sampled_from([1, 3, 1000]), seed=st.integers(0, 999))
def test_areas_equal_those_of_scikit_learn_with_tied_scores(n_classes, levels, seed):
    rng = np.random.default_rng(seed)
    truth = np.append(np.arange(n_classes), rng.integers(n_classes, size=30))
    scores = rng.integers(levels, size=(len(truth), n_classes)) / levels
    labels = [1] if n_classes == 2 else range(n_classes)
    expected = [
        np.mean([area(truth == k, scores[:, k]) for k in labels])
        for area in (roc_auc_score, average_precision_score)
    ]
    assert areas(truth, scores) == pytest.approx(expected)


def test_one_class_defines_no_area():
    assert areas(np.zeros(3, int), np.eye(3)[:, :2]) == (None, None)
