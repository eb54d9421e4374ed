import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbrun.methods.trees.bins import bin_rows
from imbrun.methods.trees.grower import LEAF
from imbrun.methods.trees.regression import Growth, RegressionGrower


def grown(X, residuals, curvatures, weights, growth, seed=0):
    scores = np.zeros(len(X))
    tree = RegressionGrower(bin_rows(X), growth).grow(residuals, curvatures, weights, scores, seed)
    return tree, scores


@given(
    n=st.integers(2, 60),
    levels=st.sampled_from([2, 6, 10**6]),
    missing=st.sampled_from([0, 0.3]),
    min_leaf=st.integers(1, 4),
    second_order=st.booleans(),
    seed=st.integers(0, 999),
)
def test_every_node_takes_the_best_cut_of_a_brute_force_search(
    n, levels, missing, min_leaf, second_order, seed
):
    rng, l2 = np.random.default_rng(seed), 0.5 * second_order
    X = np.where(rng.random((n, 3)) < missing, np.nan, rng.integers(levels, size=(n, 3)))
    residuals, curvatures = rng.normal(size=n), rng.uniform(0.1, 1, n)
    weights = np.append(1.0, rng.integers(3, size=n - 1))
    growth = Growth(1, max_depth=0, min_leaf_rows=min_leaf, second_order=second_order, l2=l2)
    tree, scores = grown(X, residuals, curvatures, weights, growth)
    np.testing.assert_array_equal(scores, tree.predict(X))

    def fit(rows):
        size = weights[rows] @ curvatures[rows] if second_order else weights[rows].sum()
        return (weights[rows] @ residuals[rows]) ** 2 / (size + l2)

    def gain(rows, goes_left):
        left, right = rows[goes_left], rows[~goes_left]
        return fit(left) + fit(right) - fit(rows) if min(len(left), len(right)) >= min_leaf else -1

    waiting = [(0, np.flatnonzero(weights))]
    while waiting:
        node, rows = waiting.pop()
        best = max(
            gain(rows, (column <= value) | (np.isnan(column) & missing_left))
            for column in X[rows].T
            for value in column
            for missing_left in (False, True)
        )
        if tree.feature[node] == LEAF:
            assert best < 1e-9
            step = weights[rows] @ residuals[rows] / (weights[rows] @ curvatures[rows] + l2)
            assert tree.value[node] == pytest.approx(step)
            continue
        column = X[rows, tree.feature[node]]
        goes_left = (column <= tree.threshold[node]) | (np.isnan(column) & tree.missing_left[node])
        assert gain(rows, goes_left) == pytest.approx(best) == tree.gain[node]
        waiting += [(tree.left[node], rows[goes_left]), (tree.left[node] + 1, rows[~goes_left])]


@pytest.mark.parametrize("max_features", [0, 1])
def test_a_tree_with_more_leaves_than_kept_histograms_fits_every_row(max_features):
    rng, ones = np.random.default_rng(0), np.ones(250)
    X, residuals = rng.random((250, 40)), rng.normal(size=250)
    X[:, :20] = 0
    _, scores = grown(X, residuals, ones, ones, Growth(1, max_depth=0, max_features=max_features))
    np.testing.assert_allclose(scores, residuals)


def test_a_missing_value_that_training_lacked_joins_the_larger_side():
    X, ones = np.arange(5.0)[:, None], np.ones(5)
    for residuals in ([7.0, 7, 7, 0, 0], [0.0, 0, 7, 7, 7]):
        tree, _ = grown(X, np.array(residuals), ones, ones, Growth(1))
        assert tree.predict(np.array([[np.nan]])).tolist() == [7]
