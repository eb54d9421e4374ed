"""A leaderboard: the methods on one data set in order, each tested against the best."""

import math
from collections import defaultdict

from imbrun.report.cells import CellResult
from imbrun.report.grouping import datasets_of, has_every_score
from imbrun.report.labels import AxisValues, Labels, axis_title, nested
from imbrun.report.marks import WORSE
from imbrun.report.notes.comparisons import (
    EQUAL_SPLITS,
    UNMARKED,
    bootstrap_notes,
    name_of_test,
    untested_notes,
)
from imbrun.report.notes.data import data_notes
from imbrun.report.notes.methods import method_notes, tuning_notes
from imbrun.report.notes.metrics import definitions, pooling_notes, unscored_notes
from imbrun.report.notes.protocol import labelled_row_notes, leak_notes, protocol_note
from imbrun.report.notes.trials import trouble_notes
from imbrun.report.published import Published
from imbrun.report.statistics.comparisons import Comparison, PairedTest
from imbrun.report.statistics.estimates import Interval
from imbrun.report.statistics.hypothesis_tests import DECIMALS
from imbrun.report.statistics.intervals import score_interval
from imbrun.report.tables.score_entries import incomplete_notes, mark_best_score, score_entry
from imbrun.report.tables.table import Table, TableEntry
from imbrun.study.record import PROBLEM, Record, is_leaky
from imbrun.study.views.tables import LeaderboardSpec
from imbrun.words import MOST_LISTED, some

_FLATTERED = (
    "The best of several is flattered by being chosen: on new rows, expect a worse score and a "
    "smaller lead."
)


class _Standings:
    """The cells of one data set and condition, in the order of the first metric."""

    def __init__(self, record: Record, spec: LeaderboardSpec, cells: list[CellResult]) -> None:
        self._labels = Labels(record, spec)
        self._compared = [axis for axis in spec.rows if axis not in PROBLEM]
        metrics = list(self._labels.metrics.values())
        self._metric = metrics[0]
        ranked = [cell for cell in cells if has_every_score(cell, self._metric.label)]
        self.ranked = sorted(ranked, key=self._loss)
        self.cells = self.ranked + [c for c in cells if not has_every_score(c, self._metric.label)]

        #: For each metric, an entry for each cell.
        self.scores = [[score_entry(cell, m.label) for cell in self.cells] for m in metrics]
        for metric, entries in zip(metrics, self.scores, strict=True):
            mark_best_score(entries, metric)
            for cell, entry in zip(self.cells, entries, strict=True):
                entry.spread, entry.interval = math.nan, score_interval(record, cell, metric)

        #: The test against the best of each ranked cell after it.
        self.comparisons: list[Comparison] = []
        if self.ranked and not self._metric.is_time:
            test, (best, *others) = PairedTest(record), self.ranked
            self.comparisons = [test.compare((cell, best), self._metric.label) for cell in others]

    def _loss(self, cell: CellResult) -> float:
        return round(-self._metric.sign * cell.score(self._metric.label)[0], DECIMALS)

    def row_labels(self) -> list[list[str]]:
        """The rank and the name of each cell. Equal scores share a rank."""
        ranks: dict[float, int] = {}
        rows = []
        for at, cell in enumerate(self.cells):
            rank = ranks.setdefault(self._loss(cell), at + 1) if at < len(self.ranked) else "–"
            names = [self._labels.label(axis, cell.axes.get(axis)) for axis in self._compared]
            rows.append([str(rank), *names])
        return rows

    def against_the_best(self) -> tuple[list[TableEntry], list[TableEntry]]:
        """How far each cell is behind the best, and the share of splits that it won."""
        behind, won = [TableEntry() for _ in self.cells], [TableEntry() for _ in self.cells]
        for at, comparison in enumerate(self.comparisons, start=1):
            low, high = comparison.interval
            behind[at] = TableEntry(
                -comparison.lead,
                interval=Interval(-high, -low),
                digits=self.scores[0][at].digits,
                leaky=self.scores[0][at].leaky,
                p=comparison.p,
                sign=comparison.sign,
            )
            won[at] = TableEntry(comparison.won, is_share=True)
        return behind, won

    def finding(self) -> str:
        """Which method is the best, for which no difference from it was shown, and what is open."""
        if not self.ranked:
            return f"No method has all its scores for {self._metric.title}, so none is ranked."
        sentences = [self._about_the_best()]
        untested = [
            cell
            for cell, comparison in zip(self.ranked[1:], self.comparisons, strict=False)
            if comparison.why_untested
        ]
        if 0 < len(untested) < len(self.comparisons):
            sentences.append(f"Not tested: {self._list(untested)}.")
        if unranked := self.cells[len(self.ranked) :]:
            sentences.append(f"Not ranked, as scores are missing: {self._list(unranked)}.")
        return " ".join(sentences)

    def _about_the_best(self) -> str:
        best, *others = self.ranked
        if not others:
            return f"Only {self._name(best)} is ranked, so nothing is compared."
        is_shared = self._loss(others[0]) == self._loss(best)
        verb = "shares the first rank" if is_shared else "ranks first"
        opening = f"{self._name(best)} {verb} by {self._metric.title}"
        if is_leaky(best.axes):
            return f"{opening}, but leaky scores do not estimate performance."
        if all(comparison.why_untested for comparison in self.comparisons):
            return f"{opening}, but there is no test of its lead."
        outcomes = zip(others, self.comparisons, strict=True)
        if close := [cell for cell, comparison in outcomes if comparison.shows_no_difference]:
            return f"{opening}; no difference from it was shown for {self._list(close)}."
        return f"{opening}, and every method tested against it was shown to be worse."

    def _name(self, cell: CellResult) -> str:
        """Such as `knn (n_neighbors 5)`, which stays one item in a list."""
        axes = [axis for axis in self._compared if axis in cell.axes] or ["method"]
        first, *others = (self._labels.alone(axis, cell.axes[axis]) for axis in axes)
        return f"{first} ({', '.join(others)})" if others else first

    def _list(self, cells: list[CellResult]) -> str:
        return some(map(self._name, cells))


def leaderboard_table(
    record: Record, spec: LeaderboardSpec, results: list[CellResult], _: Published
) -> Table:
    """Every metric with its interval, in a block of rows for each data set and condition."""
    labels = Labels(record, spec)
    apart = [axis for axis in spec.rows if axis in PROBLEM]
    by_problem = defaultdict(list)
    for result in results:
        by_problem[tuple(map(result.axes.get, apart))].append(result)
    blocks = {place: _Standings(record, spec, by_problem[place]) for place in nested(by_problem)}

    comparisons = [comparison for block in blocks.values() for comparison in block.comparisons]
    has_splits_won = any(not math.isnan(comparison.won) for comparison in comparisons)
    against = ["behind the best"] if comparisons else []
    if has_splits_won:
        against.append("splits won")
    rows: list[tuple[list[str], list[TableEntry]]] = []
    starts = set()
    for place, block in blocks.items():
        starts.add(len(rows))
        first, *others = block.scores
        columns = [first, *block.against_the_best()[: len(against)], *others]
        for names, *entries in zip(block.row_labels(), *columns, strict=True):
            rows.append(([*map(labels.label, apart, place), *names], entries))

    first_title, *other_titles = (metric.title for metric in labels.metrics.values())
    compared = [axis for axis in spec.rows if axis not in PROBLEM]
    # The columns name the metrics, and the title only the one that ranks.
    by_first = Labels(record, spec.model_copy(update={"metric": (spec.metric or [])[:1]}))
    title = by_first.title(spec.placed, results)
    return Table(
        spec.file_stem,
        title if spec.title else f"Leaderboard: {title}",
        list(map(axis_title, [*apart, "rank", *compared])),
        [first_title, *against, *other_titles],
        rows,
        _notes(record, labels, list(blocks.values())),
        ruled=frozenset(starts - {0}),
        summary=_summary(labels, apart, blocks),
        opens_report=True,
    )


def _summary(labels: Labels, apart: list[str], blocks: dict[AxisValues, _Standings]) -> str:
    """Each finding once, after the data sets and conditions that it holds for."""
    places_of = defaultdict(list)
    for place, block in blocks.items():
        places_of[block.finding()].append(labels.phrase(apart, place))
    findings, sentences = list(places_of.items()), []
    for finding, places in findings[:MOST_LISTED]:
        where = some(places, "; ")
        sentences.append(f"{where}: {finding}" if where else finding)
    if n_further := sum(len(places) for _, places in findings[MOST_LISTED:]):
        sentences.append(f"The table has {n_further} more rankings.")
    if any(len(block.ranked) > 1 for block in blocks.values()):
        sentences.append(_FLATTERED)
    return " ".join(sentences)


def _notes(record: Record, labels: Labels, blocks: list[_Standings]) -> list[str]:
    results = [cell for block in blocks for cell in block.cells]
    metrics, datasets = list(labels.metrics.values()), datasets_of(record, results)
    entries = [entry for block in blocks for column in block.scores for entry in column]
    return [
        protocol_note(record, results, "Scores on"),
        *_interval_notes(labels, blocks),
        *_test_notes([comparison for block in blocks for comparison in block.comparisons]),
        " ".join(definitions(metrics, datasets)),
        *unscored_notes(results, metrics),
        *pooling_notes(record, results, metrics),
        *tuning_notes(record, results),
        *leak_notes(results),
        *labelled_row_notes(results),
        *method_notes(record, results),
        *incomplete_notes(entries),
        *trouble_notes(results),
        *data_notes(datasets, []),
    ]


def _interval_notes(labels: Labels, blocks: list[_Standings]) -> list[str]:
    """What the intervals are, and why a complete score may have none."""
    of_splits: list[Interval] = []
    of_resamples: list[Interval] = []
    for block in blocks:
        for metric, entries in zip(labels.metrics.values(), block.scores, strict=True):
            for cell, entry in zip(block.cells, entries, strict=True):
                if not entry.mark and not metric.is_time:
                    (of_resamples if cell.resampled else of_splits).append(entry.interval)
    notes = []
    if any(interval.exists for interval in of_splits):
        notes.append(
            "In square brackets is a 95% interval of the mean, widened as the corrected resampled "
            "t-test is, since splits share rows."
        )
    if not all(interval.exists for interval in of_splits):
        notes.append(
            "A mean has no interval if its folds are pooled, or it has no two splits that differ. "
            "That does not make it certain."
        )
    if of_resamples:
        cells = [cell for block in blocks for cell in block.cells]
        lacks_intervals = not all(interval.exists for interval in of_resamples)
        notes += bootstrap_notes(cells, lacks_intervals=lacks_intervals)
    return notes


def _test_notes(comparisons: list[Comparison]) -> list[str]:
    notes = []
    if not all(comparison.why_untested for comparison in comparisons):
        notes.append(
            f"{WORSE} worse than the best by {name_of_test(comparisons)}. {UNMARKED} The test "
            "pairs the methods, so it can show a difference where their intervals overlap."
        )
    if len(comparisons) > 1 and any(comparison.sign for comparison in comparisons):
        notes.append(
            "The best was chosen by these same scores, so with many methods some marks are chance."
        )
    if any(not math.isnan(comparison.won) for comparison in comparisons):
        notes.append(f"Splits won are against the best. {EQUAL_SPLITS}")
    return notes + untested_notes(comparisons)
