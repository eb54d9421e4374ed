"""SMOTE, and then a rule that drops rows of any class where the classes overlap."""

from typing import ClassVar, Literal

import numpy as np

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.neighbours import border_rows, nearest_others
from imbrun.methods.parameters import Count, parameters
from imbrun.methods.samplers.smote import SMOTE


@parameters
class CleanedSMOTE(SMOTE):
    """SMOTE, and then a rule that drops rows. A subclass writes `_dropped`.

    Attributes
    ----------
    sample_indices_ : ndarray of shape (n_kept,)
        The positions of the given rows that were kept. In the result, the new rows follow them.
    """

    quadratic_in: ClassVar[dict[str, int]] = {"rows": 180_000}

    def _resample(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        rows, labels = super()._resample(X, y)
        kept = self._kept_rows(rows, labels)
        self.sample_indices_ = kept[kept < len(y)]
        return rows[kept], labels[kept]

    def _kept_rows(self, X: Floats, y: Ints) -> Ints:
        if not y.any():
            return np.arange(len(y))
        kept = ~self._dropped(X, y)
        erased = np.bincount(y, kept) == 0
        if erased.any():
            self.fallbacks_.append("a class that would have vanished was kept")
        return np.flatnonzero(kept | erased[y])

    def _dropped(self, X: Floats, y: Ints) -> Mask:
        raise NotImplementedError


@parameters
class SMOTEENN(CleanedSMOTE):
    """SMOTE, then drop rows whose neighbours are of another class (Batista, Prati & Monard 2004).

    The second step, edited nearest neighbours, drops rows of any class, given or new.

    Parameters
    ----------
    n_neighbors : int >= 1, default=3
        The number of nearest rows that decide whether a row stays.
    kind_sel : {"all", "mode"}, default="all"
        A row stays if "all" its neighbours are of its class or, with "mode", if its class is the
        commonest among them. This is as in imbalanced-learn.

    Notes
    -----
    If the rule would drop a whole class, that class is kept, which is recorded in `fallbacks_`.

    References
    ----------
    .. [1] Batista, Prati & Monard (2004). "A study of the behavior of several methods for balancing
       machine learning training data". ACM SIGKDD Explorations Newsletter 6(1), 20-29.

    Examples
    --------
    >>> from imbrun.methods import SMOTEENN
    >>> X = [[0], [1], [2], [3], [21], [20], [22], [23], [24], [25]]
    >>> SMOTEENN(kind_sel="mode").fit(X, [0] * 5 + [1] * 5).sample_indices_.tolist()
    [0, 1, 2, 3, 5, 6, 7, 8, 9]
    """

    n_neighbors: Count = 3
    kind_sel: Literal["all", "mode"] = "all"

    def _dropped(self, X: Floats, y: Ints) -> Mask:
        border, dropped = _class_borders(X, y, self.n_neighbors), np.full(len(y), False)
        around = y[nearest_others(X, border, self.n_neighbors)]
        if self.kind_sel == "all":
            dropped[border] = (around != y[border, None]).any(axis=1)
        else:
            votes = [(around == label).sum(axis=1) for label in range(y.max() + 1)]
            dropped[border] = np.argmax(votes, axis=0) != y[border]
        return dropped


@parameters
class SMOTETomek(CleanedSMOTE):
    """SMOTE, then drop both rows of each Tomek link (Batista, Prati & Monard 2004).

    A Tomek link is two rows of different classes that are each other's nearest neighbour.

    Notes
    -----
    If the rule would drop a whole class, that class is kept, which is recorded in `fallbacks_`.

    References
    ----------
    .. [1] Batista, Prati & Monard (2004). "A study of the behavior of several methods for balancing
       machine learning training data". ACM SIGKDD Explorations Newsletter 6(1), 20-29.

    Examples
    --------
    >>> from imbrun.methods import SMOTETomek
    >>> X = [[0], [2], [4.9], [5], [8], [9]]
    >>> SMOTETomek().fit(X, [0, 0, 0, 1, 1, 1]).sample_indices_.tolist()
    [0, 1, 4, 5]
    """

    def _dropped(self, X: Floats, y: Ints) -> Mask:
        # A row that is off the border has no link, and can stand as its own nearest.
        border, closest = _class_borders(X, y, 1), np.arange(len(y))
        closest[border] = nearest_others(X, border, 1)[:, 0]
        return (y[closest] != y) & (closest[closest] == np.arange(len(y)))


def _class_borders(X: Floats, y: Ints, k: int) -> Ints:
    """Rows that include all those with another class among their `k` nearest."""
    if y.max() > 1:  # Most pairs of rows are then of two classes, so little would be spared.
        return np.arange(len(y))
    return np.concatenate([border_rows(X, y == label, k) for label in (0, 1)])
