"""AdaBoost.NC."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.boosting.loop import Emphasis
from imbrun.methods.boosting.m1 import AdaBoostM1
from imbrun.methods.members import Members, settled
from imbrun.methods.parameters import NonNegative, parameters


@parameters
class AdaBoostNC(AdaBoostM1):
    """AdaBoost.NC, which stresses rows where the members agree (Wang, Chen & Yao 2010).

    A row's ambiguity is whether the vote so far is right on it, less the share of the members
    that are. Each round multiplies its weight by (1 − |ambiguity|) to the power `penalty`, the
    paper's λ. That formula is reconstructed. Wrong rows gain only the square root of AdaBoost.M1's
    factor, so `penalty=0` is not AdaBoost.M1.

    >>> AdaBoostNC().fit([[0], [1], [2]] * 10, list("abc") * 10).predict([[1.1]]).tolist()
    ['b']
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
                ambiguity = (settled(tally).argmax(axis=1) == y) - times_right / (len(votes) + 1)
            previous[:] = predicted
            return (1 - np.abs(ambiguity)) ** self.penalty

        return agreement
