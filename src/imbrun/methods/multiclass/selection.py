"""Choosing a two-class task's classifier by cross-validation, with as few fits as possible."""

import heapq
import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Literal

import numpy as np
from sklearn.metrics import roc_auc_score

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.base import rarest
from imbrun.methods.multiclass.candidates import (
    NEIGHBOURS,
    CosineVote,
    Name,
    fit_candidate,
    scores_of,
)

Selection = Literal["accuracy", "balanced_accuracy", "g_mean", "f_value", "roc_auc"]
_FOLDS = 5
#: Scores that agree in so many decimals are equal.
_DECIMALS = 12


def assign_folds(y: Ints, rng: np.random.Generator) -> Ints:
    """Each row's stratified fold: one of 5, or of as many as the smaller side has rows."""
    order = np.lexsort((rng.random(len(y)), y))
    return np.argsort(order) % min(_FOLDS, np.bincount(y).min())


def select(
    pool: Sequence[Name], X: Floats, y: Ints, fold_of: Ints, seed: int, by: Selection = "accuracy"
) -> Name | None:
    """The first candidate of the best mean score, or None if none can be cross-validated.

    A fold's error is 1 less its score. Errors only add up, so the next fold always goes to the
    candidate with the least so far. The first to finish while in the lead has won, and the others'
    remaining folds are never fitted.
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
        error += 1 - folds[n_done].score(pool[at], by)
        heapq.heappush(queue, (error, at, n_done + 1))
    return None


class _Fold:
    def __init__(self, X: Floats, y: Ints, held: Mask, seed: int) -> None:
        self.X, self.y, self.X_held, self.y_held = X[~held], y[~held], X[held], y[held]
        self.seed, self._smaller_side = seed, rarest(np.bincount(y))

    def score(self, name: Name, by: Selection) -> Fraction:
        """A candidate's score on the held rows. It is a fraction, so that equal sums are equal."""
        if by == "roc_auc":
            return _rounded(roc_auc_score(self.y_held, self._scores(name)))
        is_right = self._predicted(name) == self.y_held
        if by == "accuracy":
            return _share(is_right)
        is_positive = self.y_held == self._smaller_side
        if by == "f_value":
            hits = int(is_right[is_positive].sum())
            return Fraction(2 * hits, 2 * hits + int((~is_right).sum()))
        sensitivity, specificity = _share(is_right[is_positive]), _share(is_right[~is_positive])
        if by == "g_mean":
            return _rounded(math.sqrt(sensitivity * specificity))
        return (sensitivity + specificity) / 2

    def _predicted(self, name: Name) -> Ints:
        if name in NEIGHBOURS:
            return CosineVote.majority(self._nearest_labels[:, : NEIGHBOURS[name]])
        return fit_candidate(name, self.X, self.y, self.seed).predict(self.X_held)

    def _scores(self, name: Name) -> Floats:
        if name in NEIGHBOURS:
            return self._nearest_labels[:, : NEIGHBOURS[name]].mean(axis=1)
        return scores_of(fit_candidate(name, self.X, self.y, self.seed), self.X_held)

    @cached_property
    def _nearest_labels(self) -> Ints:
        """One search serves every k."""
        return CosineVote(self.X, self.y, max(NEIGHBOURS.values())).nearest_labels(self.X_held)


def _share(is_right: Mask) -> Fraction:
    return Fraction(int(is_right.sum()), len(is_right))


def _rounded(score: float) -> Fraction:
    return round(Fraction(score), _DECIMALS)
