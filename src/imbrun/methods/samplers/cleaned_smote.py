"""SMOTE, and then a rule that drops rows of any class where the classes overlap."""

from typing import Literal

import numpy as np

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.neighbours import nearest
from imbrun.methods.parameters import Count, parameters
from imbrun.methods.samplers.smote import SMOTE


@parameters
class CleanedSMOTE(SMOTE):
    """A subclass writes `_dropped`. A class that would vanish is kept, as a recorded fallback.

    The given rows that stay come first, and `sample_indices_` lists them. New rows follow.
    """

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

    As in imbalanced-learn, a row stays if all its `n_neighbors` nearest are of its class or, with
    `kind_sel="mode"`, if its class is the commonest among them.

    >>> X = [[0], [1], [2], [3], [21], [20], [22], [23], [24], [25]]
    >>> SMOTEENN(kind_sel="mode").fit(X, [0] * 5 + [1] * 5).sample_indices_.tolist()
    [0, 1, 2, 3, 5, 6, 7, 8, 9]
    """

    n_neighbors: Count = 3
    kind_sel: Literal["all", "mode"] = "all"

    def _dropped(self, X: Floats, y: Ints) -> Mask:
        around = y[nearest(X, self.n_neighbors)[1]]
        if self.kind_sel == "all":
            return (around != y[:, None]).any(axis=1)
        votes = [(around == label).sum(axis=1) for label in range(y.max() + 1)]
        return np.argmax(votes, axis=0) != y


@parameters
class SMOTETomek(CleanedSMOTE):
    """SMOTE, then drop both rows of each Tomek link (Batista, Prati & Monard 2004).

    A link is two rows of different classes that are each other's nearest.

    >>> X = [[0], [2], [4.9], [5], [8], [9]]
    >>> SMOTETomek().fit(X, [0, 0, 0, 1, 1, 1]).sample_indices_.tolist()
    [0, 1, 4, 5]
    """

    def _dropped(self, X: Floats, y: Ints) -> Mask:
        closest = nearest(X, 1)[1][:, 0]
        return (y[closest] != y) & (closest[closest] == np.arange(len(y)))
