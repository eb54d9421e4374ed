"""How far a score, or a difference of scores, may be from the truth. These work on plain arrays.

SciPy is imported by the function that needs it, since it takes long to load.
"""

import math
from typing import NamedTuple

import numpy as np

from imbrun.arrays import Floats
from imbrun.report.statistics.hypothesis_tests import DECIMALS, LEVEL


class Interval(NamedTuple):
    """The ends of a 95% confidence interval, or NaN if there is none."""

    low: float = math.nan
    high: float = math.nan

    @property
    def exists(self) -> bool:
        """Whether it has ends."""
        return not math.isnan(self.low)


class Estimate(NamedTuple):
    """A value with its standard error. Its interval leaves out 0 exactly if `p` is significant."""

    value: float
    #: It is 0 if the samples are all the same, which says nothing of how others would vary.
    error: float
    degrees_of_freedom: int

    @property
    def p(self) -> float:
        """The two-sided p-value against 0. Without an error it is NaN, unless the value is 0."""
        from scipy.special import stdtr

        if not self.error:
            return math.nan if self.value else 1.0
        return float(2 * stdtr(self.degrees_of_freedom, -abs(self.value) / self.error))

    @property
    def interval(self) -> Interval:
        """Student's interval."""
        from scipy.special import stdtrit

        if not self.error:
            return Interval()
        margin = float(stdtrit(self.degrees_of_freedom, 1 - LEVEL / 2)) * self.error
        return Interval(self.value - margin, self.value + margin)


def corrected_mean(values: Floats, test_to_train: float) -> Estimate:
    """The mean over two or more splits, with Nadeau and Bengio's standard error.

    Splits share rows, so the variance of the mean is (1/n + test/train) s², and not s²/n. On paired
    differences, `p` is that of the corrected resampled t-test.
    """
    n, values = len(values), values.round(DECIMALS)
    if (values == values[0]).all():
        return Estimate(float(values[0]), 0, n - 1)
    mean = float(values.sum()) / n
    deviations = values - mean
    error = math.sqrt((1 / n + test_to_train) * (deviations @ deviations) / (n - 1))
    return Estimate(mean, error, n - 1)


def bootstrap_estimate(value: float, resampled: Floats, n_rarest: int) -> Estimate:
    """A value with the standard error of its resamples. On differences, it is the paired bootstrap.

    A score is only as sure as its rarest class, which has `n_rarest` test rows or groups. Taking
    that for the size of the sample keeps false alarms near 5% where counting the resamples on
    either side of 0 gives twice as many.
    """
    varied = _varied(resampled)
    error = float(varied.std(ddof=1)) * _widening(n_rarest) if len(varied) else 0
    return Estimate(round(value, DECIMALS), error, n_rarest - 1)


def bootstrap_interval(resampled: Floats, n_rarest: int) -> Interval:
    """The percentile interval, expanded for a small sample as Student's t expands the normal one.

    Unlike Student's, it is as skewed as a score near its bound is.

    >>> [round(end) for end in bootstrap_interval(np.arange(1001.0), n_rarest=10_000)]
    [25, 975]
    >>> [round(end) for end in bootstrap_interval(np.arange(1001.0), n_rarest=10)]
    [9, 991]
    """
    from scipy.special import ndtr, stdtrit

    varied = _varied(resampled)
    if n_rarest < 2 or not len(varied):
        return Interval()
    tail = ndtr(_widening(n_rarest) * stdtrit(n_rarest - 1, LEVEL / 2))
    low, high = np.quantile(varied, [tail, 1 - tail]).tolist()
    return Interval(low, high) if low < high else Interval()


def _varied(resampled: Floats) -> Floats:
    """The values that are defined, or none if they are all the same."""
    defined = resampled[~np.isnan(resampled)].round(DECIMALS)
    return defined if (defined != defined[:1]).any() else defined[:0]


def _widening(n: int) -> float:
    """Resamples of n rows vary less than fresh samples do, by this factor."""
    return math.sqrt(n / (n - 1))
