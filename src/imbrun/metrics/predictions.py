"""What a method said of the test rows."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from imbrun.arrays import Floats, Ints, Mask

#: The number of a test row that is not in the data, since a sampler made it.
NOT_IN_DATA = -1


@dataclass(frozen=True)
class Predictions:
    """The true and the predicted class of each test row. Of two classes, 1 is the positive one."""

    truth: Ints
    predicted: Ints
    #: A column for each class, in which more is likelier; None if the method gives no scores.
    scores: Floats | None
    n_classes: int
    #: Whether the scores are probabilities, and not a margin such as an SVM's.
    probabilities: bool = False
    #: Each row's number in the data, from 0.
    rows: Ints | None = None
    #: Rows with the same number here depend on each other, as those of one patient do.
    groups: Ints | None = None
    #: The trial, where predictions come from a store.
    repeat: int = 0
    fold: int = 0
    #: How often each row (down) is in each bootstrap resample (across). With these, every sum over
    #: the rows, and so every metric, gains a first axis: that of the resamples.
    weights: Floats | None = None
    #: What `ranks` has sorted, which all resamples of the same rows share.
    _ranks: dict[int, Ints] = field(default_factory=dict, repr=False, compare=False)

    def resampled(self, weights: Floats) -> Self:
        """The same rows, with these weights."""
        return replace(self, weights=weights)

    def count(self, bins: Ints, n_bins: int) -> Floats:
        """The number of rows in each bin, given each row's bin."""
        if self.weights is None:
            return np.bincount(bins, minlength=n_bins).astype(float)
        from scipy.sparse import csc_array

        n_rows = len(bins)
        in_bin = csc_array((np.ones(n_rows), bins, np.arange(n_rows + 1)), shape=(n_bins, n_rows))
        return (in_bin @ self.weights).T

    def mean(self, values: Floats) -> Floats:
        """The mean of a value that each row has."""
        if self.weights is None:
            return values.mean()
        return values @ self.weights / self.weights.sum(axis=0)

    def confusion(self) -> Ints:
        """The rows of each true class (down) that were given each class (across)."""
        k = self.n_classes
        cells = self.count(self.truth * k + self.predicted, k * k).astype(np.int64)
        return cells.reshape(*cells.shape[:-1], k, k)

    @cached_property
    def rankings(self) -> list[tuple[Floats, Floats]]:
        """From the highest score down, how many rows at each rank are of the class, and in all.

        There is one for the positive class or, of more classes, for each that has test rows. There
        is none without scores, or if the test rows have a single class.
        """
        present = np.flatnonzero(np.bincount(self.truth)).tolist()
        if self.scores is None or len(present) < 2:
            return []
        found: list[tuple[Floats, Floats]] = []
        for label in [1] if self.n_classes == 2 else present:
            is_own = self.truth == label
            if label not in self._ranks:
                self._ranks[label] = _ranks(self.scores[:, label], is_own)
            ranks = self._ranks[label]
            counts = self.count(2 * ranks + is_own, 2 * (int(ranks.max()) + 1))
            others, hits = counts[..., 0::2], counts[..., 1::2]
            found.append((hits, hits + others))
        return found


def _ranks(scores: Floats, is_own: Mask) -> Ints:
    """Each row's rank, from the highest score down.

    Equal scores share a rank. So do all the other rows between two scores of the class, since their
    order changes no curve.

    >>> _ranks(np.array([9, 7, 7, 5, 4, 1]), np.array([0, 1, 0, 0, 0, 1], bool)).tolist()
    [0, 1, 1, 2, 2, 3]
    """
    steps = np.unique(-scores[is_own])
    return steps.searchsorted(-scores, "left") + steps.searchsorted(-scores, "right")
