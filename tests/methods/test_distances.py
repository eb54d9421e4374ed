import numpy as np
from sklearn.metrics.pairwise import euclidean_distances

from imbrun.methods.distances import squared_distances


def test_blocks_make_up_the_distances_of_scikit_learn():
    rng = np.random.default_rng(0)
    rows, reference = rng.random((900, 6)), rng.random((400, 6))
    blocks = list(squared_distances(rows + 1e6, reference + 1e6))
    assert len(blocks) > 1
    np.testing.assert_allclose(
        np.concatenate(blocks), euclidean_distances(rows, reference, squared=True), atol=1e-7
    )
