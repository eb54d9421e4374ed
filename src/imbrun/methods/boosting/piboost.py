"""PIBoost."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.optimize import brentq

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.base import MarginClassifier
from imbrun.methods.boosting.loop import LEAST_ERROR, Reweighting, least_weights
from imbrun.methods.members import Members, estimator_or_tree, round_scores
from imbrun.methods.parameters import Count, generator, parameters


@parameters
class PIBoost(Reweighting, MarginClassifier):
    """PIBoost, many classes from two-class members (Fernández-Baldera & Baumela 2014).

    A separator is a set of classes that members learn to tell from the rest. A member that places a
    row inside its separator adds its margins to the row's scores, and otherwise subtracts them.

    Parameters
    ----------
    n_estimators : int >= 1, default=20
        The number of rounds for each separator.
    separators : {"single", "pairs"}, default="single"
        Each "single" class is a separator. With "pairs", each pair of classes is one as well.
    row_weights : {"separate", "shared"}, default="separate"
        With "separate", each separator has its own row weights, and all separators' steps are
        scaled to the same sum, so that the easiest does not outweigh the rest. With "shared", they
        pass on one set of weights and no step is scaled, as in the Multi_Imbalance toolbox.

    Attributes
    ----------
    estimators_ : list
        The fitted members. Each predicts 1 for inside its separator and 0 for outside.
    margins_ : ndarray of shape (n_members, n_classes)
        What each member adds to each class's score when it predicts 1.

    Notes
    -----
    The separate row weights and the scaling of the steps are reconstructed.

    References
    ----------
    .. [1] Fernández-Baldera & Baumela (2014). "Multi-class boosting with asymmetric binary
       weak-learners". Pattern Recognition 47(5), 2080-2090.

    Examples
    --------
    >>> from imbrun.methods import PIBoost
    >>> X, y = [[0], [1], [2]] * 10, ["a", "b", "c"] * 10
    >>> PIBoost(random_state=0).fit(X, y).predict([[1], [2]]).tolist()
    ['b', 'c']
    """

    reconstructed = True

    n_estimators: Count = 20
    separators: Literal["single", "pairs"] = "single"
    row_weights: Literal["separate", "shared"] = "separate"

    def _fit_weighted(self, X: Floats, y: Ints, weights: Floats) -> None:
        rng, n_classes = generator(self.random_state), len(self.classes_)
        members = Members(estimator_or_tree(self.estimator, y), X, 2)
        separators = list(_separators(n_classes, self.separators == "pairs"))
        if self.row_weights == "shared":
            rounds = list(_boost(members, separators * self.n_estimators, y, weights, rng))
        else:
            runs = (_boost(members, [s] * self.n_estimators, y, weights, rng) for s in separators)
            rounds = _scale_steps([list(run) for run in runs])
        self.estimators_ = [each.member for each in rounds]
        self.margins_ = np.reshape([each.margin() for each in rounds], (-1, n_classes))

    def _scores(self, X: Floats) -> Floats:
        scores = np.zeros((len(X), len(self.classes_)))
        for member, margin in zip(self.estimators_, self.margins_, strict=True):
            scores += np.array([-margin, margin])[member.predict(X)]
        return round_scores(scores)


class _Round(NamedTuple):
    separator: Mask
    member: Any
    step: float

    def margin(self) -> Floats:
        """What the member's answer "inside" adds to each class's score."""
        n_classes, size = len(self.separator), int(self.separator.sum())
        return self.step * (n_classes - 1) * np.where(self.separator, n_classes - size, -size)


def _boost(
    members: Members, separators: list[Mask], y: Ints, weights: Floats, rng: np.random.Generator
) -> Iterator[_Round]:
    """A round for each of `separators` in turn, on the row weights that the last one left."""
    floor = least_weights(weights)
    for separator in separators:
        inside = separator[y].astype(np.int64)
        sides = np.column_stack([1.0 - inside, inside])
        # How fast the loss changes for a row outside, and for one inside.
        rates = np.bincount(~separator)
        weights = np.maximum(weights / weights.sum(), floor)
        member = members.fit(inside, rng, weights)
        wrong = member.predict(members.X) != inside
        totals, errors = np.array([weights, weights * wrong]) @ sides
        if errors.sum() < LEAST_ERROR:
            errors = np.full(2, LEAST_ERROR)
        step = best_step(rates, totals, errors)
        yield _Round(separator, member, step)
        weights = weights * np.exp(np.where(wrong & (floor > 0), step, -step) * rates[inside])


def _scale_steps(runs: list[list[_Round]]) -> list[_Round]:
    """All rounds, with each separator's steps scaled to the mean of their sums."""
    sums = [sum(each.step for each in run) for run in runs]
    return [
        each._replace(step=each.step * sum(sums) / len(sums) / (total or 1))
        for run, total in zip(runs, sums, strict=True)
        for each in run
    ]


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
