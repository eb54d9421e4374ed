"""RUSBoost."""

from typing import Any, Self

from sklearn.base import BaseEstimator

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import ProbabilityClassifier
from imbrun.methods.boosting.adaboost import AdaBoost
from imbrun.methods.boosting.loop import Reweighting
from imbrun.methods.ensembles.draws import Draws
from imbrun.methods.members import as_row_counts
from imbrun.methods.parameters import Positive, Seed, generator, parameters
from imbrun.methods.samplers.amounts import Amounts, Undersampling
from imbrun.methods.trees.cart import CART


@parameters
class RUSBoost(Undersampling, Reweighting, ProbabilityClassifier):
    """AdaBoost with each member fitted on a balanced random undersample (Seiffert et al. 2010).

    Parameters
    ----------
    estimator : classifier or None, default=None
        The classifier that is boosted. It must take `sample_weight`. None means an unpruned `CART`.
    learning_rate : float > 0, default=0.1
        The factor by which each member's vote is multiplied.
    replacement : bool, default=False
        Whether the larger classes are sampled with replacement.

    Attributes
    ----------
    booster_ : AdaBoost
        The fitted booster, which holds the members and their votes.

    Notes
    -----
    The model is that of imbalanced-learn's `RUSBoostClassifier`: votes are SAMME's, and errors are
    measured on all rows. A member that is no better than chance ends the boosting, which is
    recorded in `fallbacks_`.

    The defaults differ. That library's stumps, at a learning rate of 1, mostly end so within a few
    rounds, and cannot tell many classes apart.

    References
    ----------
    .. [1] Seiffert, Khoshgoftaar, Van Hulse & Napolitano (2010). "RUSBoost: a hybrid approach to
       alleviating class imbalance". IEEE Transactions on Systems, Man, and Cybernetics, Part A
       40(1), 185-197.

    Examples
    --------
    >>> from imbrun.methods import RUSBoost
    >>> X, y = [[0], [1], [2], [3], [9]], ["a", "a", "a", "a", "b"]
    >>> RUSBoost(random_state=0).fit(X, y).predict([[1], [8]]).tolist()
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
