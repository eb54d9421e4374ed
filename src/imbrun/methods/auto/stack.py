"""The members that suit the data, fitted and pooled."""

import numpy as np

from imbrun.arrays import Floats
from imbrun.methods.auto.boosting import ShallowBooster, SlantedBooster, most_rounds
from imbrun.methods.auto.forest import Forest, column_relevance
from imbrun.methods.auto.kernels import GraphRidge, RelevanceKernel, WhitenedKernel
from imbrun.methods.auto.pool import Pool
from imbrun.methods.auto.ridge import LinearRidge
from imbrun.methods.auto.scaling import Rows
from imbrun.methods.auto.training import Member, Training

#: A booster joins if the time allows it so many rounds. With fewer it adds nothing.
_SLANTED_ROUNDS, _SHALLOW_ROUNDS = 30, 100


class Stack:
    """Members, and the pool that their held-out scores give.

    Attributes
    ----------
    members : dict
        The fitted members by name.
    pool : Pool
        Its `weights` are the members', in their order.
    """

    def fit(self, training: Training) -> Floats:
        """Learn, and return the labelled rows' probabilities from their held-out scores."""
        self.members = _choose_members(training)
        held_out = np.array([member.fit(training) for member in self.members.values()])
        # A class is unknown without its only row, so that row has no useful held-out scores.
        alone = np.flatnonzero(training.counts[training.y] == 1)
        if len(alone):
            held_out[:, alone] = self._member_scores(training.rows.take(alone))
        self.pool = Pool(held_out, training.y)
        return self.pool.probabilities(held_out)

    def probabilities(self, rows: Rows) -> Floats:
        """For each row, the probability of each class."""
        return self.pool.probabilities(self._member_scores(rows))

    def _member_scores(self, rows: Rows) -> Floats:
        return np.array([member.scores(rows) for member in self.members.values()])


def _choose_members(training: Training) -> dict[str, Member]:
    relevance, n_rounds = column_relevance(training), most_rounds(training)
    members: dict[str, Member] = {
        "forest": Forest(),
        "linear": LinearRidge(),
        "relevance kernel": RelevanceKernel(relevance),
        "whitened kernel": WhitenedKernel(),
    }
    if len(training.unlabelled.scaled):
        members["graph"] = GraphRidge()
    if n_rounds >= _SLANTED_ROUNDS:
        members["slanted booster"] = SlantedBooster(relevance)
    if n_rounds >= _SHALLOW_ROUNDS:
        members["shallow booster"] = ShallowBooster()
    return members
