"""What every member learns from, and what it gives back."""

from typing import NamedTuple, Protocol

import numpy as np

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.auto.scaling import Rows

#: Principal axes come from at most this many rows.
_AXIS_ROWS = 1000


class Training(NamedTuple):
    """The labelled rows, and what is known of all rows."""

    rows: Rows
    y: Ints
    #: The labelled rows of each class.
    counts: Ints
    unlabelled: Rows
    #: Labelled or not, in random order and without outliers.
    sample: Rows
    is_number: Mask
    rng: np.random.Generator

    def row_weights(self, power: float) -> Floats:
        """Weights with the mean 1. The power 0 makes rows equal, and 1 makes classes equal."""
        weights = self.counts[self.y] ** -float(power)
        return weights / weights.mean()

    def folds(self, n_folds: int) -> Ints:
        """A random fold for each row, with every class spread evenly."""
        folds = np.empty(len(self.y), np.int64)
        folds[np.argsort(self.y + self.rng.random(len(folds)))] = np.arange(len(folds)) % n_folds
        return folds

    def principal_axes(self, column_weights: Floats | float = 1.0) -> tuple[Floats, Floats]:
        """The principal axes of the weighted columns, widest first, and their variances."""
        rows = self.sample.scaled[:_AXIS_ROWS] * column_weights
        _, lengths, axes = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
        n_axes = max(1, np.count_nonzero(lengths > 1e-7 * lengths[0]))
        return (axes[:n_axes] * column_weights).T, lengths[:n_axes] ** 2 / len(rows)


class Member(Protocol):
    """A model in the pool. Its scores are on about the scale of log-probabilities."""

    def fit(self, training: Training) -> Floats:
        """Learn, and return each labelled row's scores from a model that has not seen its label."""

    def scores(self, rows: Rows) -> Floats:
        """A score for each row and class."""
