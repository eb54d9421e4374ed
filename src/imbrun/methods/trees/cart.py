"""CART, and the settings that it shares with the forest."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field
from sklearn.utils.class_weight import compute_class_weight

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import ProbabilityClassifier, WeightedClassifier
from imbrun.methods.parameters import (
    Count,
    NonNegative,
    Positive,
    Seed,
    Share,
    draw_seed,
    generator,
    parameters,
)
from imbrun.methods.trees.grower import ENTROPY, GINI, LEAF, Limits, grow
from imbrun.methods.trees.pruning import gains, keep_best_splits, prune_by_cost
from imbrun.methods.trees.tree import RankedRows, Tree, rank_rows

TwoOrMore = Annotated[int, Field(ge=2)]
MaxFeatures = Count | Share | Literal["sqrt", "log2"] | None


@parameters
class TreeModel(WeightedClassifier, ProbabilityClassifier):
    """The parameters of a tree, with the names and meanings of `DecisionTreeClassifier`'s.

    Parameters
    ----------
    criterion : {"gini", "entropy", "log_loss"}, default="gini"
        The impurity that a split lowers. "log_loss" is another name for "entropy".
    max_depth : int >= 1 or None, default=None
        The greatest depth of a tree. None means no limit.
    min_samples_split : int >= 2 or float in (0, 1), default=2
        The fewest rows that a node needs to be split. A float is a share of all rows.
    min_samples_leaf : int >= 1 or float in (0, 1), default=1
        The fewest rows in a leaf. A float is a share of all rows.
    min_weight_fraction_leaf : float in [0, 0.5], default=0.0
        The smallest share of the total row weight in a leaf.
    max_features : int >= 1, float in (0, 1], {"sqrt", "log2"} or None, default=None
        How many random features a node tries: a number, a share, or a function of the number of
        features. None means all.
    max_leaf_nodes : int >= 2 or None, default=None
        The largest number of leaves. The splits that lower the impurity most are kept.
    min_impurity_decrease : float >= 0, default=0.0
        A split must lower the impurity, weighted by the node's share of the rows, by this much.
    ccp_alpha : float >= 0, default=0.0
        The cost of a leaf in cost-complexity pruning. 0 prunes nothing.
    class_weight : "balanced", dict or None, default=None
        A weight for each class label. "balanced" gives all classes the same total weight.

    Attributes
    ----------
    feature_importances_ : ndarray of shape (n_features,)
        Each feature's share of the decrease in impurity.
    """

    #: Whether a node tries one random threshold a feature (Geurts, Ernst & Wehenkel 2006).
    random_cuts: ClassVar[bool] = False

    criterion: Literal["gini", "entropy", "log_loss"] = "gini"
    max_depth: Count | None = None
    min_samples_split: TwoOrMore | Annotated[float, Field(gt=0, lt=1)] = 2
    min_samples_leaf: Count | Annotated[float, Field(gt=0, lt=1)] = 1
    min_weight_fraction_leaf: Annotated[float, Field(ge=0, le=0.5)] = 0.0
    max_features: MaxFeatures = None
    max_leaf_nodes: TwoOrMore | None = None
    min_impurity_decrease: NonNegative = 0.0
    ccp_alpha: NonNegative = 0.0
    class_weight: Literal["balanced"] | dict[Any, Positive] | None = None
    random_state: Seed = None

    def tree_grower(self, X: Floats, y: Ints, n_classes: int) -> Callable[[Floats, int], Tree]:
        """A function from row weights and a seed to a tree on these rows, which it ranks once."""
        return partial(self.grow_tree, rank_rows(X), y, n_classes, len(X))

    def grow_tree(
        self, ranked: RankedRows, y: Ints, n_classes: int, n_rows: int, weights: Floats, seed: int
    ) -> Tree:
        """A tree on the rows of positive weight. A limit that is a share is one of `n_rows`."""
        rule, share = self._rule, self.min_weight_fraction_leaf
        limits = Limits(
            max_depth=int(self.max_depth or n_rows),
            min_split_rows=count_rows(self.min_samples_split, n_rows),
            min_leaf_rows=count_rows(self.min_samples_leaf, n_rows),
            min_leaf_weight=share * float(weights.sum()) if share else 0.0,
            max_features=count_features(self.max_features, len(ranked.ranks)),
            random_cuts=self.random_cuts,
        )
        tree = Tree(*grow(ranked, y, weights, n_classes, rule, limits, seed))
        if self.min_impurity_decrease or self.max_leaf_nodes:
            tree = keep_best_splits(tree, rule, self.min_impurity_decrease, self.max_leaf_nodes)
        return prune_by_cost(tree, rule, self.ccp_alpha) if self.ccp_alpha else tree

    @property
    def _rule(self) -> int:
        return GINI if self.criterion == "gini" else ENTROPY

    def _weigh_classes(self, y: Ints, weights: Floats, class_weight: Any) -> Floats:
        if class_weight is None:
            return weights
        if class_weight == "balanced":
            totals = np.bincount(y, weights)
            factors = np.divide(totals.mean(), totals, out=np.zeros(len(totals)), where=totals > 0)
        else:
            factors = compute_class_weight(class_weight, classes=self.classes_, y=self.classes_[y])
        return weights * factors[y]

    def _importances(self, trees: list[Tree]) -> Floats:
        total = np.zeros(self.n_features_in_)
        for tree in map(Tree.expanded, trees):
            gain, splits = gains(tree, self._rule), tree.feature != LEAF
            np.add.at(total, tree.feature[splits], gain[splits] / (gain.sum() or 1))
        return total / (total.sum() or 1)


def count_rows(count_or_share: float, n_rows: int) -> int:
    """A number of rows that is given as such or, as a float up to 1, as a share."""
    if isinstance(count_or_share, float | np.floating) and count_or_share <= 1:
        return math.ceil(count_or_share * n_rows)
    return int(count_or_share)


def count_features(max_features: MaxFeatures, n_features: int) -> int:
    """The number of features that a node tries."""
    if max_features is None:
        return n_features
    if isinstance(max_features, str):
        return max(1, int({"sqrt": math.sqrt, "log2": math.log2}[max_features](n_features)))
    if isinstance(max_features, float):
        return max(1, int(max_features * n_features))
    return int(max_features)


@parameters
class CART(TreeModel):
    """A binary decision tree (Breiman, Friedman, Olshen & Stone 1984).

    Attributes
    ----------
    tree_ : Tree
        The nodes, as the arrays `feature`, `threshold`, `left` and `counts`.

    Notes
    -----
    It grows the tree of scikit-learn's `DecisionTreeClassifier`, with two differences: equally good
    cuts are chosen by another random order, and values are compared in double precision. It takes
    no missing values, and lacks `splitter` and `monotonic_cst`.

    References
    ----------
    .. [1] Breiman, Friedman, Olshen & Stone (1984). "Classification and Regression Trees".
       Wadsworth.

    Examples
    --------
    >>> from imbrun.methods import CART
    >>> CART().fit([[0], [1], [2], [3]], ["a", "a", "b", "b"]).predict([[1.4], [1.6]]).tolist()
    ['a', 'b']
    """

    def _fit_weighted(self, X: Floats, y: Ints, weights: Floats) -> None:
        grow_tree = self.tree_grower(X, y, len(self.classes_))
        seed = draw_seed(generator(self.random_state))
        weights = weights * self._weigh_classes(y, np.ones(len(y)), self.class_weight)
        self.tree_ = grow_tree(weights, seed)

    def _scores(self, X: Floats) -> Floats:
        return self.tree_.shares(X)

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the decrease in impurity."""
        return self._importances([self.tree_])
