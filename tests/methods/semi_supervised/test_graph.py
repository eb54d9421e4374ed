import numpy as np
from sklearn.neighbors import kneighbors_graph

from imbrun.methods.semi_supervised.graph import Graph


def test_equals_the_formula_on_the_neighbours_of_scikit_learn(blobs):
    X, _ = blobs(50, 30)
    X[0] += 1000
    distances = kneighbors_graph(X, 10, mode="distance").toarray()
    sigma = distances.max(axis=1).mean()
    distances = np.maximum(distances, distances.T)
    weights = np.maximum(np.exp(-(distances**2) / (2 * sigma**2)), 1e-12) * (distances > 0)
    np.testing.assert_allclose(Graph(X, 10).weights.toarray(), weights)


def test_identical_rows_weigh_one():
    assert set(Graph(np.ones((6, 2)), 10).weights.data) == {1}
