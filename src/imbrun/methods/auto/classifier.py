"""The classifier `auto`."""

import numpy as np
from numpy.typing import ArrayLike

from imbrun.arrays import UNLABELLED, Floats, Ints, Labels
from imbrun.methods.auto.boosting import FEWEST_ROUNDS, ShallowBooster, SlantedBooster, most_rounds
from imbrun.methods.auto.decision import Metric, best_rule
from imbrun.methods.auto.forest import Forest, column_relevance
from imbrun.methods.auto.kernels import GraphRidge, RelevanceKernel, WhitenedKernel
from imbrun.methods.auto.pool import Pool
from imbrun.methods.auto.ridge import LinearRidge
from imbrun.methods.auto.scaling import Rows, Scaling
from imbrun.methods.auto.training import Member, Training
from imbrun.methods.base import ProbabilityClassifier, class_counts
from imbrun.methods.parameters import Seed, generator, parameters

#: At most this many unlabelled rows are used.
_MOST_UNLABELLED = 20_000


@parameters
class Auto(ProbabilityClassifier):
    """A calibrated pool of trees and kernel models with nothing to tune (ours, from no paper).

    It takes missing values, outliers, one-hot categories, unlabelled rows (-1 in `y`), and any
    number of classes with as little as one labelled row. Each member also scores the training rows
    as if it had not seen them. Those scores set the members' weights, calibrate the probabilities,
    and give the decision rule.

    Parameters
    ----------
    metric : {"mcc", "f_value", "g_mean", "g_mean_ovr", "balanced_accuracy", "accuracy"}, \
default="mcc"
        What `predict` aims at. It has no effect on `predict_proba`. With two classes, the F-value
        is that of the second in `classes_`; with more, it is the mean over the classes.

    Attributes
    ----------
    scaling_ : Scaling
        What scales the rows and fills their missing values.
    members_ : dict
        The fitted members by name. The size of the data decides which there are.
    pool_ : Pool
        Its `weights` are those of the members, in their order.
    rule_ : DecisionRule
        A row goes to the class with the most `probability * per_hit + per_call`.

    Notes
    -----
    `predict` need not give the most probable class, unless `metric` is "accuracy". Put no sampler
    before it: held-out scores of made-up rows are too good, and the class shares would be wrong.

    References
    ----------
    .. [1] Wolpert (1992). "Stacked generalization". Neural Networks 5(2), 241-259.
    .. [2] Narasimhan, Ramaswamy, Saha & Agarwal (2015). "Consistent multiclass algorithms for
       complex performance measures". ICML.

    Examples
    --------
    >>> from imbrun.methods import Auto
    >>> X, y = [[0], [1], [2], [3], [4], [5], [20], [21], [22]], [0, 0, 0, -1, 0, 0, 1, -1, 1]
    >>> Auto(metric="g_mean", random_state=0).fit(X, y).predict([[2.5], [19]]).tolist()
    [0, 1]
    """

    takes_unlabelled = takes_holes = own_decision_rule = True

    metric: Metric = "mcc"
    random_state: Seed = None

    def predict(self, X: ArrayLike) -> Labels:
        """The class that serves `metric` best, for each row on its own."""
        return self.predict_from_scores(self.predict_proba(X))

    def predict_from_scores(self, scores: Floats) -> Labels:
        """What `predict` gives for rows that have these probabilities."""
        return self.classes_[self.rule_.choose(scores)]

    def _fit(self, X: Floats, y: Ints) -> None:
        if len(self.classes_) == 1:
            self.rule_ = best_rule("accuracy", np.ones((1, 1)))
            return
        training = self._training(X, y)
        self.members_ = _choose_members(training)
        held_out = np.array([member.fit(training) for member in self.members_.values()])

        # Without its only row a class is unknown, so that row's held-out scores are too bad, as
        # its fitted scores are too good.
        alone = np.flatnonzero(training.counts[training.y] == 1)
        if len(alone):
            held_out[:, alone] = self._member_scores(training.rows.take(alone))
        self.pool_ = Pool(held_out, training.y)

        probabilities = self.pool_.probabilities(held_out)
        if len(training.unlabelled.scaled):
            unlabelled = self.pool_.probabilities(self._member_scores(training.unlabelled))
            probabilities = np.vstack([probabilities, unlabelled])
        self.rule_ = best_rule(self.metric, probabilities)

    def _training(self, X: Floats, y: Ints) -> Training:
        rng = generator(self.random_state)
        self.scaling_ = Scaling(X, rng)
        is_labelled = y != UNLABELLED
        unlabelled = rng.permutation(np.flatnonzero(~is_labelled))[:_MOST_UNLABELLED]
        return Training(
            rows=self.scaling_.transform(X[is_labelled]),
            y=y[is_labelled],
            counts=class_counts(y, len(self.classes_)),
            unlabelled=self.scaling_.transform(X[unlabelled]),
            sample=self.scaling_.sample,
            is_number=self.scaling_.is_number,
            rng=rng,
        )

    def _scores(self, X: Floats) -> Floats:
        return self.pool_.probabilities(self._member_scores(self.scaling_.transform(X)))

    def _member_scores(self, rows: Rows) -> Floats:
        return np.array([member.scores(rows) for member in self.members_.values()])


def _choose_members(training: Training) -> dict[str, Member]:
    relevance = column_relevance(training)
    members: dict[str, Member] = {
        "forest": Forest(),
        "linear": LinearRidge(),
        "relevance kernel": RelevanceKernel(relevance),
        "whitened kernel": WhitenedKernel(),
    }
    if len(training.unlabelled.scaled):
        members["graph"] = GraphRidge()
    if most_rounds(training) >= FEWEST_ROUNDS:
        members["slanted booster"] = SlantedBooster(relevance)
        members["shallow booster"] = ShallowBooster()
    return members
