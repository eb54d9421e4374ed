import numpy as np
import pytest
from sklearn.svm import SVC

from imbrun.methods.semi_supervised.biased_svm import biased_svm


@pytest.mark.parametrize("sizes", [(1, 1), (9, 2), (150, 30), (30, 500), (4100, 50)])
@pytest.mark.parametrize("decimals", [0, 9])
def test_equals_the_svm_of_scikit_learn(blobs, sizes, decimals):
    X, y = blobs(*sizes, apart=1.5)
    X = X.round(decimals)
    theirs = SVC(class_weight={0: 1, 1: sizes[0] / sizes[1]}).fit(X, y)
    rows = X[::7] + 0.2
    ours = biased_svm(X, y == 1).margin(rows)
    np.testing.assert_allclose(ours, theirs.decision_function(rows), atol=3e-3)


def test_rows_that_are_all_alike_are_on_the_border():
    X = np.ones((6, 2))
    np.testing.assert_allclose(biased_svm(X, np.arange(6) < 2).margin(X), 0, atol=1e-9)
