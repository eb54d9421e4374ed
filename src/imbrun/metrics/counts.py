"""The metrics that follow from a stack of confusion matrices.

With two classes, class 1 is the positive one. With more, a metric of one class is averaged over
the classes that have test rows. A ratio of 0 to 0 is 0, but test rows of only one class define no
metric.
"""

import numpy as np

from imbrun.arrays import Floats, Ints


class Counts:
    """Each class against the rest. Every attribute has a row a matrix and a column a class."""

    def __init__(self, confusions: Ints) -> None:
        matrices = confusions.astype(np.float64)
        self.hits = matrices.diagonal(axis1=1, axis2=2)
        self.actual, self.called = matrices.sum(axis=2), matrices.sum(axis=1)
        self.total = self.actual.sum(axis=1, keepdims=True)
        self.present = self.actual > 0
        self.defined = self.present.sum(axis=1) >= 2
        self.sensitivity = _ratio(self.hits, self.actual)
        others = self.total - self.actual
        self.specificity = _ratio(others - (self.called - self.hits), others)

    def mean(self, values: Floats) -> Floats:
        """The mean over the classes that have test rows."""
        return _ratio((values * self.present).sum(axis=1), self.present.sum(axis=1))

    def positive(self, values: Floats) -> Floats:
        """The positive class's value or, with more than two classes, the mean."""
        return values[:, 1] if values.shape[1] == 2 else self.mean(values)


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.divide(above, below, out=np.zeros(above.shape), where=below > 0)


def f_value(counts: Counts, beta: float = 1) -> Floats:
    """The harmonic mean of precision and sensitivity, with the weights 1 and β²."""
    weighted = beta**2 * counts.actual + counts.called
    return counts.positive(_ratio((1 + beta**2) * counts.hits, weighted))


def g_mean(counts: Counts) -> Floats:
    """The geometric mean of the recalls."""
    n_present = np.maximum(counts.present.sum(axis=1, keepdims=True), 1)
    return (counts.sensitivity ** (1 / n_present)).prod(axis=1, where=counts.present)


def g_mean_ovr(counts: Counts) -> Floats:
    """The mean of each class's G-mean against the rest."""
    return counts.mean(np.sqrt(counts.sensitivity * counts.specificity))


def mcc(counts: Counts) -> Floats:
    """The correlation of the true and the predicted classes."""
    total, actual, called = counts.total[:, 0], counts.actual, counts.called
    covariance = counts.hits.sum(axis=1) * total - (actual * called).sum(axis=1)
    spread = (total**2 - (actual**2).sum(axis=1)) * (total**2 - (called**2).sum(axis=1))
    return _ratio(covariance, np.sqrt(spread))


def precision(counts: Counts) -> Floats:
    """TP / (TP + FP)."""
    return counts.positive(_ratio(counts.hits, counts.called))


def accuracy(counts: Counts) -> Floats:
    """The share of right predictions."""
    return _ratio(counts.hits, counts.total).sum(axis=1)


def kappa(counts: Counts) -> Floats:
    """Cohen's: how far the accuracy lies from that of chance towards 1."""
    total = counts.total[:, 0]
    by_chance = (counts.actual * counts.called).sum(axis=1)
    return _ratio(counts.hits.sum(axis=1) * total - by_chance, total**2 - by_chance)


def cost(counts: Counts, false_negative: float, false_positive: float) -> Floats:
    """The mean cost of a row. Only two classes have these kinds of mistake."""
    misses = counts.actual - counts.hits
    if misses.shape[1] > 2:
        return np.full(len(misses), np.nan)
    return _ratio(misses @ np.array([false_positive, false_negative]), counts.total[:, 0])
