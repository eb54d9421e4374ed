"""The boosting loop. A booster is this loop and a rule for each member's vote."""

from collections.abc import Callable
from typing import Any

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import WeightedClassifier
from imbrun.methods.members import Members, check_takes_weights
from imbrun.methods.parameters import Count, InnerClassifier, Seed, generator, parameters

#: From a new member's predictions and the votes of those before it, a factor for each row's weight.
Emphasis = Callable[[Ints, list[float]], Floats]
#: What stands for an error of 0, whose vote would be infinite.
LEAST_ERROR = 1e-10


@parameters
class Reweighting(WeightedClassifier):
    """The parameters of an ensemble that fits `estimator` with changing row weights.

    Parameters
    ----------
    estimator : classifier or None, default=None
        The classifier that is boosted. It must take `sample_weight`. None means an unpruned `CART`
        that splits nodes of 10 rows or more, or of as few as 4 if a class has under 5 rows.
    n_estimators : int >= 1, default=50
        The largest number of members. One that makes no error, or too many, ends the boosting.
    """

    estimator: InnerClassifier = None
    n_estimators: Count = 50
    random_state: Seed = None

    def check_together(self) -> None:
        """Refuse a classifier that cannot be boosted."""
        check_takes_weights(self.estimator)


def least_weights(weights: Floats) -> Floats:
    """A floor for each row. A weight that underflowed would take it out of all later rounds."""
    return np.where(weights > 0, np.finfo(np.float64).eps, 0.0)


@parameters
class Boosting(Reweighting):
    """Fit `estimator` again and again, each time with more weight on the rows it got wrong.

    Attributes
    ----------
    estimators_ : list
        The fitted members, which know the classes by their positions in `classes_`.
    estimator_weights_ : ndarray of shape (n_members,)
        The weight of each member's vote.
    """

    def _default_estimator(self, y: Ints) -> Any:
        raise NotImplementedError

    def _vote(self, error: float) -> float:
        """The weight of a member with this weighted error. One of 0 or less ends the loop."""
        raise NotImplementedError

    def _boost(self, vote: float) -> float:
        """The logarithm of the factor by which a member's wrong rows gain on its right ones."""
        return vote

    def _emphasis(
        self, members: Members, y: Ints, weights: Floats, rng: np.random.Generator
    ) -> Emphasis | None:
        """What rescales the row weights in each round, before the member's error is taken."""
        return None

    def _fit_weighted(self, X: Floats, y: Ints, weights: Floats) -> None:
        rng = generator(self.random_state)
        base = self._default_estimator(y) if self.estimator is None else self.estimator
        members = Members(base, X, len(self.classes_))
        emphasis, floor = self._emphasis(members, y, weights, rng), least_weights(weights)
        self.estimators_: list[Any] = []
        votes: list[float] = []
        for _ in range(self.n_estimators):
            weights = np.maximum(weights / weights.sum(), floor)
            member = members.fit(y, rng, weights)
            predicted = member.predict(X)
            if emphasis:
                weights = weights * emphasis(predicted, votes)
            wrong = predicted != y
            error = float(weights @ wrong / weights.sum())
            vote = self._vote(error)
            if vote <= 0 and votes:
                break
            self.estimators_.append(member)
            votes.append(vote if vote > 0 else 1.0)
            if vote <= 0:
                self.fallbacks_.append("the first member was no better than chance")
            if vote <= 0 or error == 0:
                break
            # Lowering the right rows, not raising the wrong ones, cannot overflow.
            weights = np.where(wrong, weights, weights * np.exp(-self._boost(vote)))
        self.estimator_weights_ = np.array(votes)

    def _tally(self, X: Floats) -> Floats:
        """Each class's votes."""
        n_classes = len(self.classes_)
        votes, row_starts = np.zeros(len(X) * n_classes), np.arange(len(X)) * n_classes
        for member, vote in zip(self.estimators_, self.estimator_weights_, strict=True):
            votes[row_starts + member.predict(X)] += vote
        return votes.reshape(len(X), n_classes)
