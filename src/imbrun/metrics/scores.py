"""The metrics, each computed from a stack of confusion matrices.

With two classes, class 1 is the positive one. With more, a metric of one class is averaged over
the classes that have test rows. A ratio of 0 to 0 is 0, but test rows of only one class define no
metric.
"""

from collections.abc import Callable
from typing import NamedTuple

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


def _f_value(c: Counts, beta: float = 1) -> Floats:
    return c.positive(_ratio((1 + beta**2) * c.hits, beta**2 * c.actual + c.called))


def _g_mean(c: Counts) -> Floats:
    roots = c.sensitivity ** (1 / np.maximum(c.present.sum(axis=1, keepdims=True), 1))
    return roots.prod(axis=1, where=c.present)


def _mcc(c: Counts) -> Floats:
    total = c.total[:, 0]
    covariance = c.hits.sum(axis=1) * total - (c.actual * c.called).sum(axis=1)
    spread = (total**2 - (c.actual**2).sum(axis=1)) * (total**2 - (c.called**2).sum(axis=1))
    return _ratio(covariance, np.sqrt(spread))


class Metric(NamedTuple):
    """A metric. One without a formula is a ranking area or a time, which each trial stores."""

    title: str
    two_classes: str
    more_classes: str
    formula: Callable[..., Floats] | None = None
    #: The stored times of a trial that it adds up.
    times: tuple[str, ...] = ()

    @property
    def is_time(self) -> bool:
        """Whether it is a time, of which the lowest is best and no second run gives the same."""
        return bool(self.times)


SAME, _MEAN = "the same", "mean over classes"
METRICS = {
    "f_value": Metric("F-value", "harmonic mean of precision and sensitivity", _MEAN, _f_value),
    "g_mean": Metric(
        "G-mean", "√(sensitivity × specificity)", "geometric mean of the recalls", _g_mean
    ),
    "mcc": Metric("MCC", "Matthews correlation coefficient", "Gorodkin's form", _mcc),
    "precision": Metric(
        "Precision", "TP / (TP + FP)", _MEAN, lambda c: c.positive(_ratio(c.hits, c.called))
    ),
    "sensitivity": Metric(
        "Sensitivity", "TP / (TP + FN)", _MEAN, lambda c: c.positive(c.sensitivity)
    ),
    "specificity": Metric(
        "Specificity", "TN / (TN + FP)", _MEAN, lambda c: c.positive(c.specificity)
    ),
    "accuracy": Metric(
        "Accuracy",
        "share of right predictions",
        SAME,
        lambda c: _ratio(c.hits, c.total).sum(axis=1),
    ),
    "balanced_accuracy": Metric(
        "Balanced accuracy", "mean of the recalls", SAME, lambda c: c.mean(c.sensitivity)
    ),
    "g_mean_ovr": Metric(
        "G-mean OvR",
        "√(sensitivity × specificity)",
        "mean of each class's two-class G-mean against the rest",
        lambda c: c.mean(np.sqrt(c.sensitivity * c.specificity)),
    ),
    "roc_auc": Metric("ROC area", "area under the ROC curve", _MEAN),
    "pr_auc": Metric("PR area", "average precision", _MEAN),
    "seconds": Metric(
        "Seconds to scale, impute, sample, tune and fit",
        "the whole method's time on one thread; a stage that trials share counts in full for each",
        SAME,
        times=("prepare_seconds", "fit_seconds"),
    ),
    "fit_seconds": Metric(
        "Seconds to tune and fit the classifier",
        "the time on one thread, without that to scale, impute and sample the classifier's rows",
        SAME,
        times=("fit_seconds",),
    ),
    "predict_seconds": Metric(
        "Seconds for the classifier to predict",
        "the time on one thread for all test rows, without that to scale and impute them",
        SAME,
        times=("predict_seconds",),
    ),
}


def score(name: str, confusions: Ints | Counts, **settings: float) -> Floats:
    """The metric of each matrix, NaN where it is not defined. Metrics can share their `Counts`.

    >>> score("g_mean", np.array([[[9, 0], [1, 0]], [[8, 1], [0, 1]]])).round(3).tolist()
    [0.0, 0.943]
    """
    formula = METRICS[name].formula
    if formula is None:
        raise ValueError(f"{name} does not follow from confusion counts")
    counts = confusions if isinstance(confusions, Counts) else Counts(confusions)
    return np.where(counts.defined, formula(counts, **settings), np.nan)
