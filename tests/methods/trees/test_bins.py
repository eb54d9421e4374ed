import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from imbrun.methods.trees.bins import MOST_BINS, bin_rows


@given(
    n=st.integers(1, 900),
    levels=st.sampled_from([1, 3, 255, 256, 10**6]),
    missing=st.sampled_from([0, 0.3, 1]),
    seed=st.integers(0, 999),
)
def test_bins_are_in_order_and_hold_their_values(n, levels, missing, seed):
    rng = np.random.default_rng(seed)
    X = np.where(rng.random((n, 2)) < missing, np.nan, rng.integers(levels, size=(n, 2)))
    binned = bin_rows(X, rng.integers(3, size=n))
    for f, column in enumerate(X.T):
        first, last = binned.starts[f], binned.starts[f + 1] - 1
        bins, known = first + binned.codes[:, f], ~np.isnan(column)
        assert (bins[~known] == last).all()
        assert (binned.lowest[bins[known]] <= column[known]).all()
        assert (binned.highest[bins[known]] >= column[known]).all()
        assert (binned.highest[first:last][:-1] < binned.lowest[first:last][1:]).all()
        n_values = len(set(column[known]))
        assert last - first == n_values or last - first <= MOST_BINS < n_values


def test_a_very_common_value_leaves_most_bins_to_the_others():
    column = np.append(np.zeros(9000), np.arange(1, 1001))
    sizes = np.bincount(bin_rows(column[:, None]).codes[:, 0])
    assert sizes[0] == 9000
    assert sizes[1:].max() <= 5
