import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from imbrun.metrics.predictions import Predictions
from imbrun.metrics.table import of_rows


@given(n_classes=st.integers(2, 4), levels=st.sampled_from([1, 3, 1000]), seed=st.integers(0, 999))
def test_roc_auc_and_average_precision_equal_those_of_scikit_learn_with_tied_scores(
    n_classes, levels, seed
):
    rng = np.random.default_rng(seed)
    truth = np.append(np.arange(n_classes), rng.integers(n_classes, size=30))
    scores = rng.integers(levels, size=(len(truth), n_classes)) / levels
    labels = [1] if n_classes == 2 else range(n_classes)
    expected = [
        np.mean([metric(truth == k, scores[:, k]) for k in labels])
        for metric in (roc_auc_score, average_precision_score)
    ]
    found = of_rows(Predictions(truth, truth, scores, n_classes))
    assert [found["roc_auc"], found["pr_auc"]] == pytest.approx(expected)


def test_one_class_defines_neither():
    truth = np.zeros(3, int)
    assert not {"roc_auc", "pr_auc"} & set(of_rows(Predictions(truth, truth, np.eye(3)[:, :2], 2)))
