"""AdaBoost.NC."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.boosting.loop import Emphasis
from imbrun.methods.boosting.m1 import AdaBoostM1
from imbrun.methods.members import Members, round_scores
from imbrun.methods.parameters import NonNegative, parameters


@parameters
class AdaBoostNC(AdaBoostM1):
    """AdaBoost.NC, which stresses rows where the members agree (Wang, Chen & Yao 2010).

    A row's ambiguity is 1 if the vote so far is right on it, or else 0, minus the share of the
    members that are right on it. Each round multiplies the row's weight by (1 − |ambiguity|) to the
    power `penalty`.

    Parameters
    ----------
    penalty : float >= 0, default=2.0
        The paper's λ. The higher it is, the less weight goes to rows on which members disagree.

    Notes
    -----
    The formula of the ambiguity is reconstructed. Misclassified rows gain only the square root of
    AdaBoost.M1's factor, so `penalty=0` is not AdaBoost.M1.

    References
    ----------
    .. [1] Wang, Chen & Yao (2010). "Negative correlation learning for classification ensembles".
       International Joint Conference on Neural Networks, 2893-2900.

    Examples
    --------
    >>> from imbrun.methods import AdaBoostNC
    >>> X, y = [[0], [1], [2]] * 10, ["a", "b", "c"] * 10
    >>> AdaBoostNC(random_state=0).fit(X, y).predict([[1], [2]]).tolist()
    ['b', 'c']
    """

    reconstructed = True

    penalty: NonNegative = 2.0

    def _boost(self, vote: float) -> float:
        return vote

    def _emphasis(
        self, members: Members, y: Ints, weights: Floats, rng: np.random.Generator
    ) -> Emphasis:
        rows, tally = np.arange(len(y)), np.zeros((len(y), len(self.classes_)))
        times_right, previous = np.zeros(len(y)), np.zeros_like(y)

        def agreement(predicted: Ints, votes: list[float]) -> Floats:
            times_right[:] += predicted == y
            ambiguity = np.zeros(len(y))
            if votes:
                tally[rows, previous] += votes[-1]
                ambiguity = (round_scores(tally).argmax(axis=1) == y) - times_right / (
                    len(votes) + 1
                )
            previous[:] = predicted
            return (1 - np.abs(ambiguity)) ** self.penalty

        return agreement
