import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from imbrun.methods import KNN


def test_equals_scikit_learn(blobs):
    X, y = blobs(40, 30, 10, apart=0.5)
    settings = {"n_neighbors": 7, "weights": "distance", "p": 1}
    np.testing.assert_array_equal(
        KNN(**settings).fit(X, y).predict_proba(X + 0.3),
        KNeighborsClassifier(**settings).fit(X, y).predict_proba(X + 0.3),
    )


def test_k_is_cut_to_the_rows_and_recorded():
    model = KNN().fit([[0], [1], [2]], [0, 0, 1])
    np.testing.assert_allclose(model.predict_proba([[2]]), [[2 / 3, 1 / 3]])
    assert model.fallbacks_ == ["k was cut to the number of rows"]
