"""Cutting a grown tree back by impurity: scikit-learn's three ways, kept out of the grower."""

import heapq

import numpy as np
from scipy.special import entr

from imbrun.arrays import Floats, Mask
from imbrun.methods.trees.grower import GINI, LEAF
from imbrun.methods.trees.tree import Tree

_ROUNDING = 1e-15


def costs(tree: Tree, rule: int) -> Floats:
    """Each node's impurity times its share of the training weight."""
    weights = tree.counts.sum(axis=1)
    shares = tree.counts / weights[:, None]
    impurity = 1 - (shares**2).sum(axis=1) if rule == GINI else entr(shares).sum(axis=1) / np.log(2)
    return impurity * weights / weights[0]


def gains(tree: Tree, rule: int) -> Floats:
    """By how much each node's split lowers the cost; 0 for a leaf."""
    cost = costs(tree, rule)
    return np.where(tree.feature == LEAF, 0, cost - cost[tree.left] - cost[tree.left + 1])


def keep_best_splits(tree: Tree, rule: int, min_gain: float, max_leaves: int | None) -> Tree:
    """From the root, take the open split of most gain until a limit is met."""
    gain = gains(tree, rule)
    splits = np.zeros(len(gain), dtype=bool)
    waiting, n_leaves = [(0.0, 0)], 1
    while waiting and n_leaves != max_leaves:
        _, node = heapq.heappop(waiting)
        if tree.feature[node] != LEAF and gain[node] + _ROUNDING >= min_gain:
            splits[node] = True
            n_leaves += 1
            for child in (int(tree.left[node]), int(tree.left[node]) + 1):
                heapq.heappush(waiting, (-gain[child], child))
    return subtree(tree, splits)


def prune_by_cost(tree: Tree, rule: int, alpha: float) -> Tree:
    """The smallest subtree that minimises cost + alpha × leaves (Breiman et al. 1984)."""
    cost = costs(tree, rule) + alpha
    splits = tree.feature != LEAF
    for node in np.flatnonzero(splits)[::-1]:
        below = cost[tree.left[node]] + cost[tree.left[node] + 1]
        splits[node] = below < cost[node]
        cost[node] = min(below, cost[node])
    return subtree(tree, splits)


def subtree(tree: Tree, splits: Mask) -> Tree:
    """The nodes that the root reaches through `splits`, numbered anew."""
    reached = np.zeros(len(splits), dtype=bool)
    reached[0] = True
    for node in np.flatnonzero(splits):
        reached[tree.left[node] : tree.left[node] + 2] |= reached[node]
    number = reached.cumsum() - 1
    return Tree(
        np.where(splits, tree.feature, LEAF)[reached],
        tree.threshold[reached],
        np.where(splits, number[tree.left], LEAF)[reached],
        tree.counts[reached],
    )
