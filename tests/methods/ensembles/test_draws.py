import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from imbrun.methods.ensembles.draws import Draws


@given(sizes=st.lists(st.integers(1, 30), min_size=1, max_size=4))
def test_an_undersample_has_the_amounts_and_repeats_no_row(sizes):
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    rows = Draws(y, {0: min(sizes)}).undersample(rng)
    assert len(set(rows)) == len(rows)
    assert np.bincount(y[rows]).tolist() == [min(sizes), *sizes[1:]]


def test_only_the_bootstrap_leaves_out_rows_of_the_smallest_class():
    y, rng = np.repeat([0, 1], [60, 50]), np.random.default_rng(0)
    draws = Draws(y, {0: 50, 1: 50})
    under, boot = draws.undersample(rng, replacement=True), draws.bootstrap(rng)
    assert np.bincount(y[under]).tolist() == np.bincount(y[boot]).tolist() == [50, 50]
    assert (np.bincount(y[np.unique(under)]) < 50).tolist() == [True, False]
    assert (np.bincount(y[np.unique(boot)]) < 50).tolist() == [True, True]


def test_unusable_rows_are_neither_counted_nor_drawn():
    y = np.repeat([0, 1, 2], [6, 3, 1])
    draws = Draws(y, {0: 2, 1: 2}, usable=np.isin(np.arange(10), [0, 1, 7, 8]))
    assert draws.undersample(np.random.default_rng(0)).tolist() == [0, 1, 7, 8]
    assert set(draws.bootstrap(np.random.default_rng(0))) <= {0, 1, 7, 8}
