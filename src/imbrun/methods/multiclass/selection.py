"""Choosing a two-class task's classifier by cross-validation, with as few fits as possible."""

import heapq
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.multiclass.candidates import NEIGHBOURS, CosineVote, Name, fit_candidate

_FOLDS = 5


def assign_folds(y: Ints, rng: np.random.Generator) -> Ints:
    """Each row's stratified fold: one of 5, or of as many as the smaller side has rows."""
    order = np.lexsort((rng.random(len(y)), y))
    return np.argsort(order) % min(_FOLDS, np.bincount(y).min())


def select(
    pool: Sequence[Name], X: Floats, y: Ints, fold_of: Ints, seed: int, balanced: bool = False
) -> Name | None:
    """The first candidate of least mean error, or None if none can be cross-validated.

    Errors only add up, so the next fold always goes to the candidate with the least so far. The
    first to finish while in the lead has won, and the others' remaining folds are never fitted.
    """
    if not fold_of.any():
        return None
    folds = [_Fold(X, y, fold_of == number, seed) for number in range(fold_of.max() + 1)]
    n_rows = min(len(fold.y) for fold in folds)
    queue = [
        (Fraction(), at, 0) for at, name in enumerate(pool) if NEIGHBOURS.get(name, 1) <= n_rows
    ]
    while queue:
        error, at, n_done = heapq.heappop(queue)
        if n_done == len(folds):
            return pool[at]
        heapq.heappush(queue, (error + folds[n_done].error(pool[at], balanced), at, n_done + 1))
    return None


class _Fold:
    def __init__(self, X: Floats, y: Ints, held: Mask, seed: int) -> None:
        self.X, self.y, self.X_held, self.y_held = X[~held], y[~held], X[held], y[held]
        self.seed = seed

    def error(self, name: Name, balanced: bool) -> Fraction:
        """The share of the held rows that a candidate gets wrong, or the sum of each side's."""
        if name in NEIGHBOURS:
            predicted = CosineVote.majority(self._nearest_labels[:, : NEIGHBOURS[name]])
        else:
            predicted = fit_candidate(name, self.X, self.y, self.seed).predict(self.X_held)
        wrong = predicted != self.y_held
        parts = [wrong[self.y_held == 0], wrong[self.y_held == 1]] if balanced else [wrong]
        return sum((Fraction(int(part.sum()), len(part)) for part in parts), Fraction())

    @cached_property
    def _nearest_labels(self) -> Ints:
        """One search serves every k."""
        return CosineVote(self.X, self.y, max(NEIGHBOURS.values())).nearest_labels(self.X_held)
