"""SMOTE, and the interpolation between rows that its variants share."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.neighbours import nearest
from imbrun.methods.parameters import Count, parameters
from imbrun.methods.samplers.base import OverSampler


def interpolate(starts: Floats, ends: Floats, rng: np.random.Generator) -> Floats:
    """A uniform point on the line from each row of `starts` to that row of `ends`."""
    return starts + rng.random((len(starts), 1)) * (ends - starts)


@parameters
class SMOTE(OverSampler):
    """New rows between a row and a near one of its class (Chawla, Bowyer, Hall & Kegelmeyer 2002).

    Seeds are drawn with replacement, as in imbalanced-learn. Where that raises for a small class,
    this cuts k, or copies a lone row, and records the fallback. A variant overrides `_seeds`.

    >>> X, y = SMOTE().fit_resample([[0], [1], [2], [3], [8], [9]], [0, 0, 0, 0, 1, 1])
    >>> y, all(8 <= x <= 9 for [x] in X[6:])
    ([0, 0, 0, 0, 1, 1, 1, 1], True)
    """

    k_neighbors: Count = 5

    def _new_rows(
        self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator
    ) -> Floats:
        rows = X[y == label]
        if len(rows) == 1:
            self.fallbacks_.append("a class of one row was duplicated")
            return rows.repeat(n_new, axis=0)
        if len(rows) <= self.k_neighbors:
            self.fallbacks_.append("k was cut to fit a small class")
        _, neighbours = nearest(rows, self.k_neighbors)
        seeds = self._seeds(X, y, label, n_new, rng)
        partners = neighbours[seeds, rng.integers(neighbours.shape[1], size=n_new)]
        return interpolate(rows[seeds], rows[partners], rng)

    def _seeds(self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator) -> Ints:
        """For each new row, the row that it starts from, counted within the class."""
        return rng.integers(np.count_nonzero(y == label), size=n_new)
