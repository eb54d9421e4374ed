import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy, kstest, uniform
from sklearn.datasets import make_classification
from sklearn.tree import ExtraTreeClassifier

from imbrun.methods import CART
from imbrun.methods.trees.grower import LEAF


def cost(y, weights, criterion):
    counts = np.bincount(y, weights)
    shares = counts / counts.sum()
    return counts.sum() * (1 - shares @ shares if criterion == "gini" else entropy(shares))


def cut_cost(left, y, weights, criterion):
    return sum(cost(y[side], weights[side], criterion) for side in (left, ~left))


@given(
    n=st.integers(2, 70),
    levels=st.sampled_from([2, 6, 10**6]),
    n_classes=st.integers(2, 5),
    min_leaf=st.integers(1, 4),
    criterion=st.sampled_from(["gini", "entropy"]),
    seed=st.integers(0, 999),
)
def test_every_node_takes_the_best_cut_of_a_brute_force_search(
    n, levels, n_classes, min_leaf, criterion, seed
):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(levels, size=(n, 3)) / 7, rng.integers(n_classes, size=n)
    y = np.unique(y, return_inverse=True)[1]
    weights = rng.choice([0, 0.3, 1, 2.5], n)
    weights[0] = 1
    tree = CART(criterion=criterion, min_samples_leaf=min_leaf).fit(X, y, weights).tree_

    waiting = [(0, np.flatnonzero(weights))]
    while waiting:
        node, rows = waiting.pop()
        here = y[rows], weights[rows], criterion
        np.testing.assert_allclose(tree.counts[node], np.bincount(*here[:2], minlength=y.max() + 1))
        cuts = [X[rows, f] <= value for f in range(3) for value in X[rows, f]]
        costs = [cut_cost(cut, *here) for cut in cuts if min(cut.sum(), (~cut).sum()) >= min_leaf]
        if tree.feature[node] == LEAF:
            assert not costs or len(set(y[rows])) == 1
        else:
            left = X[rows, tree.feature[node]] <= tree.threshold[node]
            assert min(left.sum(), (~left).sum()) >= min_leaf
            assert cut_cost(left, *here) == pytest.approx(min(costs), abs=1e-9)
            waiting += [(tree.left[node], rows[left]), (tree.left[node] + 1, rows[~left])]


@given(
    n=st.integers(64, 1500),
    levels=st.sampled_from([2, 40, 10**6]),
    max_features=st.sampled_from([None, 2]),
    seed=st.integers(0, 999),
)
def test_screening_on_coarse_bins_changes_no_tree(n, levels, max_features, seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(levels, size=(n, 4))[:, [0, 1, 2, 3, 0]] / levels
    y = X[:, 0] * X[:, 1] + rng.normal(0, 0.3, n) > rng.random()
    weights = rng.exponential(size=n) ** rng.integers(3)
    # A least weight of a leaf turns the screen off, and this one excludes no cut.
    screened, plain = (
        CART(max_features=max_features, min_weight_fraction_leaf=least, random_state=seed)
        .fit(X, y, weights)
        .tree_
        for least in (0.0, 1e-300)
    )
    np.testing.assert_equal(screened, plain)


def test_a_tree_thousands_of_levels_deep_fits_its_rows():
    X, y = np.arange(9000.0)[:, None], np.arange(9000) % 2
    np.testing.assert_array_equal(CART().fit(X, y).predict(X), y)


@pytest.mark.parametrize("low", [1.0, np.nextafter(1.0, 2), 1.7e308, -1.7e308])
def test_neighbouring_floats_are_told_apart(low):
    X = [[low], [np.nextafter(low, np.inf)]]
    with np.errstate(over="ignore"):
        assert CART().fit(X, [0, 1]).predict(X).tolist() == [0, 1]


def test_equal_cuts_are_chosen_evenly():
    X = np.tile([[0.0], [1.0]], 4)
    chosen = [CART(random_state=seed).fit(X, [0, 1]).tree_.feature[0] for seed in range(400)]
    assert np.bincount(chosen).min() > 70


def test_the_search_goes_past_max_features_until_a_column_varies():
    X = np.column_stack([np.zeros((4, 20)), [0, 1, 2, 3]])
    assert CART(max_features=1).fit(X, [0, 0, 1, 1]).tree_.feature[0] == 20


class ExtraTree(CART):
    random_cuts = True


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("n_classes", [2, 4])
def test_random_cuts_grow_the_trees_of_scikit_learns_random_splitter(criterion, n_classes):
    X, y = make_classification(400, 6, n_informative=4, n_classes=n_classes, random_state=0)
    settings = {"criterion": criterion, "max_features": 3, "min_samples_leaf": 2}
    ours = [ExtraTree(**settings, random_state=seed).fit(X, y) for seed in range(60)]
    theirs = [ExtraTreeClassifier(**settings, random_state=seed).fit(X, y) for seed in range(60)]
    assert np.mean([len(model.tree_.feature) for model in ours]) == pytest.approx(
        np.mean([model.tree_.node_count for model in theirs]), rel=0.05
    )
    tree = ours[0].tree_
    for leaf in np.flatnonzero(tree.feature == LEAF):
        held = np.bincount(y[tree.leaves(X) == leaf], minlength=n_classes)
        np.testing.assert_array_equal(held, tree.counts[leaf])


def test_a_random_cut_is_uniform_between_the_ends_of_the_values():
    X, y = [[10], [10.1], [10.2], [20]], [0, 1, 0, 1]
    cuts = [ExtraTree(random_state=seed).fit(X, y).tree_.threshold[0] for seed in range(300)]
    assert kstest(cuts, uniform(10, 10).cdf).pvalue > 0.01
