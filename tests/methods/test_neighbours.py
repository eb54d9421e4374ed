import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from imbrun.methods import neighbours
from imbrun.methods.neighbours import border_rows, nearest, nearest_others


def brute_force(reference, k, queries=None):
    squares = cdist(reference if queries is None else queries, reference, "sqeuclidean")
    if queries is None:
        np.fill_diagonal(squares, np.inf)
    order = squares.argsort(axis=1, kind="stable")[:, : min(k, len(reference) - (queries is None))]
    return np.sqrt(np.take_along_axis(squares, order, axis=1)), order


@given(
    n=st.sampled_from([1, 2, 7, 300, 1100]),
    features=st.sampled_from([1, 2, 5, 30]),
    k=st.integers(1, 12),
    levels=st.sampled_from([2, 5, 10**6]),
    offset=st.sampled_from([0, 1e9]),
    own=st.booleans(),
    seed=st.integers(0, 99),
)
def test_equals_brute_force_with_ties_to_the_lowest_index(
    n, features, k, levels, offset, own, seed
):
    rng = np.random.default_rng(seed)
    reference = rng.integers(levels, size=(n, features)) + float(offset)
    queries = None if own else rng.integers(levels, size=(400, features)) + float(offset)
    distances, indices = nearest(reference, k, queries)
    expected_distances, expected = brute_force(reference, k, queries)
    np.testing.assert_array_equal(indices, expected)
    np.testing.assert_allclose(distances, expected_distances)
    if own and n > 1:
        np.testing.assert_array_equal(
            nearest_others(reference, np.arange(1, n, 3), k), expected[1::3]
        )


@pytest.mark.parametrize("k", [3, 700])
def test_tight_clusters_far_apart_survive_the_rounding_of_the_product(k):
    rng = np.random.default_rng(0)
    X = 1e7 * rng.integers(3, size=(900, 1)) + 1e-3 * rng.normal(size=(900, 12))
    distances, _ = nearest(X, k)
    np.testing.assert_allclose(distances, brute_force(X, k)[0], rtol=1e-12)


@pytest.mark.parametrize("scale", [1e-60, 1, 1e60])
@pytest.mark.parametrize("outlier", [1, 1e25])
def test_values_beyond_the_range_of_single_precision(scale, outlier):
    X = scale * np.asfortranarray(np.random.default_rng(0).normal(size=(600, 6)))
    X[7] *= outlier
    usual = np.arange(600) != 7
    np.testing.assert_array_equal(nearest(X, 4)[1][usual], brute_force(X, 4)[1][usual])
    np.testing.assert_array_equal(nearest(X, 4, X[8:] / 2)[1], brute_force(X, 4, X[8:] / 2)[1])


def correlated(n_rows, seed):
    """Whole numbers, so with many ties, in 12 features that follow two causes."""
    rng = np.random.default_rng(seed)
    causes = rng.normal(size=(n_rows, 2))
    return np.round(causes @ rng.choice([-1.0, 1.0], size=(2, 12)) + rng.random((n_rows, 12)) / 2)


@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (1e9, 1), (0, 2.0**-400), (0, 2.0**400)])
def test_boxes_along_principal_axes_lose_no_neighbour(offset, unit):
    X = offset + unit * correlated(1500, seed=0)
    assert neighbours._principal_axes(X) is not None
    np.testing.assert_array_equal(nearest(X, 6)[1], brute_force(X, 6)[1])


@pytest.mark.parametrize("k", [1, 5])
@pytest.mark.parametrize("noise", [0, 1])
def test_the_border_has_every_row_with_a_neighbour_of_the_other_side(k, noise):
    X = correlated(5000, seed=k) + noise * np.random.default_rng(0).random((5000, 12))
    side = X[:, 0] + np.random.default_rng(1).normal(size=len(X)) / 2 < 3
    beside_others = np.flatnonzero(side & ~side[nearest(X, k)[1]].all(axis=1))
    border = border_rows(X, side, k)
    assert set(beside_others) <= set(border) < set(np.flatnonzero(side))
    assert len(beside_others) > 50
