"""AdaBoost.M1 and SAMME, over full trees."""

import math
from typing import Any

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import ProbabilityClassifier
from imbrun.methods.boosting.loop import LEAST_ERROR, Boosting
from imbrun.methods.members import estimator_or_tree, round_scores
from imbrun.methods.parameters import Count, parameters


@parameters
class AdaBoostM1(Boosting, ProbabilityClassifier):
    """AdaBoost.M1, whose members must be right on half the weight (Freund & Schapire 1997).

    `predict_proba` gives each class's share of the weighted votes.

    Parameters
    ----------
    n_estimators : int >= 1, default=20
        The largest number of members. One that makes no error, or too many, ends the boosting.

    Notes
    -----
    If the first member is wrong on half the weight or more, it is kept as the only one, which is
    recorded in `fallbacks_`.

    References
    ----------
    .. [1] Freund & Schapire (1997). "A decision-theoretic generalization of on-line learning and an
       application to boosting". Journal of Computer and System Sciences 55(1), 119-139.

    Examples
    --------
    >>> from imbrun.methods import AdaBoostM1
    >>> X, y = [[0], [1], [2]] * 10, ["a", "b", "c"] * 10
    >>> AdaBoostM1(random_state=0).fit(X, y).predict([[1], [2]]).tolist()
    ['b', 'c']
    """

    n_estimators: Count = 20

    def _default_estimator(self, y: Ints) -> Any:
        return estimator_or_tree(None, y)

    def _vote(self, error: float) -> float:
        return _log_odds(error) / 2

    def _boost(self, vote: float) -> float:
        return 2 * vote

    def _scores(self, X: Floats) -> Floats:
        return round_scores(self._tally(X)) / self.estimator_weights_.sum()


@parameters
class SAMME(AdaBoostM1):
    """AdaBoost.M1 that asks a member only to beat chance (Zhu, Zou, Rosset & Hastie 2009).

    Notes
    -----
    This is `AdaBoost` with three differences: its default is 20 full trees instead of 50 stumps,
    `predict_proba` gives shares of the votes, and a member that makes no error gets a deciding
    vote.

    References
    ----------
    .. [1] Zhu, Zou, Rosset & Hastie (2009). "Multi-class AdaBoost". Statistics and Its Interface
       2(3), 349-360.

    Examples
    --------
    >>> from imbrun.methods import SAMME
    >>> X, y = [[0], [1], [2]] * 10, ["a", "b", "c"] * 10
    >>> SAMME(random_state=0).fit(X, y).predict([[1], [2]]).tolist()
    ['b', 'c']
    """

    def _vote(self, error: float) -> float:
        return _log_odds(error, rivals=max(1, len(self.classes_) - 1))

    def _boost(self, vote: float) -> float:
        return vote


def _log_odds(error: float, rivals: int = 1) -> float:
    error = min(max(error, LEAST_ERROR), 1 - LEAST_ERROR)
    log_odds = math.log(rivals * (1 - error) / error)
    # Rounding must not lift a member that is exactly at chance above it.
    return 0.0 if abs(log_odds) < 1e-12 else log_odds
