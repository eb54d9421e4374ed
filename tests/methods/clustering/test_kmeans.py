import numpy as np
import pytest
from sklearn.cluster import KMeans

from imbrun.methods.clustering.kmeans import k_means


@pytest.mark.parametrize(
    ("shape", "n_clusters"), [((9, 1), 1), ((9, 2), 9), ((300, 3), 8), ((2000, 40), 5)]
)
@pytest.mark.parametrize("seed", range(3))
def test_gives_the_clusters_of_scikit_learn(shape, n_clusters, seed):
    X = 100 + np.random.default_rng(seed).exponential(size=shape)
    expected = KMeans(n_clusters, random_state=seed).fit_predict(X)
    np.testing.assert_array_equal(k_means(X, n_clusters, seed), expected)


def test_with_too_few_distinct_rows_copies_share_a_cluster():
    clusters = k_means(np.array([[0.0], [1.0]] * 5), 4, seed=0)
    assert clusters[0] != clusters[1]
    assert clusters.tolist() == clusters[:2].tolist() * 5
