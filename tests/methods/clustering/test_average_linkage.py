import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from imbrun.methods.clustering.average_linkage import by_neighbour_chain


def together(clusters):
    return clusters[:, None] == clusters


@pytest.mark.parametrize(("n_rows", "n_features"), [(2, 1), (60, 1), (200, 2), (900, 8)])
@pytest.mark.parametrize("reach", [0.01, 0.5, 3, 100])
def test_the_chain_finds_the_clusters_of_scipy(n_rows, n_features, reach):
    rows = np.random.default_rng(n_rows).normal(size=(n_rows, n_features))
    rows[::7] = rows[0]
    expected = fcluster(linkage(rows, "average"), reach, criterion="distance")
    np.testing.assert_array_equal(together(by_neighbour_chain(rows, reach)), together(expected))


def test_equally_near_clusters_end_out_of_each_others_reach():
    rows = np.random.default_rng(0).integers(3, size=(400, 3)) / 3
    clusters = by_neighbour_chain(rows, 0.6)
    members = (clusters == np.unique(clusters)[:, None]).astype(float)
    members /= members.sum(axis=1, keepdims=True)
    apart = members @ np.linalg.norm(rows[:, None] - rows, axis=2) @ members.T
    assert 1 < len(members) < 27
    assert apart[~np.eye(len(members), dtype=bool)].min() > 0.6
