"""The points of ROC, precision–recall and reliability curves."""

from typing import NamedTuple

import numpy as np

from imbrun.arrays import Floats, Ints

#: A long curve keeps its first and last point in each of so many strips, which no eye can part.
_STRIPS = 500


class Curve(NamedTuple):
    """Points in the order of `x`, which never falls."""

    x: Floats
    y: Floats


def roc_curve(hits: Floats, n_rows: Floats) -> Curve:
    """False and true positive rates, for one of `Predictions.rankings`."""
    found, called = _above_each_threshold(hits, n_rows)
    false_alarms = called - found
    return Curve(np.append(0, false_alarms / false_alarms[-1]), np.append(0, found / found[-1]))


def precision_recall_curve(hits: Floats, n_rows: Floats) -> Curve:
    """Recall and precision. It is drawn in steps: a precision holds back to the recall before."""
    found, called = _above_each_threshold(hits, n_rows)
    return Curve(np.append(0, found / found[-1]), np.append(1, found / called))


def _above_each_threshold(hits: Floats, n_rows: Floats) -> tuple[Floats, Floats]:
    """The rows of the class, and all rows. A rank that no row has is no threshold."""
    is_taken = n_rows > 0
    return hits[is_taken].cumsum(), n_rows[is_taken].cumsum()


def reliability_curve(is_of_class: Floats, probabilities: Floats, n_bins: int) -> Curve:
    """The mean probability and the class's share, in bins between the probabilities' quantiles."""
    edges = np.percentile(probabilities, np.linspace(0, 1, n_bins + 1) * 100)
    bins = np.searchsorted(edges[1:-1], probabilities)
    sizes = np.bincount(bins)
    filled = sizes > 0
    promised, found = np.bincount(bins, probabilities), np.bincount(bins, is_of_class)
    return Curve(promised[filled] / sizes[filled], found[filled] / sizes[filled])


def mean_curve(curves: list[Curve], *, in_steps: bool) -> Curve:
    """At each x the mean of the curves' heights, so that its area is the mean of their areas."""
    if len(curves) == 1:
        return thinned(curves[0])
    xs = np.unique(np.concatenate([curve.x[_kept(curve.x)] for curve in curves]))
    xs = xs[_kept(xs)]
    if in_steps:
        heights = sum(curve.y[np.searchsorted(curve.x, xs)] for curve in curves)
        return Curve(xs, np.asarray(heights) / len(curves))
    heights = sum(_foot_and_top(curve, xs) for curve in curves)
    return Curve(xs.repeat(2), np.ravel(heights) / len(curves))


def _foot_and_top(curve: Curve, xs: Floats) -> Floats:
    """Two heights for each x. They differ where the curve rises straight up."""
    ends = np.column_stack(
        [np.searchsorted(curve.x, xs), np.searchsorted(curve.x, xs, side="right") - 1]
    )
    between = np.interp(xs, curve.x, curve.y)
    return np.where(curve.x[ends] == xs[:, None], curve.y[ends], between[:, None])


def thinned(curve: Curve) -> Curve:
    """Some of a curve's own points, and all of them if it is short."""
    kept = _kept(curve.x)
    return Curve(curve.x[kept], curve.y[kept])


def _kept(xs: Floats) -> Ints:
    if len(xs) <= 2 * _STRIPS:
        return np.arange(len(xs))
    lasts = np.flatnonzero(np.diff((xs * _STRIPS).astype(int)))
    return np.unique([0, *lasts, *lasts + 1, len(xs) - 1])
