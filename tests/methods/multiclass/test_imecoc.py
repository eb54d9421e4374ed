import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from imbrun.methods import KNN, ImECOCOVA, ImECOCSparse
from imbrun.methods.multiclass.imecoc import balancing_weights


def test_the_row_weights_of_a_worked_example():
    y = np.repeat([0, 1, 2], [6, 3, 1])
    assert balancing_weights(np.array([1, -1, -1])[y], y).tolist() == [1] * 9 + [3]
    assert balancing_weights(np.array([0, 1, -1])[y], y).tolist() == [0] * 6 + [1, 1, 1, 3]


def test_any_classifier_meets_balanced_sides_without_the_other_classes(blobs):
    model = ImECOCSparse(estimator=GaussianNB()).fit(*blobs(60, 30, 10))
    for column, member in zip(model.code_.T, model.estimators_, strict=True):
        n_rows = np.dot([60, 30, 10], column != 0)  # Its weights have a mean of 1.
        assert member.class_count_ == pytest.approx([n_rows / 2] * 2)


def test_column_weights_are_learned_unless_uniform(blobs):
    X, y = blobs(6, 3, 1, apart=20)
    assert ImECOCOVA().fit(X, y).column_weights_.tolist() != [1, 1, 1]
    assert ImECOCOVA(decoding="uniform").fit(X, y).column_weights_.tolist() == [1, 1, 1]


def test_a_classifier_without_row_weights_is_refused(blobs):
    with pytest.raises(ValueError, match="takes no row weights"):
        ImECOCOVA(estimator=KNN()).fit(*blobs(5, 5))
