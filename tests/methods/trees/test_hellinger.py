from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbrun.methods import HDDT, MCHDDT
from imbrun.methods.trees.grower import LEAF

X = np.array([[0.0], [1], [2], [3], [4], [7]])


def squared_distance(left, ours):
    shares = [[np.mean(side[group]) for group in (ours, ~ours)] for side in (left, ~left)]
    return sum(gap * gap for gap in np.diff(np.sqrt(shares))[:, 0])


def thresholds(model):
    return model.tree_.threshold[model.tree_.feature != LEAF]


def test_worked_examples():
    y = np.array([0, 0, 0, 1, 0, 1])
    distances = [squared_distance(np.arange(6) < n_left, y == 1) for n_left in range(1, 6)]
    assert distances == pytest.approx([0.267949, 0.585786, 1, 0.068148, 0.585786], abs=1e-6)
    assert thresholds(HDDT().fit(X, y)) == pytest.approx([2.03, 3.04, 4.03])
    assert thresholds(MCHDDT().fit(X, [0, 0, 0, 1, 1, 2])) == pytest.approx([2.03, 4.0])


@given(
    n=st.integers(2, 40),
    levels=st.sampled_from([2, 5, 10**6]),
    n_classes=st.integers(2, 6),
    bins=st.sampled_from([2, 4, 9]),
    groupings=st.sampled_from(["single", "pairs", "all"]),
    seed=st.integers(0, 999),
)
def test_every_node_takes_the_first_best_cut_of_a_brute_force_search(
    n, levels, n_classes, bins, groupings, seed
):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(levels, size=(n, 2)) / 7, rng.integers(n_classes, size=n)
    tree = MCHDDT(bins=bins, cutoff=3, groupings=groupings).fit(X, y).tree_

    waiting = [(0, X, y)]
    while waiting:
        node, X, y = waiting.pop()
        present, numbers = np.unique(y, return_inverse=True)
        if len(present) == 1 or len(y) <= 3:
            assert tree.feature[node] == LEAF
            continue
        groups = [numbers == k for k in range(len(present))]
        if groupings == "pairs" and len(present) > 3:
            groups += [a | b for a, b in combinations(groups, 2)]
        if groupings == "all":
            groups = [bits >> numbers & 1 > 0 for bits in range(1, 2 ** (len(present) - 1))]
        cuts = [
            (squared_distance(x <= threshold, group), f, threshold)
            for group in groups
            for f, x in enumerate(X.T)
            for threshold in x.min() + np.ptp(x) / bins * (np.arange(1, bins) + 1e-6)
        ]
        _, f, threshold = max(cuts, key=lambda cut: cut[0])
        if (left := X[:, f] <= threshold).all():
            assert tree.feature[node] == LEAF
        else:
            assert (tree.feature[node], tree.threshold[node]) == pytest.approx((f, threshold))
            waiting += [(tree.left[node] + at, X[s], y[s]) for at, s in enumerate([left, ~left])]


def test_a_pair_of_classes_finds_the_cut_that_no_single_class_needs():
    # The first column parts 1 and 3 from the rest. The second nearly isolates class 0.
    y = np.repeat(np.arange(5), 20)
    X = np.c_[np.isin(y, [1, 3]), (y == 0) & (np.arange(100) > 0)].astype(float)
    roots = [MCHDDT(groupings=g).fit(X, y).tree_.feature[0] for g in ("single", "pairs")]
    assert roots == [1, 0]


def test_a_node_of_ten_rows_is_a_leaf_unless_the_tree_has_no_more():
    X, y = np.arange(12.0)[:, None], np.arange(12) % 2
    assert len(thresholds(HDDT().fit(X, y))) == 2
    assert HDDT().fit(X[:10], y[:10]).score(X[:10], y[:10]) == 1


def test_too_many_classes_to_divide_in_every_way_are_refused(blobs):
    with pytest.raises(ValueError, match="at most 16 classes"):
        MCHDDT(groupings="all").fit(*blobs(*[3] * 17))
