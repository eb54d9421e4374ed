"""One method against another on the same problem, and the count of such comparisons."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from imbrun.protocol.splits import Split
from imbrun.report.cells import CellResult
from imbrun.report.labels import AxisValues
from imbrun.report.statistics.estimates import Estimate, Interval, bootstrap_estimate
from imbrun.report.statistics.hypothesis_tests import DECIMALS, LEVEL
from imbrun.report.statistics.intervals import by_split, is_pooled, over_splits
from imbrun.report.tables.table import Tally
from imbrun.study.record import PROBLEM, Record, is_leaky

#: The cells of two methods on the same problem.
CellPair = tuple[CellResult, CellResult]

_POOLED = "the folds are pooled, and the test needs a score of each. Use fewer folds or hold-outs"


class Comparison(NamedTuple):
    """The outcome of testing one cell against another."""

    dataset: str
    #: By how much the first cell's mean is better than the second's.
    lead: float = math.nan
    p: float = math.nan
    #: Why there is no p-value, if there is none.
    why_untested: str = ""
    #: The share of several splits on which the first is better. Equal scores count as half.
    won: float = math.nan
    #: The lead with its standard error, and whether that is from resamples of a single split.
    estimate: Estimate | None = None
    by_bootstrap: bool = False

    @property
    def sign(self) -> int:
        """1 for a significant win, -1 for a significant loss, else 0."""
        if self.p < LEVEL:
            return 1 if self.lead > 0 else -1
        return 0

    @property
    def shows_no_difference(self) -> bool:
        """Whether there is a test, and it is not significant."""
        return self.p >= LEVEL

    @property
    def interval(self) -> Interval:
        """That of the lead. It leaves out 0 exactly if the test is significant."""
        return self.estimate.interval if self.estimate else Interval()


class PairedTest:
    """Tests pairs of a study's cells: split by split or, with a single one, by its resamples."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._signs = {metric.label: metric.sign for metric in record.metrics}
        self._datasets = {data.name: data for data in record.datasets}

    def compare(self, pair: CellPair, metric: str) -> Comparison:
        """The first cell against the second."""
        first, second = pair
        data = self._datasets[str(first.axes["dataset"])]
        if not all(cell.complete and metric in cell.samples for cell in pair):
            return Comparison(data.name, why_untested="trials or scores are missing")
        difference = first.score(metric)[0] - second.score(metric)[0]
        untested = Comparison(data.name, round(self._signs[metric] * difference, DECIMALS))
        if is_leaky(first.axes) or is_leaky(second.axes):
            return untested._replace(why_untested="leaky cells do not share their test rows")
        if all(metric in cell.resampled for cell in pair):
            return self._by_bootstrap(untested, pair, metric)
        return self._by_splits(untested, pair, metric, self._record.split(data))

    def _by_splits(
        self, untested: Comparison, pair: CellPair, metric: str, split: Split
    ) -> Comparison:
        first, second = pair
        if any(is_pooled(split, cell, metric) for cell in pair):
            return untested._replace(why_untested=_POOLED)
        if first.gaps.get(metric) != second.gaps.get(metric):
            return untested._replace(why_untested="the methods have scores on different splits")
        differences = by_split(split, first, metric) - by_split(split, second, metric)
        if len(differences) < 2:
            return untested._replace(why_untested="one split gives no variance")
        leads = (self._signs[metric] * differences).round(DECIMALS)
        won = (1 + float(np.sign(leads).sum()) / len(leads)) / 2
        return _tested(untested._replace(won=won), over_splits(split, leads), "split")

    def _by_bootstrap(self, untested: Comparison, pair: CellPair, metric: str) -> Comparison:
        first, second = pair
        if first.fewest_tested < 2:
            return untested._replace(why_untested="a class has a single test row or group")
        leads = self._signs[metric] * (first.resampled[metric] - second.resampled[metric])
        estimate = bootstrap_estimate(untested.lead, leads, first.fewest_tested)
        return _tested(untested._replace(by_bootstrap=True), estimate, "resample")


def _tested(comparison: Comparison, lead: Estimate, sample: str) -> Comparison:
    p = lead.p
    if math.isnan(p):
        return comparison._replace(why_untested=f"the difference is the same on every {sample}")
    return comparison._replace(p=p, estimate=lead)


def paired_cells(
    first: list[CellResult], second: list[CellResult], placed: Sequence[str]
) -> dict[AxisValues, list[CellPair]]:
    """The cells to compare at each place. A method with one setting meets each of the other's."""
    varies = [
        {axis for axis in placed if len({cell.axes.get(axis) for cell in side}) > 1}
        for side in (first, second)
    ]
    common = [*PROBLEM, *(varies[0] & varies[1])]
    partners = defaultdict(list)
    for cell in second:
        partners[tuple(map(cell.axes.get, common))].append(cell)
    places = defaultdict(list)
    for cell in first:
        for other in partners[tuple(map(cell.axes.get, common))]:
            place = tuple((other if axis in varies[1] else cell).axes.get(axis) for axis in placed)
            places[place].append((cell, other))
    return places


def tally(comparisons: Sequence[Comparison]) -> Tally:
    """How often the first cells are shown to be better or worse, and how often neither."""
    signs = Counter(
        None if comparison.why_untested else comparison.sign for comparison in comparisons
    )
    return Tally(signs[1], signs[0], signs[-1], signs[None], share_won(comparisons))


def share_won(comparisons: Iterable[Comparison]) -> float:
    """The mean share of splits won in those that are tested on several splits, or else NaN."""
    shares = [c.won for c in comparisons if not c.why_untested and not math.isnan(c.won)]
    return fmean(shares) if shares else math.nan
