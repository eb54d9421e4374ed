"""AdaBoost."""

import math

from scipy.special import softmax

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import ProbabilityClassifier
from imbrun.methods.boosting.loop import Boosting
from imbrun.methods.parameters import Positive, parameters
from imbrun.methods.trees.cart import CART


@parameters
class AdaBoost(Boosting, ProbabilityClassifier):
    """AdaBoost in its multi-class form SAMME (Zhu, Zou, Rosset & Hastie 2009), over stumps.

    Parameters
    ----------
    estimator : classifier or None, default=None
        The classifier that is boosted. It must take `sample_weight`. None means a stump,
        `CART(max_depth=1)`.
    learning_rate : float > 0, default=1.0
        The factor by which each member's vote is multiplied.

    Notes
    -----
    Parameters, defaults and probabilities are those of scikit-learn's `AdaBoostClassifier`. That
    raises an error if the first member is no better than chance; this keeps the member and records
    it in `fallbacks_`.

    References
    ----------
    .. [1] Zhu, Zou, Rosset & Hastie (2009). "Multi-class AdaBoost". Statistics and Its Interface
       2(3), 349-360.

    Examples
    --------
    >>> from imbrun.methods import AdaBoost
    >>> model = AdaBoost().fit([[0], [1], [2], [3], [4], [5]], [0, 0, 1, 1, 0, 0])
    >>> model.predict([[0.2], [2.5], [4.8]]).tolist()
    [0, 1, 0]
    """

    learning_rate: Positive = 1.0

    def _default_estimator(self, y: Ints) -> CART:
        return CART(max_depth=1)

    def _vote(self, error: float) -> float:
        rivals = len(self.classes_) - 1
        if error == 0:
            return 1.0
        if error >= rivals / (rivals + 1):
            return 0.0
        return self.learning_rate * math.log(rivals * (1 - error) / error)

    def _scores(self, X: Floats) -> Floats:
        rivals = len(self.classes_) - 1
        shares = self._tally(X) / self.estimator_weights_.sum()
        return softmax(shares * (rivals + 1) / rivals**2, axis=1)
