"""C4.5 release 8."""

from statistics import NormalDist
from typing import Annotated

import numpy as np
from pydantic import Field

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import ProbabilityClassifier, WeightedClassifier
from imbrun.methods.compiled import kernel
from imbrun.methods.parameters import Positive, parameters
from imbrun.methods.trees.grower import GAIN_RATIO, LEAF, ROUNDING, TOLERANCE, Limits, grow
from imbrun.methods.trees.pruning import subtree
from imbrun.methods.trees.tree import RankedRows, Tree, rank_rows


@parameters
class C45Classifier(WeightedClassifier, ProbabilityClassifier):
    """C4.5, a pruned gain-ratio tree that takes missing values (Quinlan 1993, 1996).

    A row whose tested value is missing goes down both branches, in the proportions of the training
    rows that had the value. A `sample_weight` of 2 counts as two rows, so the weights' scale
    matters.

    Parameters
    ----------
    confidence : float in (0, 0.5], default=0.25
        The confidence level of the pruning: lower values prune more. It is -C in Weka's J48.
    min_leaf_weight : float > 0, default=2
        The least weight of rows on each side of a split. It is -M in J48.
    prune : bool, default=True
        Whether the tree is pruned.
    subtree_raising : bool, default=True
        Whether pruning may replace a node by its larger branch, and not only by a leaf.

    Attributes
    ----------
    tree_ : Tree
        The nodes, as the arrays `feature`, `threshold`, `left` and `counts`.

    Notes
    -----
    This is release 8, for numeric features only, and grows the trees of J48. But J48 never cuts
    between values closer than 1e-5. This does, so that a column's unit does not matter.

    References
    ----------
    .. [1] Quinlan (1993). "C4.5: Programs for Machine Learning". Morgan Kaufmann.
    .. [2] Quinlan (1996). "Improved use of continuous attributes in C4.5". Journal of Artificial
       Intelligence Research 4, 77-90.

    Examples
    --------
    >>> import numpy as np
    >>> from imbrun.methods import C45Classifier
    >>> X, y = [[0], [1], [2], [7], [8], [9]], [0, 0, 0, 1, 1, 1]
    >>> C45Classifier().fit(X, y).predict_proba([[1], [np.nan]]).tolist()
    [[1.0, 0.0], [0.5, 0.5]]
    """

    takes_holes = True

    confidence: Annotated[float, Field(gt=0, le=0.5)] = 0.25
    min_leaf_weight: Positive = 2
    prune: bool = True
    subtree_raising: bool = True

    def _fit_weighted(self, X: Floats, y: Ints, weights: Floats) -> None:
        if not weights.all():
            X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
        ranked = rank_rows(X)
        limits = Limits(2**31, 2, 1, float(self.min_leaf_weight), X.shape[1])
        tree = _collapse(Tree(*grow(ranked, y, weights, len(self.classes_), GAIN_RATIO, limits, 0)))
        _snap_thresholds(tree, ranked)
        if self.prune:
            tree = _prune(tree, X, y, weights, self.confidence, self.subtree_raising)
        self.tree_ = tree

    def _scores(self, X: Floats) -> Floats:
        return _spread(*self.tree_, X)


def _collapse(tree: Tree) -> Tree:
    """Undo the splits that do not lower the training error."""
    errors = tree.counts.sum(axis=1) - tree.counts.max(axis=1)
    below, splits = errors.copy(), tree.feature != LEAF
    for node in np.flatnonzero(splits)[::-1]:
        below[node] = below[tree.left[node]] + below[tree.left[node] + 1]
    return subtree(tree, splits & (below < errors - 1e-3))


def _snap_thresholds(tree: Tree, ranked: RankedRows) -> None:
    """Lower each threshold to a value of the training set, and allow for its rounding."""
    for node in np.flatnonzero(tree.feature != LEAF):
        feature = tree.feature[node]
        values = ranked.values[ranked.starts[feature] : ranked.starts[feature + 1]]
        at = values.searchsorted(tree.threshold[node], side="right") - 1
        tree.threshold[node] = values[at] + ROUNDING / 4 * abs(values[at])


def _prune(
    tree: Tree, X: Floats, y: Ints, weights: Floats, confidence: float, raising: bool
) -> Tree:
    """Children first, replace a node by a leaf or by its heavier branch if that errs no more."""
    feature, threshold, left, counts = tree
    bound = float(confidence), NormalDist().inv_cdf(1 - confidence)
    errors = np.zeros(len(feature))
    waiting: list[tuple[int, Ints, Floats, bool]] = [(0, np.arange(len(y)), weights, False)]
    while waiting:
        node, rows, weights, children_pruned = waiting.pop()
        if not children_pruned:
            counts[node] = np.bincount(y[rows], weights, counts.shape[1])
            errors[node] = estimated_errors(counts[node], *bound)
            if feature[node] != LEAF:
                waiting.append((node, rows, weights, True))
                sides = _send(X, feature[node], threshold[node], rows, weights)
                waiting += [(left[node] + at, *side, False) for at, side in enumerate(sides)]
            continue
        first = left[node]
        heavier = first + (counts[first + 1].sum() > counts[first].sum() - TOLERANCE)
        as_tree, as_branch = errors[first] + errors[first + 1], np.inf
        if raising:
            as_branch = _branch_errors(*tree, heavier, X, y, rows, weights, *bound)
        if errors[node] < min(as_tree, as_branch) + 0.1 + TOLERANCE:
            feature[node] = LEAF
        elif as_branch < as_tree + 0.1 + TOLERANCE:
            for array in (feature, threshold, left):
                array[node] = array[heavier]
            waiting.append((node, rows, weights, False))
        else:
            errors[node] = as_tree
    return subtree(tree, feature != LEAF)


@kernel
def estimated_errors(counts: Floats, confidence: float, z: float) -> float:
    """An upper limit of a leaf's errors. `z` is the normal quantile at 1 - `confidence`."""
    n = largest = 0.0
    for count in counts:
        n, largest = n + count, max(largest, count)
    if n < TOLERANCE:
        return 0.0
    errors = max(n - largest, 1.0)
    if errors + 0.5 >= n:
        extra = max(n - errors, 0.0)
    else:
        f = (errors + 0.5) / n
        spread = z * np.sqrt(f / n - f * f / n + z * z / (4 * n * n))
        extra = n * (f + z * z / (2 * n) + spread) / (1 + z * z / n) - errors
    errors = n - largest
    if errors < 1:  # The normal approximation fails here, so interpolate.
        extra_if_pure = n * (1 - confidence ** (1 / n))
        extra = extra_if_pure + errors * (extra - extra_if_pure)
    return errors + extra


@kernel
def _send(
    X: Floats, feature: int, threshold: float, rows: Ints, weights: Floats
) -> tuple[tuple[Ints, Floats], tuple[Ints, Floats]]:
    """The rows and weights of a test's two branches."""
    on_left = on_right = 0.0
    for i, row in enumerate(rows):
        on_left += weights[i] * (X[row, feature] <= threshold)
        on_right += weights[i] * (X[row, feature] > threshold)
    left_rows, right_rows = np.empty_like(rows), np.empty_like(rows)
    left_weights, right_weights = np.empty_like(weights), np.empty_like(weights)
    n_left = n_right = 0
    for i, row in enumerate(rows):
        value = X[row, feature]
        share = on_left / (on_left + on_right) if np.isnan(value) else 1.0 * (value <= threshold)
        left_rows[n_left], left_weights[n_left] = row, weights[i] * share
        right_rows[n_right], right_weights[n_right] = row, weights[i] * (1 - share)
        n_left += share > 0
        n_right += share < 1
    return (
        (left_rows[:n_left], left_weights[:n_left]),
        (right_rows[:n_right], right_weights[:n_right]),
    )


@kernel
def _branch_errors(
    feature: Ints,
    threshold: Floats,
    left: Ints,
    counts: Floats,
    top: int,
    X: Floats,
    y: Ints,
    rows: Ints,
    weights: Floats,
    confidence: float,
    z: float,
) -> float:
    """The estimated errors of the subtree at `top` if these rows were its training set."""
    total, waiting = 0.0, [(top, (rows, weights))]
    while waiting:
        node, (rows, weights) = waiting.pop()
        if feature[node] == LEAF:
            leaf = np.zeros(counts.shape[1])
            for i, row in enumerate(rows):
                leaf[y[row]] += weights[i]
            total += estimated_errors(leaf, confidence, z)
        else:
            on_left, on_right = _send(X, feature[node], threshold[node], rows, weights)
            waiting.append((left[node], on_left))
            waiting.append((left[node] + 1, on_right))
    return total


@kernel
def _spread(feature: Ints, threshold: Floats, left: Ints, counts: Floats, X: Floats) -> Floats:
    """Each row's class shares. A missing value takes both branches, by their training weights."""
    n_nodes, n_classes = counts.shape
    weights = np.zeros(n_nodes)
    for node in range(n_nodes):
        for c in range(n_classes):
            weights[node] += counts[node, c]
    shares, waiting = np.zeros((len(X), n_classes)), np.empty(n_nodes, np.int64)
    parts = np.empty(n_nodes)
    for i in range(len(X)):
        waiting[0], parts[0], n_waiting = 0, 1.0, 1
        while n_waiting:
            n_waiting -= 1
            node, part = waiting[n_waiting], parts[n_waiting]
            while feature[node] != LEAF and not np.isnan(X[i, feature[node]]):
                node = left[node] + (X[i, feature[node]] > threshold[node])
            if feature[node] == LEAF:
                for c in range(n_classes):
                    shares[i, c] += part * counts[node, c] / weights[node]
            else:
                for child in (left[node], left[node] + 1):
                    waiting[n_waiting] = child
                    parts[n_waiting] = part * weights[child] / weights[node]
                    n_waiting += 1
    return shares
