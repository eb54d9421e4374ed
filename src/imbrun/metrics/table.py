"""The table of metrics. An entry here can be named in a config, tabulated and tuned for."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from imbrun.arrays import Floats
from imbrun.metrics import counts, scores
from imbrun.metrics.counts import Counts
from imbrun.metrics.predictions import Predictions

SAME, MEAN = "the same", "mean over classes"
SIGNED, NOT_NEGATIVE = (-1, 1), (0, np.inf)


@dataclass(frozen=True)
class Metric:
    """A metric's name for readers, and what it is for two classes and for more."""

    title: str
    two_classes: str
    more_classes: str
    _: KW_ONLY
    lower_is_better: bool = False
    #: The least and the most that it can be.
    bounds: tuple[float, float] = (0, 1)

    @property
    def sign(self) -> int:
        """1 if more is better, and else -1."""
        return -1 if self.lower_is_better else 1

    def of_rows(self, predictions: Predictions, **settings: float) -> Floats:
        """Its value on some test rows, or on each of their resamples; NaN where undefined."""
        raise NotImplementedError

    def of_folds(self, folds: Sequence[Predictions], **settings: float) -> float:
        """One value for several test sets, as tuning needs it; NaN if they define none."""
        raise NotImplementedError


@dataclass(frozen=True)
class CountMetric(Metric):
    """One that follows from the confusion counts, and so from any trial that is already stored."""

    formula: Callable[..., Floats]

    def of_counts(self, stack: Counts, **settings: float) -> Floats:
        """The value of each confusion matrix, or NaN where it is not defined.

        >>> stack = Counts(np.array([[[9, 0], [1, 0]], [[8, 1], [0, 1]]]))
        >>> METRICS["g_mean"].of_counts(stack).round(3).tolist()
        [0.0, 0.943]
        """
        return np.where(stack.defined, self.formula(stack, **settings), np.nan)

    def of_rows(self, predictions: Predictions, **settings: float) -> Floats:
        confusions = predictions.confusion()
        stack = Counts(confusions.reshape(-1, *confusions.shape[-2:]))
        return self.of_counts(stack, **settings).reshape(confusions.shape[:-2])

    def of_folds(self, folds: Sequence[Predictions], **settings: float) -> float:
        pooled = np.array([sum(fold.confusion() for fold in folds)])
        return float(self.of_counts(Counts(pooled), **settings)[0])


@dataclass(frozen=True)
class RowMetric(Metric):
    """One that needs the test rows themselves, and so their stored predictions."""

    formula: Callable[..., Floats]
    _: KW_ONLY
    #: Whether it may depend on the predicted classes, and so on the threshold.
    reads_predicted: bool = False
    #: If not, what `threshold: tune` makes as high as it can, given the counts at each threshold.
    of_threshold: Callable[..., Floats] = counts.mcc

    def of_rows(self, predictions: Predictions, **settings: float) -> Floats:
        return self.formula(predictions, **settings)

    def of_folds(self, folds: Sequence[Predictions], **settings: float) -> float:
        values = np.array([self.formula(fold, **settings) for fold in folds])
        defined = values[~np.isnan(values)]
        return float(defined.mean()) if len(defined) else np.nan


@dataclass(frozen=True)
class TimeMetric(Metric):
    """The sum of some of the times that a trial stores."""

    parts: tuple[str, ...]
    _: KW_ONLY
    lower_is_better: bool = True
    bounds: tuple[float, float] = NOT_NEGATIVE


METRICS: dict[str, Metric] = {
    "f_value": CountMetric(
        "F-value", "harmonic mean of precision and sensitivity", MEAN, counts.f_value
    ),
    "g_mean": CountMetric(
        "G-mean", "√(sensitivity × specificity)", "geometric mean of the recalls", counts.g_mean
    ),
    "mcc": CountMetric(
        "MCC", "Matthews correlation coefficient", "Gorodkin's form", counts.mcc, bounds=SIGNED
    ),
    "precision": CountMetric("Precision", "TP / (TP + FP)", MEAN, counts.precision),
    "sensitivity": CountMetric(
        "Sensitivity", "TP / (TP + FN)", MEAN, lambda c: c.positive(c.sensitivity)
    ),
    "specificity": CountMetric(
        "Specificity", "TN / (TN + FP)", MEAN, lambda c: c.positive(c.specificity)
    ),
    "accuracy": CountMetric("Accuracy", "share of right predictions", SAME, counts.accuracy),
    "balanced_accuracy": CountMetric(
        "Balanced accuracy", "mean of the recalls", SAME, lambda c: c.mean(c.sensitivity)
    ),
    "g_mean_ovr": CountMetric(
        "G-mean OvR",
        "√(sensitivity × specificity)",
        "mean of each class's two-class G-mean against the rest",
        counts.g_mean_ovr,
    ),
    "kappa": CountMetric(
        "Kappa", "Cohen's agreement beyond chance", SAME, counts.kappa, bounds=SIGNED
    ),
    "cost": CountMetric(
        "Cost",
        "the cost of the false negatives and false positives, divided by all rows",
        "not defined",
        counts.cost,
        lower_is_better=True,
        bounds=NOT_NEGATIVE,
    ),
    "roc_auc": RowMetric("ROC AUC", "area under the ROC curve", MEAN, scores.roc_auc),
    "pr_auc": RowMetric(
        "Average precision",
        "mean of the precision at each positive row",
        MEAN,
        scores.average_precision,
    ),
    "sensitivity_at": RowMetric(
        "Sensitivity at a specificity",
        "the highest on the test rows' ROC curve that keeps that specificity",
        MEAN,
        scores.sensitivity_at,
        of_threshold=scores.sensitivity_if_specific,
    ),
    "brier": RowMetric(
        "Brier score",
        "mean squared error of the positive class's probability",
        "summed over the classes",
        scores.brier,
        lower_is_better=True,
        bounds=(0, 2),
    ),
    "log_loss": RowMetric(
        "Log loss",
        "mean of -ln of the true class's probability",
        SAME,
        scores.log_loss,
        lower_is_better=True,
        bounds=NOT_NEGATIVE,
    ),
    "seconds": TimeMetric(
        "Seconds to scale, impute, sample, tune and fit",
        "the whole method's time on one thread; a stage that trials share counts in full for each",
        SAME,
        parts=("prepare_seconds", "fit_seconds"),
    ),
    "fit_seconds": TimeMetric(
        "Seconds to tune and fit the classifier",
        "the time on one thread, without that to scale, impute and sample the classifier's rows",
        SAME,
        parts=("fit_seconds",),
    ),
    "predict_seconds": TimeMetric(
        "Seconds for the classifier to predict",
        "the time on one thread for all test rows, without that to scale and impute them",
        SAME,
        parts=("predict_seconds",),
    ),
}
