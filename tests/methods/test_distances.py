import numpy as np
from sklearn.metrics.pairwise import rbf_kernel

from imbrun.methods.distances import rbf_sums, squared_distances


def test_blocks_add_up_to_the_kernel_of_scikit_learn():
    rng = np.random.default_rng(0)
    rows, reference, weights = rng.random((900, 6)), rng.random((400, 6)), rng.normal(size=400)
    assert len(list(squared_distances(rows, reference))) > 1
    np.testing.assert_allclose(
        rbf_sums(rows + 1e6, reference + 1e6, 0.7, weights),
        rbf_kernel(rows, reference, gamma=0.7) @ weights,
        atol=1e-7,
    )
