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
CellPair = tuple[CellResult, CellResult]

T_TEST = (
    f"the corrected resampled t-test on one data set (p < {LEVEL}, not adjusted for many tests)"
)
_POOLED = "the folds are pooled, and the test needs a score of each. Use fewer folds or hold-outs"


class Comparison(NamedTuple):
    """The outcome of testing one cell against another."""

    dataset: str
    #: The mean of the first cell minus that of the second.
    lead: float = math.nan
    p: float = math.nan
    #: Why there is no p-value, if there is none.
    why_untested: str = ""

    @property
    def sign(self) -> int:
        """1 for a significant win, -1 for a significant loss, else 0."""
        if self.p < LEVEL:
            return 1 if self.lead > 0 else -1
        return 0


class PairedTest:
    """Tests pairs of a study's cells, split by split."""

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
        # Pooled repeats all test the same rows, so their spread says nothing of other rows.
        split = self._record.split(data)
        if split.pools_folds and metric in first.by_repeat | second.by_repeat:
            return untested._replace(why_untested=_POOLED)
        if first.gaps.get(metric) != second.gaps.get(metric):
            return untested._replace(why_untested="the methods have scores on different splits")
        differences = first.samples[metric] - second.samples[metric]
        if not split.is_random:  # Each repeat has the same splits, and adds no evidence.
            folds = np.delete(np.arange(first.done), first.gaps.get(metric, [])) % data.folds
            differences = np.array([differences[folds == fold].mean() for fold in np.unique(folds)])
        if len(differences) < 2:
            return untested._replace(why_untested="one split gives no variance")
        share = split.test_share
        p = corrected_t_test(differences, share / (1 - share))
        if math.isnan(p):
            return untested._replace(why_untested="the difference is the same on every split")
        return untested._replace(p=p)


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


def tally(comparisons: Iterable[Comparison]) -> Tally:
    """The wins, ties and losses of the first cells."""
    signs = Counter(
        None if comparison.why_untested else comparison.sign for comparison in comparisons
    )
    return Tally(signs[1], signs[0], signs[-1], signs[None])


def untested_notes(comparisons: Iterable[Comparison]) -> list[str]:
    """A sentence for each reason why some of these comparisons have no test."""
    datasets: dict[str, dict[str, None]] = defaultdict(dict)
    for comparison in comparisons:
        if comparison.why_untested:
            datasets[comparison.why_untested][comparison.dataset] = None
    return [f"No test on {some(list(names))} where {why}." for why, names in datasets.items()]
