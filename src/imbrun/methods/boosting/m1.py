"""AdaBoost.M1 and SAMME, over full trees."""

import math
from typing import Any

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import ShareScores
from imbrun.methods.boosting.loop import LEAST_ERROR, Boosting
from imbrun.methods.members import or_full_tree, settled
from imbrun.methods.parameters import Count, parameters


@parameters
class AdaBoostM1(Boosting, ShareScores):
    """AdaBoost.M1, whose members must be right on half the weight (Freund & Schapire 1997).

    The default `estimator` is CART that splits nodes from 10 rows, or from as few as 4 if a class
    has under 5. Scores are shares of the votes, which are in `estimator_weights_`.

    >>> AdaBoostM1().fit([[0], [1], [2]] * 10, list("abc") * 10).predict([[1.1]]).tolist()
    ['b']
    """

    n_estimators: Count = 20

    def _default_estimator(self, y: Ints) -> Any:
        return or_full_tree(None, y)

    def _vote(self, error: float) -> float:
        return _log_odds(error) / 2

    def _boost(self, vote: float) -> float:
        return 2 * vote

    def _scores(self, X: Floats) -> Floats:
        return settled(self._tally(X)) / self.estimator_weights_.sum()


@parameters
class SAMME(AdaBoostM1):
    """AdaBoost.M1 that asks a member only to beat chance (Zhu, Zou, Rosset & Hastie 2009).

    This is `AdaBoost` with 20 full trees for its 50 stumps, with shares of the votes for scores,
    and with a deciding vote for a member that makes no error.

    >>> SAMME().fit([[0], [1], [2]] * 10, list("abc") * 10).predict([[1.1]]).tolist()
    ['b']
    """

    def _vote(self, error: float) -> float:
        return _log_odds(error, rivals=max(1, len(self.classes_) - 1))

    def _boost(self, vote: float) -> float:
        return vote


def _log_odds(error: float, rivals: int = 1) -> float:
    error = min(max(error, LEAST_ERROR), 1 - LEAST_ERROR)
    # Rounding must not lift a member that is exactly at chance above it.
    return 0.0 if abs(odds := math.log(rivals * (1 - error) / error)) < 1e-12 else odds
