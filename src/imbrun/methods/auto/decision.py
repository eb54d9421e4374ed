"""From probabilities to the classes that serve a metric best.

A metric depends only on three shares of the rows for each class: those that are of it (`actual`),
those given to it (`called`), and those that are both (`hits`). Giving a row of probability p to a
class adds p to its expected hits and 1 to its calls. So the metric's slopes say which class gains
most. They depend on the rule in turn, and the Frank-Wolfe method finds where both agree (Narasimhan
et al. 2015). Expected counts vary far less than the real ones of a few minority rows.
"""

from typing import Literal, NamedTuple

import numpy as np

from imbrun.arrays import Floats, Ints

Metric = Literal["mcc", "f_value", "g_mean", "g_mean_ovr", "balanced_accuracy", "accuracy"]
_N_STEPS = 20
_TINY = 1e-12


class DecisionRule(NamedTuple):
    """For each class, what the metric gains from a hit, and from a call whether right or wrong."""

    per_hit: Floats
    per_call: Floats

    def choose(self, probabilities: Floats) -> Ints:
        """The class of most expected gain."""
        return (probabilities * self.per_hit + self.per_call).argmax(axis=1)


def best_rule(metric: Metric, probabilities: Floats) -> DecisionRule:
    """The rule with the best expected metric on rows that have these calibrated probabilities."""
    n_rows, n_classes = probabilities.shape
    actual = probabilities.mean(axis=0) + _TINY
    # The start is a rule that draws each row's class by its probabilities.
    hits, called = (probabilities**2).mean(axis=0), actual
    for step in range(_N_STEPS):
        chosen = _slopes(metric, actual, called, hits).choose(probabilities)
        new_hits = np.bincount(chosen, probabilities[np.arange(n_rows), chosen], n_classes) / n_rows
        new_called = np.bincount(chosen, minlength=n_classes) / n_rows
        share = 2 / (step + 3)
        hits, called = hits + share * (new_hits - hits), called + share * (new_called - called)
    return _slopes(metric, actual, called, hits)


def _slopes(metric: Metric, actual: Floats, called: Floats, hits: Floats) -> DecisionRule:
    """The metric's derivatives by the hits and by the calls, up to a common factor."""
    zeros, ones = np.zeros(len(hits)), np.ones(len(hits))
    hits = hits + _TINY
    if metric == "mcc":
        covariance = hits.sum() - actual @ called
        return DecisionRule(ones, covariance * called / max(1 - called @ called, _TINY) - actual)
    if metric == "f_value":
        counted = np.array([0.0, 1.0]) if len(hits) == 2 else ones
        return DecisionRule(counted / (actual + called), -counted * hits / (actual + called) ** 2)
    if metric == "g_mean":
        return DecisionRule(1 / hits, zeros)
    if metric == "g_mean_ovr":
        rejections = np.maximum(1 - actual - called + hits, _TINY)
        g_means = np.sqrt(hits * rejections / (actual * np.maximum(1 - actual, _TINY)))
        return DecisionRule(g_means / hits + g_means / rejections, -g_means / rejections)
    if metric == "balanced_accuracy":
        return DecisionRule(1 / actual, zeros)
    return DecisionRule(ones, zeros)
