"""Hellinger distance decision trees."""

from typing import Literal

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import NotApplicableError, ShareScores
from imbrun.methods.parameters import Count, parameters
from imbrun.methods.trees.cart import TwoOrMore
from imbrun.methods.trees.grower import HELLINGER, HELLINGER_ALL, Limits, grow
from imbrun.methods.trees.tree import RankedRows, Tree, rank_rows, rows_to_outvote

_USUAL_CUTOFF = 10
# The divisions double with each class.
_MOST_CLASSES_TO_DIVIDE = 16


def default_cutoff(y: Ints) -> int:
    """The most rows of a node that is left whole, for a tree of the classes `y`."""
    return min(_USUAL_CUTOFF, rows_to_outvote(y) - 1) if len(y) > _USUAL_CUTOFF else 1


@parameters
class HellingerTree(ShareScores):
    """An unpruned tree whose splits part the classes' distributions, whatever their sizes."""

    bins: TwoOrMore = 100
    cutoff: Count | None = None

    def plant(
        self, ranked: RankedRows, y: Ints, n_classes: int, n_rows: int, weights: Floats, seed: int
    ) -> Tree:
        """A tree on the `n_rows` rows of weight 1. The others have weight 0."""
        cutoff = self.cutoff or default_cutoff(y[weights > 0])
        limits = Limits(n_rows, int(cutoff) + 1, 1, 0.0, len(ranked.ranks), int(self.bins))
        return Tree(*grow(ranked, y, weights, n_classes, self._rule(n_classes), limits, seed))

    def _rule(self, n_classes: int) -> int:
        return HELLINGER

    def _fit(self, X: Floats, y: Ints) -> None:
        self.tree_ = self.plant(rank_rows(X), y, len(self.classes_), len(y), np.ones(len(y)), 0)

    def _scores(self, X: Floats) -> Floats:
        return self.tree_.shares(X)


@parameters
class HDDT(HellingerTree):
    """A two-class tree that splits by Hellinger distance (Cieslak & Chawla 2008).

    A node tries the ends of `bins` equal steps through its values of each feature. One with at
    most `cutoff` rows is a leaf: by default 10, but less than twice the smallest class, which a
    leaf could otherwise outvote, and 1 if the whole tree has no more than 10 rows.

    >>> HDDT().fit([[0], [1], [2], [3], [4], [7]], [0, 0, 0, 1, 0, 1]).predict([[3]]).tolist()
    [1]
    """

    multi_class = False


@parameters
class MCHDDT(HellingerTree):
    """MC-HDDT, the Hellinger tree for many classes (Hoens, Qian, Chawla & Zhou 2012).

    A node divides its classes in two groups and splits as `HDDT` does. With `groupings="single"`
    it tries each class against the rest, and with "all" every division, of at most 16 classes.

    >>> MCHDDT().fit([[0], [1], [2], [3], [4], [7]], list("aaabbc")).predict([[3], [5]]).tolist()
    ['b', 'c']
    """

    groupings: Literal["single", "all"] = "single"

    def _rule(self, n_classes: int) -> int:
        if self.groupings == "single":
            return HELLINGER
        if n_classes > _MOST_CLASSES_TO_DIVIDE:
            raise NotApplicableError(
                f"groupings='all' takes at most {_MOST_CLASSES_TO_DIVIDE} classes, not {n_classes}"
            )
        return HELLINGER_ALL
