"""What the averaging ensembles share. They differ only in the rows that each member gets."""

from typing import Any

import numpy as np
from sklearn.utils import Tags

from imbrun.arrays import Floats, Ints
from imbrun.methods.abilities import abilities
from imbrun.methods.base import ProbabilityClassifier
from imbrun.methods.boosting.adaboost import AdaBoost
from imbrun.methods.ensembles.draws import Draws
from imbrun.methods.members import Members
from imbrun.methods.parameters import Count, InnerClassifier, Seed, generator, parameters
from imbrun.methods.samplers.amounts import Undersampling
from imbrun.methods.trees.cart import CART
from imbrun.methods.trees.tree import Tree


@parameters
class BalancedEnsemble(Undersampling, ProbabilityClassifier):
    """The mean of members fitted on balanced samples. A subclass writes `_add_members`.

    Parameters
    ----------
    estimator : classifier or None, default=None
        The classifier that each member is a copy of. None means `AdaBoost` with trees of depth
        n_classes - 1. The ensemble takes missing values, and more than two classes, if it does.
    n_estimators : int >= 1, default=10
        The number of members.

    Attributes
    ----------
    estimator_ : classifier
        The unfitted classifier that the members are copies of.
    estimators_ : list
        The fitted members, which know the classes by their positions in `classes_`.
    """

    estimator: InnerClassifier = None
    n_estimators: Count = 10
    random_state: Seed = None

    def _default_estimator(self) -> Any:
        if len(self.classes_) <= 2:
            return AdaBoost()
        # A tree may need a level for each class that it parts from the rest.
        return AdaBoost(estimator=CART(max_depth=len(self.classes_) - 1))

    def _add_members(self, X: Floats, y: Ints, draws: Draws, rng: np.random.Generator) -> None:
        """Call `_add_member` on each of `n_estimators` samples."""
        raise NotImplementedError

    def _fit(self, X: Floats, y: Ints) -> None:
        self.estimator_ = self._default_estimator() if self.estimator is None else self.estimator
        self.estimators_: list[Any] = []
        if len(self.classes_) > 1:
            draws = Draws(y, self._rows_to_keep(self.classes_, y))
            self._add_members(X, y, draws, generator(self.random_state))
        recorded = (
            text for member in self.estimators_ for text in getattr(member, "fallbacks_", ())
        )
        self.fallbacks_ += dict.fromkeys(recorded)

    def _add_member(self, X: Floats, y: Ints, rng: np.random.Generator) -> Any:
        # A sample is often a small part of the rows, so ranking each costs less than ranking all.
        member = Members(self.estimator_, X, len(self.classes_)).fit(y, rng)
        self.estimators_.append(member)
        return member

    def _shares(self, member: Any, X: Floats) -> Floats:
        """A member's probabilities or, if it has none, its vote."""
        if isinstance(member, Tree):
            return member.shares(X)
        if hasattr(member, "predict_proba"):
            shares = np.zeros((len(X), len(self.classes_)))
            # A `sampling_strategy` can keep a class from the members.
            shares[:, getattr(member, "classes_", slice(None))] = member.predict_proba(X)
            return shares
        return np.eye(len(self.classes_))[member.predict(X)]

    def _scores(self, X: Floats) -> Floats:
        total = np.zeros((len(X), len(self.classes_)))
        for member in self.estimators_:
            total += self._shares(member, X)
        return total / len(self.estimators_)

    def _allows_nan(self) -> bool:
        return self.estimator is not None and abilities(self.estimator).missing_values

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if self.estimator is not None:
            tags.classifier_tags.multi_class = abilities(self.estimator).multi_class
        return tags
