"""What every member learns from, and what it gives back."""

from typing import Protocol

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints
from imbrun.methods.auto.scaling import Rows, Scaling

#: Principal axes come from at most this many rows.
_AXIS_ROWS = 1000


class Training:
    """The rows of a fit.

    Attributes
    ----------
    rows, y, counts
        The labelled rows, their classes, and how many each class has.
    unlabelled : Rows
        The others, in random order.
    sample : Rows
        Some rows of both kinds, in random order and without outliers.
    axes, variances
        The principal axes of the sample, and the variance along each.
    """

    def __init__(self, rows: Rows, y: Ints, scaling: Scaling, rng: np.random.Generator) -> None:
        is_labelled = y != UNLABELLED
        self.rows = rows if is_labelled.all() else rows.take(is_labelled)
        self.y = y[is_labelled]
        self.counts = np.bincount(self.y)
        self.unlabelled = rows.take(~is_labelled)
        self.sample, self.is_number = scaling.sample, scaling.is_number
        self.axes, self.variances = principal_axes(self.sample.scaled)
        self.rng = rng

    def row_weights(self, power: float) -> Floats:
        """Weights with the mean 1. The power 0 makes rows equal, and 1 makes classes equal."""
        weights = self.counts[self.y] ** -float(power)
        return weights / weights.mean()

    def folds(self, n_folds: int) -> Ints:
        """A random fold for each row, with every class spread evenly."""
        folds = np.empty(len(self.y), np.int64)
        folds[np.argsort(self.y + self.rng.random(len(folds)))] = np.arange(len(folds)) % n_folds
        return folds


def principal_axes(rows: Floats) -> tuple[Floats, Floats]:
    """The principal axes of the first rows, widest first, and the variance along each."""
    rows = rows[:_AXIS_ROWS]
    squares, axes = gram_eigenvectors(rows - rows.mean(axis=0))
    return axes, squares / len(rows)


def gram_eigenvectors(X: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues of XᵀX that are not 0, largest first, and a column for each one's vector."""
    is_wide = len(X) < X.shape[1]
    values, vectors = np.linalg.eigh(X @ X.T if is_wide else X.T @ X)
    n_kept = max(1, np.count_nonzero(values > 1e-12 * values[-1]))
    values, vectors = values[::-1][:n_kept].clip(1e-30), vectors[:, ::-1][:, :n_kept].copy()
    return values, X.T @ vectors / np.sqrt(values) if is_wide else vectors


class Member(Protocol):
    """A model in the pool. Its scores are on about the scale of log-probabilities."""

    def fit(self, training: Training) -> Floats:
        """Learn, and return each labelled row's scores from a model that has not seen its label."""

    def scores(self, rows: Rows) -> Floats:
        """A score for each row and class."""
