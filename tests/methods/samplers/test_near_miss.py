import imblearn.under_sampling
import numpy as np
import pytest

from imbrun.methods.samplers.near_miss import NearMiss


@pytest.mark.filterwarnings("ignore:The number of the samples")
@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize("sizes", [(400, 30), (20, 300, 90)])
def test_it_keeps_the_rows_that_imbalanced_learn_keeps(blobs, version, sizes):
    X, y = blobs(*sizes, apart=0.7)
    theirs = imblearn.under_sampling.NearMiss(version=version).fit_resample(X, y)[0]
    ours = NearMiss(version=version).fit_resample(X, y)[0]
    np.testing.assert_array_equal(np.sort(ours, axis=0), np.sort(theirs, axis=0))


@pytest.mark.parametrize("version", [1, 2, 3])
def test_one_minority_row_cuts_k(blobs, version):
    sampler = NearMiss(version=version)
    assert sampler.fit_resample(*blobs(50, 1))[1].tolist() == [0, 1]
    assert sampler.fallbacks_ == ["k was cut to fit a small class"]


def test_ratio_keeps_more_of_the_majority(blobs):
    assert np.bincount(NearMiss(ratio=0.25).fit_resample(*blobs(90, 10))[1]).tolist() == [40, 10]


def test_a_list_too_short_to_balance_is_recorded():
    X, y = np.arange(30.0)[:, None], np.repeat([0, 1], [20, 10])
    sampler = NearMiss(version=3).fit(X, y)
    assert sampler.sample_indices_.tolist() == list(range(17, 30))
    assert sampler.fallbacks_ == ["too few rows were near the minority to balance it"]
