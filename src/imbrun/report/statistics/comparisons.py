"""One method against another on the same problem, and the count of such comparisons."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from imbrun.report.cells import CellResult
from imbrun.report.labels import AxisValues
from imbrun.report.statistics.hypothesis_tests import DECIMALS, LEVEL, corrected_t_test
from imbrun.report.tables.table import Tally
from imbrun.study.record import PROBLEM, Record, is_leaky
from imbrun.words import some

#: The cells of two methods on the same problem.
Match = tuple[CellResult, CellResult]

TEST = f"the corrected resampled t-test on one data set (p < {LEVEL}, not adjusted for many tests)"
_POOLED = "the folds are pooled, and the test needs a score of each. Use fewer folds or hold-outs"


class Comparison(NamedTuple):
    """By how much the first cell is ahead, with the p-value or else the reason why it has none."""

    dataset: str
    lead: float = math.nan
    p: float = math.nan
    obstacle: str = ""

    @property
    def sign(self) -> int:
        """1 for a significant win, -1 for a significant loss, else 0."""
        return 0 if not self.p < LEVEL else 1 if self.lead > 0 else -1


class PairedTest:
    """Tests pairs of a study's cells, split by split."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._datasets = {data.name: data for data in record.datasets}

    def comparison(self, match: Match, metric: str) -> Comparison:
        """The first cell against the second."""
        first, second = match
        data = self._datasets[str(first.axes["dataset"])]
        if not all(cell.complete and metric in cell.samples for cell in match):
            return Comparison(data.name, obstacle="trials or scores are missing")
        untested = Comparison(
            data.name, round(first.score(metric)[0] - second.score(metric)[0], DECIMALS)
        )
        if is_leaky(first.axes) or is_leaky(second.axes):
            return untested._replace(obstacle="leaky cells do not share their test rows")
        # Pooled repeats all test the same rows, so their spread says nothing of other rows.
        split = self._record.split(data)
        if split.pools_folds and metric in first.by_repeat | second.by_repeat:
            return untested._replace(obstacle=_POOLED)
        if first.gaps.get(metric) != second.gaps.get(metric):
            return untested._replace(obstacle="the methods have scores on different splits")
        differences = first.samples[metric] - second.samples[metric]
        if not split.is_random:  # Each repeat has the same splits, and adds no evidence.
            folds = np.delete(np.arange(first.done), first.gaps.get(metric, [])) % data.folds
            differences = np.array([differences[folds == fold].mean() for fold in np.unique(folds)])
        if len(differences) < 2:
            return untested._replace(obstacle="one split gives no variance")
        share = split.test_share
        if math.isnan(p := corrected_t_test(differences, share / (1 - share))):
            return untested._replace(obstacle="the difference is the same on every split")
        return untested._replace(p=p)


def matches(
    first: list[CellResult], second: list[CellResult], placed: Sequence[str]
) -> dict[AxisValues, list[Match]]:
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


def by_method(results: Iterable[CellResult]) -> dict[str, list[CellResult]]:
    """The cells of each method, on the data sets that could be had."""
    cells = defaultdict(list)
    for result in results:
        if result.planned:
            cells[str(result.axes["method"])].append(result)
    return cells


def tally(comparisons: Iterable[Comparison]) -> Tally:
    """The wins, ties and losses of the first cells."""
    signs = Counter(None if comparison.obstacle else comparison.sign for comparison in comparisons)
    return Tally(signs[1], signs[0], signs[-1], signs[None])


def obstacles(comparisons: Iterable[Comparison]) -> list[str]:
    """A sentence for each reason why some of these comparisons have no test."""
    places: dict[str, dict[str, None]] = defaultdict(dict)
    for comparison in comparisons:
        if comparison.obstacle:
            places[comparison.obstacle][comparison.dataset] = None
    return [f"No test on {some(list(names))} where {why}." for why, names in places.items()]
