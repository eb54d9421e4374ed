"""The boosting loop. A booster is this loop and a rule for each member's vote."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import WeightedRows, seeded_copy
from imbrun.methods.parameters import (
    Count,
    InnerClassifier,
    ParameterError,
    Seed,
    check_parameters,
    draw_seed,
    generator,
    parameters,
)
from imbrun.methods.trees.cart import CART

# A weight that underflowed to zero would take its row out of all later rounds.
_LEAST_WEIGHT = np.finfo(np.float64).eps


@parameters
class Boosting(WeightedRows):
    """Fit `estimator` again and again, each time with more weight on the rows it got wrong."""

    estimator: InnerClassifier = None
    n_estimators: Count = 50
    random_state: Seed = None

    def check_together(self) -> None:
        """Refuse a classifier that cannot be boosted."""
        if self.estimator is not None and not has_fit_parameter(self.estimator, "sample_weight"):
            name = type(self.estimator).__name__
            raise ParameterError(f"The 'estimator' {name} takes no row weights to boost.")

    def _default_estimator(self) -> Any:
        raise NotImplementedError

    def _vote(self, error: float) -> float:
        """The weight of a member with this weighted error. One of 0 or less ends the loop."""
        raise NotImplementedError

    def _fit_weighted(self, X: Floats, y: Ints, weights: Floats) -> None:
        fit_member = self._learner(X, y, generator(self.random_state))
        floor = np.where(weights > 0, _LEAST_WEIGHT, 0.0)
        self.estimators_: list[Any] = []
        votes: list[float] = []
        for _ in range(self.n_estimators):
            weights = np.maximum(weights / weights.sum(), floor)
            member = fit_member(weights)
            wrong = member.predict(X) != y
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
            weights = np.where(wrong, weights, weights * np.exp(-vote))
        self.estimator_weights_ = np.array(votes)

    def _learner(self, X: Floats, y: Ints, rng: np.random.Generator) -> Callable[[Floats], Any]:
        """A function from row weights to a fitted member."""
        base = self._default_estimator() if self.estimator is None else self.estimator
        if isinstance(base, CART) and base.class_weight is None:
            check_parameters(base)
            plant = base.planter(X, y, len(self.classes_))
            return lambda weights: plant(weights, draw_seed(rng))
        return lambda weights: seeded_copy(base, rng).fit(X, y, sample_weight=weights)

    def _scores(self, X: Floats) -> Floats:
        """Each class's share of the votes."""
        n_classes = len(self.classes_)
        votes, first_cell = np.zeros(len(X) * n_classes), np.arange(len(X)) * n_classes
        for member, vote in zip(self.estimators_, self.estimator_weights_, strict=True):
            votes[first_cell + member.predict(X)] += vote
        return votes.reshape(len(X), n_classes) / self.estimator_weights_.sum()
