"""The classifier `auto`."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from imbrun.arrays import UNLABELLED, Floats, Ints, Labels
from imbrun.methods.auto.decision import Metric, best_rule
from imbrun.methods.auto.scaling import Rows, Scaling
from imbrun.methods.auto.stack import Stack
from imbrun.methods.auto.training import Training
from imbrun.methods.base import ProbabilityClassifier
from imbrun.methods.parameters import Seed, generator, parameters

#: At most this many unlabelled rows are used.
_MOST_UNLABELLED = 20_000
#: With so many unlabelled rows for each labelled one, it also learns from its own guesses.
_SELF_TRAINING_RATIO = 2
_GUESSED_SHARE = 0.9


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
    stacks_ : list of Stack
        The members and their weights. If most rows are unlabelled, a second stack has also learnt
        from the first one's guesses.
    stack_weights_ : ndarray of shape (n_stacks,)
        The part of each stack in the probabilities.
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
        rng = generator(self.random_state)
        is_labelled = y != UNLABELLED
        unlabelled = rng.permutation(np.flatnonzero(~is_labelled))[:_MOST_UNLABELLED]
        self.scaling_ = Scaling(X, rng)
        rows = self.scaling_.transform(X[np.append(np.flatnonzero(is_labelled), unlabelled)])
        y = np.append(y[is_labelled], y[unlabelled])
        n_labelled = len(y) - len(unlabelled)

        self.stacks_: list[Stack] = []
        self.stack_weights_ = np.ones(1)
        probabilities = self._add_stack(rows, y, rng)
        if len(unlabelled) >= _SELF_TRAINING_RATIO * n_labelled:
            guessed = np.append(y[:n_labelled], _surest_classes(probabilities[n_labelled:]))
            # Where the classes overlap, learning from guesses only makes a model too sure.
            trust = min(2 * _expected_skill(probabilities) ** 2, 0.5)
            self.stack_weights_ = np.array([1 - trust, trust])
            both = [probabilities, self._add_stack(rows, guessed, rng)]
            probabilities = np.average(both, axis=0, weights=self.stack_weights_)
        self.rule_ = best_rule(self.metric, probabilities)

    def _add_stack(self, rows: Rows, y: Ints, rng: np.random.Generator) -> Floats:
        """Fit a stack, and return each row's probabilities as if its label were unknown."""
        stack, training = Stack(), Training(rows, y, self.scaling_, rng)
        probabilities = np.empty((len(y), len(self.classes_)))
        probabilities[y != UNLABELLED] = stack.fit(training)
        if len(training.unlabelled.scaled):
            probabilities[y == UNLABELLED] = stack.probabilities(training.unlabelled)
        self.stacks_.append(stack)
        return probabilities

    def _scores(self, X: Floats) -> Floats:
        rows = self.scaling_.transform(X)
        each = [stack.probabilities(rows) for stack in self.stacks_]
        return np.average(each, axis=0, weights=self.stack_weights_)


def _expected_skill(probabilities: Floats) -> float:
    """The share of the class shares' Brier score that calibrated probabilities should remove."""
    shares = probabilities.mean(axis=0)
    return float(probabilities.var(axis=0).sum() / (1 - shares @ shares))


def _surest_classes(probabilities: Floats) -> Ints:
    """A class for the rows that most surely have it, but for fewer than it is expected to have."""
    chosen = best_rule("mcc", probabilities).choose(probabilities)
    guesses = np.full(len(chosen), UNLABELLED)
    for label, chances in enumerate(probabilities.T):
        own = np.flatnonzero(chosen == label)
        n_guessed = int(_GUESSED_SHARE * min(len(own), chances.sum()))
        guesses[own[np.argsort(-chances[own], kind="stable")[:n_guessed]]] = label
    return guesses
