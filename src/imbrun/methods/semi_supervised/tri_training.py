"""Tri-training."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor

import numpy as np
from numpy.typing import ArrayLike

from imbrun.arrays import UNLABELLED, Floats, Ints, Labels
from imbrun.methods.base import class_scores
from imbrun.methods.parameters import Seed, generator, parameters
from imbrun.methods.semi_supervised.wrapper import Wrapper

#: A bootstrap of so few rows would often be one row twice, which has no spread.
_KEPT_WHOLE = 2


@dataclass
class _Lesson:
    """The error and the number of the guessed labels that a classifier last learnt from.

    They are the paper's e' and l'. Fractions keep rounding out of its inequalities.
    """

    error: Fraction = Fraction(1, 2)
    size: int = 0

    def accept(self, error: Fraction, n_offered: int) -> int:
        """How many guesses of this error make a better lesson, which is then the last; or 0."""
        if error >= self.error:
            return 0
        least = error / (self.error - error)
        self.size = self.size or floor(least + 1)
        if n_offered <= self.size:
            return 0
        if error * n_offered < self.error * self.size:
            n_taken = n_offered
        elif self.size > least:
            n_taken = ceil(self.error * self.size / error - 1)
        else:
            return 0
        self.error, self.size = error, n_taken
        return n_taken


@parameters
class TriTraining(Wrapper):
    """Three classifiers, each taught the labels on which the other two agree (Zhou & Li 2005).

    Mark unlabelled rows with -1 in `y`. The three start from bootstrap samples. In each round, one
    is refitted on the labelled rows and the other two's shared guesses, if their error on the
    labelled rows has fallen by enough to make up for the number of guesses.

    Attributes
    ----------
    estimators_ : list of classifier
        The three classifiers, which know the classes by their positions in `classes_`.
    n_rounds_ : int
        The number of rounds in which any was refitted.

    Notes
    -----
    The paper draws a bootstrap from all labelled rows, which can lose a small class. Here each
    class has its own, and a class of one or two rows is kept whole.

    The prediction is the majority's. The scores are the mean of the three's, and decide if all
    three disagree.

    References
    ----------
    .. [1] Zhou & Li (2005). "Tri-training: exploiting unlabeled data using three classifiers". IEEE
       Transactions on Knowledge and Data Engineering 17(11), 1529-1541.

    Examples
    --------
    >>> from imbrun.methods import TriTraining
    >>> model = TriTraining(random_state=0).fit([[0], [1], [8], [9]], [0, -1, -1, 1])
    >>> model.predict([[2], [7]]).tolist()
    [0, 1]
    """

    own_decision_rule = True

    random_state: Seed = None

    def _fit(self, X: Floats, y: Ints) -> None:
        rng = generator(self.random_state)
        labelled, unlabelled = np.flatnonzero(y != UNLABELLED), np.flatnonzero(y == UNLABELLED)
        self.estimators_ = [self._new_model(rng) for _ in range(3)]
        for model in self.estimators_:
            drawn = np.concatenate([_bootstrap(y, k, rng) for k in range(len(self.classes_))])
            model.fit(X[drawn], y[drawn])

        lessons = [_Lesson() for _ in range(3)]
        self.n_rounds_, changed = 0, len(unlabelled) > 0
        while changed:
            votes, changed = self._votes(X), False
            for at, (model, lesson) in enumerate(zip(self.estimators_, lessons, strict=True)):
                guesses, others = np.delete(votes, at, axis=0)
                judged, offered = (
                    rows[guesses[rows] == others[rows]] for rows in (labelled, unlabelled)
                )
                if not len(judged):
                    continue
                error = Fraction(int((guesses[judged] != y[judged]).sum()), len(judged))
                n_taken = lesson.accept(error, len(offered))
                if n_taken:
                    taken = np.sort(rng.choice(offered, n_taken, replace=False))
                    model.fit(X[np.append(labelled, taken)], np.append(y[labelled], guesses[taken]))
                    changed = True
            self.n_rounds_ += changed
        self._note_fallbacks_of(*self.estimators_)

    def predict(self, X: ArrayLike) -> Labels:
        """The class that at least two of the classifiers predict, or else the best scored."""
        rows = self._check_rows(X)
        first, second, third = self._votes(rows)
        winners = np.where(second == third, second, first)
        split = (first != second) & (first != third) & (second != third)
        if split.any():
            scores = [class_scores(model, rows[split]) for model in self.estimators_]
            if scores[0] is not None:
                winners[split] = np.sum(np.array(scores), axis=0).argmax(axis=1)
        return self.classes_[winners]

    def _votes(self, X: Floats) -> Ints:
        return np.array([np.ravel(model.predict(X.copy())) for model in self.estimators_], np.int64)

    def _output(self, X: Floats, method: str) -> Floats:
        return np.mean([getattr(model, method)(X.copy()) for model in self.estimators_], axis=0)


def _bootstrap(y: Ints, label: int, rng: np.random.Generator) -> Ints:
    rows = np.flatnonzero(y == label)
    return rng.choice(rows, len(rows)) if len(rows) > _KEPT_WHOLE else rows
