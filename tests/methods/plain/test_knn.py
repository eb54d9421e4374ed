import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from imbrun.methods import KNN


@pytest.mark.parametrize("p", [1, 2])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_equals_scikit_learn(blobs, weights, p):
    X, y = blobs(40, 30, 10, apart=0.5)
    settings, rows = {"n_neighbors": 7, "weights": weights, "p": p}, np.vstack([X + 0.3, X])
    np.testing.assert_allclose(
        KNN(**settings).fit(X, y).predict_proba(rows),
        KNeighborsClassifier(**settings).fit(X, y).predict_proba(rows),
    )


def test_k_is_cut_to_the_rows_and_recorded():
    model = KNN().fit([[0], [1], [2]], [0, 0, 1])
    np.testing.assert_allclose(model.predict_proba([[2]]), [[2 / 3, 1 / 3]])
    assert model.fallbacks_ == ["k was cut to the number of rows"]
