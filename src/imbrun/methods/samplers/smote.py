"""SMOTE, and the interpolation between rows that its variants share."""

from typing import ClassVar

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.compiled import kernel
from imbrun.methods.neighbours import nearest
from imbrun.methods.parameters import Count, parameters
from imbrun.methods.samplers.base import OverSampler

#: For each new row, the two rows that it lies between, counted within their class.
Pairs = tuple[Ints, Ints]


class NoSeedsError(Exception):
    """A variant's rule selects nothing in this class, for the reason given."""


@parameters
class SMOTE(OverSampler):
    """New rows between a row and a near one of its class (Chawla, Bowyer, Hall & Kegelmeyer 2002).

    Each new row lies at a random point between a seed, which is a row of a smaller class, and one
    of the seed's nearest rows in that class. The new rows follow the given ones.

    Parameters
    ----------
    k_neighbors : int >= 1, default=5
        The number of nearest rows in the seed's class from which its partner is drawn.

    Notes
    -----
    Seeds are drawn with replacement, as in imbalanced-learn. That library raises an error for a
    class with too few rows. This lowers k, or copies the row of a class that has only one, and
    records it in `fallbacks_`.

    References
    ----------
    .. [1] Chawla, Bowyer, Hall & Kegelmeyer (2002). "SMOTE: synthetic minority over-sampling
       technique". Journal of Artificial Intelligence Research, 321-357.

    Examples
    --------
    >>> from imbrun.methods import SMOTE
    >>> X, y = [[0], [1], [2], [3], [8], [9]], [0, 0, 0, 0, 1, 1]
    >>> X_new, y_new = SMOTE(random_state=0).fit_resample(X, y)
    >>> y_new
    [0, 0, 0, 0, 1, 1, 1, 1]
    >>> all(8 <= value <= 9 for [value] in X_new[6:])
    True
    """

    quadratic_in: ClassVar[dict[str, int]] = {"minority rows": 230_000}
    quick_in_few_dimensions = True

    k_neighbors: Count = 5

    def _new_rows(
        self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator
    ) -> Floats:
        rows = X[y == label]
        if len(rows) == 1:
            self.fallbacks_.append("a class of one row was duplicated")
            return rows.repeat(n_new, axis=0)
        try:
            starts, ends = self._pairs(X, y, label, n_new, rng)
        except NoSeedsError as reason:
            self.fallbacks_.append(f"{reason}, so plain SMOTE was used")
            starts, ends = SMOTE._pairs(self, X, y, label, n_new, rng)
        return _interpolate(rows.astype(np.float64, copy=False), starts, ends, rng.random(n_new))

    def _pairs(self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator) -> Pairs:
        """A variant overrides this. If it raises `NoSeedsError`, the class gets plain SMOTE."""
        rows = X[y == label]
        return self._with_neighbours(rows, rng.integers(len(rows), size=n_new), rng)

    def _with_neighbours(self, rows: Floats, seeds: Ints, rng: np.random.Generator) -> Pairs:
        """Each seed with one of its k nearest among `rows`."""
        if len(rows) <= self.k_neighbors:
            self.fallbacks_.append("k was cut to fit a small class")
        _, neighbours = nearest(rows, self.k_neighbors)
        return seeds, neighbours[seeds, rng.integers(neighbours.shape[1], size=len(seeds))]


@kernel
def _interpolate(rows: Floats, starts: Ints, ends: Ints, shares: Floats) -> Floats:
    new = np.empty((len(shares), rows.shape[1]))
    for i, share in enumerate(shares):
        start, end = rows[starts[i]], rows[ends[i]]
        for f in range(len(start)):
            new[i, f] = start[f] + share * (end[f] - start[f])
    return new


def apportion(weights: Floats, n: int) -> Ints:
    """Whole shares that add up to `n`, by largest remainder.

    >>> apportion(np.array([1.0, 1.0, 2.0]), 5).tolist()
    [1, 1, 3]
    """
    exact = n * weights / weights.sum()
    shares = exact.astype(np.int64)
    shares[np.argsort(shares - exact, kind="stable")[: n - shares.sum()]] += 1
    return shares
