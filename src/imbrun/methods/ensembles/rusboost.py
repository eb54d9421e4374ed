"""RUSBoost."""

from typing import Any, Self

from sklearn.base import BaseEstimator

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import ShareScores
from imbrun.methods.boosting.adaboost import AdaBoost
from imbrun.methods.boosting.loop import Reweighting
from imbrun.methods.ensembles.draws import Draws
from imbrun.methods.members import as_row_counts
from imbrun.methods.parameters import Positive, Seed, generator, parameters
from imbrun.methods.samplers.amounts import Amounts, Undersampling
from imbrun.methods.trees.cart import CART


@parameters
class RUSBoost(Undersampling, Reweighting, ShareScores):
    """AdaBoost with each member fitted on a balanced random undersample (Seiffert et al. 2010).

    The model is that of imbalanced-learn's `RUSBoostClassifier`: votes are SAMME's, errors are
    measured on all rows, and a member no better than chance on them ends the boosting, which is
    recorded as a fallback. Its stumps at a `learning_rate` of 1 mostly end so within a few rounds,
    and cannot tell many classes apart. So the defaults here are full CART trees and a rate of 0.1.

    >>> model = RUSBoost(random_state=0).fit([[0], [1], [2], [3], [9]], list("aaaab"))
    >>> model.predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    learning_rate: Positive = 0.1
    replacement: bool = False

    def check_together(self) -> None:
        """Refuse two amounts, and a classifier that cannot be boosted."""
        Undersampling.check_together(self)
        Reweighting.check_together(self)

    def _fit_weighted(self, X: Floats, y: Ints, weights: Floats) -> None:
        inner = CART() if self.estimator is None else self.estimator
        amounts = self._rows_to_keep(self.classes_, y[weights > 0])
        self.booster_ = AdaBoost(
            estimator=Undersampled(estimator=inner, amounts=amounts, replacement=self.replacement),
            n_estimators=self.n_estimators,
            learning_rate=self.learning_rate,
            random_state=self.random_state,
        ).fit(X, y, weights)
        self.fallbacks_ += self.booster_.fallbacks_
        members = self.booster_.estimators_
        # The other early end is a member that makes no error.
        if len(members) < self.n_estimators and weights[members[-1].predict(X) != y].any():
            self.fallbacks_.append("a member no better than chance ended the boosting early")

    def _scores(self, X: Floats) -> Floats:
        return self.booster_.predict_proba(X)


@parameters
class Undersampled(BaseEstimator):
    """A member. The booster copies it for each round, so it fits `estimator` itself."""

    estimator: Any
    amounts: Amounts
    replacement: bool
    random_state: Seed = None

    def fit(self, X: Floats, y: Ints, sample_weight: Floats) -> Self:
        """Learn from a balanced sample of the rows that have weight."""
        draws = Draws(y, self.amounts, usable=sample_weight > 0)
        rows = draws.undersample(generator(self.random_state), self.replacement)
        self.estimator.fit(X[rows], y[rows], sample_weight=as_row_counts(sample_weight[rows]))
        return self

    def predict(self, X: Floats) -> Ints:
        """What `estimator` predicts."""
        return self.estimator.predict(X)
