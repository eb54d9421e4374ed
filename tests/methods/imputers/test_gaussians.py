import numpy as np
import pytest

from imbrun.methods.imputers.gaussians import FullCovariance, LowRankCovariance


@pytest.mark.parametrize("share_missing", [0.05, 0.3, 0.9])
def test_the_low_rank_form_expects_what_the_full_matrix_does(share_missing):
    rng = np.random.default_rng(0)
    centred, spread = rng.normal(size=(6, 40)), rng.random(40)
    missing = rng.random((9, 40)) < share_missing
    by_matrix = np.where(missing, 0, rng.normal(size=missing.shape))
    by_factors = by_matrix.copy()
    covariances = FullCovariance(centred, np.diag(spread), 0.1, 0.5).complete(by_matrix, missing)
    variances = LowRankCovariance(centred, spread, 0.1, 0.5).complete(by_factors, missing)
    np.testing.assert_allclose(by_factors, by_matrix)
    np.testing.assert_allclose(variances, np.diag(covariances))
