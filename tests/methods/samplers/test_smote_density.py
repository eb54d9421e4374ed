import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from imbrun.methods import SMOTEDensity
from imbrun.methods.samplers.smote_density import sparse_rows


@pytest.mark.parametrize("n", [5, 40, 700])
def test_seeds_are_the_rows_below_mean_density(blobs, n):
    rows, _ = blobs(n)
    distances = pdist(rows)
    density = squareform(distances <= distances.mean()).sum(axis=1)
    np.testing.assert_array_equal(sparse_rows(rows), np.flatnonzero(density < density.mean()))


@pytest.mark.parametrize("rows", [[[0.1, 7], [0.3, 2]], [[1, 1]] * 3, np.eye(3)])
def test_equally_dense_rows_are_all_seeds(rows):
    assert len(sparse_rows(np.array(rows, dtype=float))) == len(rows)


def test_new_rows_start_from_the_sparse_row():
    X = np.array([[-50.0]] * 40 + [[0], [1], [2], [30]])
    new = SMOTEDensity(k_neighbors=1, random_state=0).fit_resample(X, [0] * 40 + [1] * 4)[0][44:]
    assert new.min() >= 2
    assert np.ptp(new) > 20
