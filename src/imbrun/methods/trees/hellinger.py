"""Hellinger distance decision trees."""

from __future__ import annotations

from typing import Literal

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import NotApplicableError, ProbabilityClassifier
from imbrun.methods.parameters import Count, Estimator, parameters
from imbrun.methods.trees.cart import TwoOrMore
from imbrun.methods.trees.grower import HELLINGER, HELLINGER_ALL, HELLINGER_PAIRS, Limits, grow
from imbrun.methods.trees.tree import RankedRows, Tree, rank_rows, rows_to_outvote

_USUAL_CUTOFF = 10
# The divisions double with each class.
_MOST_CLASSES_TO_DIVIDE = 16


def default_cutoff(y: Ints) -> int:
    """The most rows of a node that is left whole, for a tree of the classes `y`."""
    return min(_USUAL_CUTOFF, rows_to_outvote(y) - 1) if len(y) > _USUAL_CUTOFF else 1


@parameters
class HellingerParameters(Estimator):
    """The parameters of a method that grows Hellinger trees.

    Parameters
    ----------
    bins : int >= 2, default=100
        A node cuts the range of each feature into this many equal bins, and tries their edges.
    cutoff : int >= 1 or None, default=None
        A node with at most this many rows is a leaf. None means 10, but less than twice the size of
        the smallest class, and 1 if there are no more than 10 rows in all.
    """

    bins: TwoOrMore = 100
    cutoff: Count | None = None


@parameters
class HellingerTree(HellingerParameters, ProbabilityClassifier):
    """An unpruned tree that splits by Hellinger distance, which ignores the classes' sizes.

    Attributes
    ----------
    tree_ : Tree
        The nodes, as the arrays `feature`, `threshold`, `left` and `counts`.
    """

    def grow_tree(
        self, ranked: RankedRows, y: Ints, n_classes: int, n_rows: int, weights: Floats, seed: int
    ) -> Tree:
        """A tree on the `n_rows` rows of weight 1. The others have weight 0."""
        cutoff = self.cutoff or default_cutoff(y[weights > 0])
        limits = Limits(n_rows, int(cutoff) + 1, 1, 0.0, len(ranked.ranks), int(self.bins))
        return Tree(*grow(ranked, y, weights, n_classes, self._rule(n_classes), limits, seed))

    def _rule(self, n_classes: int) -> int:
        return HELLINGER

    def _fit(self, X: Floats, y: Ints) -> None:
        self.tree_ = self.grow_tree(rank_rows(X), y, len(self.classes_), len(y), np.ones(len(y)), 0)

    def _scores(self, X: Floats) -> Floats:
        return self.tree_.shares(X)


@parameters
class HDDT(HellingerTree):
    """A two-class tree that splits by Hellinger distance (Cieslak & Chawla 2008).

    The distance ignores the sizes of the classes, which suits imbalanced data. The tree is not
    pruned. For more than two classes, use `MCHDDT`.

    Notes
    -----
    Lowering the default `cutoff` for a very small class is ours. Without it, the class could be
    outvoted in every leaf.

    References
    ----------
    .. [1] Cieslak & Chawla (2008). "Learning decision trees for unbalanced data". ECML PKDD,
       241-256.

    Examples
    --------
    >>> from imbrun.methods import HDDT
    >>> HDDT().fit([[0], [1], [2], [3], [4], [7]], [0, 0, 0, 1, 0, 1]).predict([[3]]).tolist()
    [1]
    """

    multi_class = False


@parameters
class MCHDDT(HellingerTree):
    """MC-HDDT, the Hellinger tree for many classes (Hoens, Qian, Chawla & Zhou 2012).

    A node divides its classes into two groups, and takes the cut with the greatest Hellinger
    distance between them. That distance ignores the sizes of the groups. The tree is not pruned.

    Parameters
    ----------
    groupings : {"single", "pairs", "all"}, default="single"
        Whether a node tries each "single" class against the rest, as the toolbox does, or "pairs"
        of classes too, as Bi & Zhang 2018 describe it, or "all" divisions into two groups. "all"
        takes at most 16 classes.

    Notes
    -----
    Lowering the default `cutoff` for a very small class is ours. Without it, the class could be
    outvoted in every leaf.

    References
    ----------
    .. [1] Hoens, Qian, Chawla & Zhou (2012). "Building decision trees for the multi-class imbalance
       problem". Advances in Knowledge Discovery and Data Mining, 122-134.

    Examples
    --------
    >>> from imbrun.methods import MCHDDT
    >>> MCHDDT().fit([[0], [1], [2], [3], [4], [7]], list("aaabbc")).predict([[3], [5]]).tolist()
    ['b', 'c']
    """

    groupings: Literal["single", "pairs", "all"] = "single"

    def _rule(self, n_classes: int) -> int:
        if self.groupings == "single":
            return HELLINGER
        if self.groupings == "pairs":
            return HELLINGER_PAIRS
        if n_classes > _MOST_CLASSES_TO_DIVIDE:
            raise NotApplicableError(
                f"groupings='all' takes at most {_MOST_CLASSES_TO_DIVIDE} classes, not {n_classes}"
            )
        return HELLINGER_ALL
