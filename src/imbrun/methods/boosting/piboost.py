"""PIBoost."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import Any, Literal

import numpy as np
from scipy.optimize import brentq

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.base import MarginScores
from imbrun.methods.boosting.loop import LEAST_ERROR, Reweighting, least_weights
from imbrun.methods.members import Members, or_full_tree, settled
from imbrun.methods.parameters import Count, generator, parameters


@parameters
class PIBoost(Reweighting, MarginScores):
    """PIBoost, many classes from two-class members (Fernández-Baldera & Baumela 2014).

    A separator is a set of classes that members learn to tell from the rest: each class and, with
    `separators="pairs"`, each two as well. A separator gets `n_estimators` rounds with row weights
    of its own, which is reconstructed. A member that says "inside" adds its row of `margins_` to
    the scores, and otherwise subtracts it. The default `estimator` is that of `AdaBoostM1`.

    >>> PIBoost().fit([[0], [1], [2]] * 10, list("abc") * 10).predict([[1.1]]).tolist()
    ['b']
    """

    reconstructed = True

    n_estimators: Count = 20
    separators: Literal["single", "pairs"] = "single"

    def _fit_weighted(self, X: Floats, y: Ints, weights: Floats) -> None:
        rng, n_classes = generator(self.random_state), len(self.classes_)
        members = Members(or_full_tree(self.estimator), X, 2)
        self.estimators_: list[Any] = []
        margins = []
        for separator in _separators(n_classes, self.separators == "pairs"):
            size = int(separator.sum())
            direction = np.where(separator, n_classes - size, -size) * (n_classes - 1)
            for member, step in self._rounds(members, separator, y, weights, rng):
                self.estimators_.append(member)
                margins.append(step * direction)
        self.margins_ = np.reshape(margins, (-1, n_classes))

    def _rounds(
        self, members: Members, separator: Mask, y: Ints, weights: Floats, rng: np.random.Generator
    ) -> Iterator[tuple[Any, float]]:
        """Each member of one separator, with its step."""
        inside, floor = separator[y].astype(np.int64), least_weights(weights)
        # How fast the loss changes for a row outside, and for one inside.
        rates = np.array([separator.sum(), (~separator).sum()])
        sides = np.eye(2)[inside]
        for _ in range(self.n_estimators):
            weights = np.maximum(weights / weights.sum(), floor)
            member = members.fit(inside, rng, weights)
            wrong = member.predict(members.X) != inside
            totals, errors = np.array([weights, weights * wrong]) @ sides
            flawless = errors.sum() < LEAST_ERROR
            step = best_step(rates, totals, np.full(2, LEAST_ERROR) if flawless else errors)
            yield member, step
            if flawless:
                return
            weights = weights * np.exp(np.where(wrong & (floor > 0), step, -step) * rates[inside])

    def _scores(self, X: Floats) -> Floats:
        scores = np.zeros((len(X), len(self.classes_)))
        for member, margin in zip(self.estimators_, self.margins_, strict=True):
            scores += np.array([-margin, margin])[member.predict(X)]
        return settled(scores)


def _separators(n_classes: int, pairs: bool) -> Iterator[Mask]:
    """The sets of classes. A pair is left out if the other classes are a separator already."""
    sets: list[tuple[int, ...]] = [(k,) for k in range(n_classes) if n_classes > 1]
    if pairs and n_classes > 3:
        sets += [pair for pair in combinations(range(n_classes), 2) if n_classes > 4 or 0 in pair]
    return (np.isin(np.arange(n_classes), classes) for classes in sets)


def best_step(rates: Ints, totals: Floats, errors: Floats) -> float:
    """The step of least exponential loss, from the weight on each side and its wrong part."""
    sides = list(zip(rates.tolist(), errors.tolist(), (totals - errors).tolist(), strict=True))

    def slope(step: float) -> float:
        # The cap matters only on a side without errors, where the term is 0.
        return sum(
            rate * (wrong * math.exp(min(rate * step, 600)) - right * math.exp(-rate * step))
            for rate, wrong, right in sides
        )

    if slope(0) >= 0:
        return 0.0
    high = 1 / int(rates.sum())
    while slope(high) < 0:
        high *= 2
    return brentq(slope, 0, high, maxiter=1000)
