import imblearn.over_sampling
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbrun.methods import SMOTE, RandomOver, SMOTEDensity

OVERSAMPLERS = [RandomOver, SMOTE, SMOTEDensity]


@pytest.mark.parametrize("sampler", OVERSAMPLERS)
@given(sizes=st.lists(st.integers(1, 25), min_size=1, max_size=4), seed=st.integers(0, 99))
def test_classes_of_any_size_are_balanced_within_their_own_bounds(blobs, sampler, sizes, seed):
    X, y = blobs(*sizes, seed=seed)
    rows, labels = sampler(random_state=seed).fit_resample(X, y)
    np.testing.assert_array_equal(rows[: len(X)], X)
    assert np.bincount(labels).tolist() == [max(sizes)] * len(sizes)
    for label in range(len(sizes)):
        own, grown = X[y == label], rows[labels == label]
        assert ((own.min(axis=0) <= grown) & (grown <= own.max(axis=0))).all()


@pytest.mark.parametrize("sampler", OVERSAMPLERS)
@pytest.mark.parametrize(
    ("amount", "minority"),
    [
        ({"ratio": 0.5}, 200),
        ({"ratio": 0.1}, 100),
        ({"percentage": 0.29}, 129),
        ({"percentage": 0}, 100),
    ],
)
def test_amounts(blobs, sampler, amount, minority):
    _, labels = sampler(**amount).fit_resample(*blobs(400, 100))
    assert np.bincount(labels).tolist() == [400, minority]


def test_ratio_means_what_it_does_in_imbalanced_learn(blobs):
    X, y = blobs(103, 11)
    theirs = imblearn.over_sampling.RandomOverSampler(sampling_strategy=0.7).fit_resample(X, y)[1]
    np.testing.assert_array_equal(RandomOver(ratio=0.7).fit_resample(X, y)[1], theirs)


def test_two_amounts_are_refused(blobs):
    with pytest.raises(ValueError, match="not both"):
        SMOTE(ratio=0.5, percentage=1).fit_resample(*blobs(9, 3))
