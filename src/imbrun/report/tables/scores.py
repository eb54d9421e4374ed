"""A table of scores."""

import math
from collections import defaultdict
from itertools import product

from imbrun.report.cells import CellResult
from imbrun.report.grouping import datasets_of
from imbrun.report.labels import AxisValues, Labels, axis_title
from imbrun.report.marks import BETTER, WORSE
from imbrun.report.notes.comparisons import (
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
from imbrun.report.statistics.comparisons import Comparison, PairedTest, share_won
from imbrun.report.statistics.intervals import score_interval
from imbrun.report.statistics.reference import Reference, problem, unpaired
from imbrun.report.tables.arrange import PlacedEntry, arrange
from imbrun.report.tables.means import MeanEntries
from imbrun.report.tables.score_entries import incomplete_notes, mark_best_score, score_entry
from imbrun.report.tables.table import Table, TableEntry
from imbrun.study.record import LEAK, PROBLEM, Printed, Record
from imbrun.study.views.selection import selector
from imbrun.study.views.specs import BAND
from imbrun.study.views.tables import ScoresSpec
from imbrun.words import some


def score_table(
    record: Record, spec: ScoresSpec, results: list[CellResult], published: Published
) -> Table:
    """Scores with their spread, the best in bold, marks against the reference, and any means."""
    labels = Labels(record, spec)
    cells = _CellEntries(record, spec, results if spec.shows_data_sets else [], published)
    means = MeanEntries(record, spec, results, published)
    entries = _printed_only(record, spec, published) + cells.entries + means.entries
    metrics, datasets = list(labels.metrics.values()), datasets_of(record, results)
    notes = [
        _legend(record, spec, results, [entry for _, entry in entries]),
        *means.notes(),
        *cells.interval_notes(),
        " ".join(definitions(metrics, datasets)),
        *unscored_notes(results, metrics),
        *pooling_notes(record, results, metrics),
        *cells.test_notes(),
        *tuning_notes(record, results),
        *leak_notes(results),
        *labelled_row_notes(results),
        *method_notes(record, results),
        *incomplete_notes([entry for _, entry in entries]),
        *trouble_notes(results),
        *data_notes(datasets, cells.printed_values),
    ]
    table = arrange(spec, labels, labels.title(spec.placed, results), entries, notes)
    if spec.mean_row and spec.rows[0] in ("dataset", BAND):
        first_labels = [names[0] for names, _ in table.rows]
        table.ruled = frozenset([first_labels.index(first_labels[-1])])
    return table


def _printed_only(record: Record, spec: ScoresSpec, published: Published) -> list[PlacedEntry]:
    """The published values of the paper's methods that the study does not run."""
    cells = record.against_paper.not_run if record.against_paper and spec.shows_data_sets else []
    entries: list[PlacedEntry] = []
    for cell, metric in product(filter(selector(spec.where, cells), cells), spec.metric or []):
        axes = cell | {"metric": metric.label}
        if printed := published.beside(axes, spec.name):
            entries.append((axes, TableEntry(mark="not run", printed=printed.value)))
    return entries


class _CellEntries:
    """An entry for each cell and metric, tested against the reference."""

    def __init__(
        self, record: Record, spec: ScoresSpec, results: list[CellResult], published: Published
    ) -> None:
        self._record, self._spec, self._results = record, spec, results
        self._labels, self._reference = Labels(record, spec), Reference(record, spec, results)
        self._paired_test = PairedTest(record)
        self.entries: list[PlacedEntry] = []
        self.printed_values: list[Printed] = []
        #: The axes that tell apart what is compared, and the comparisons at each place on them.
        self._compared = [axis for axis in spec.placed if axis not in (*PROBLEM, BAND)]
        self._comparisons: dict[AxisValues, list[Comparison]] = defaultdict(list)
        self._lacks_intervals = False

        rivals: dict[tuple[AxisValues, str], list[TableEntry]] = defaultdict(list)
        for result in results:
            partners = self._reference.partners(result)
            for label in self._labels.metrics:
                axes, entry = result.axes | {"metric": label}, self._entry(result, partners, label)
                if printed := published.beside(axes, spec.name):
                    entry.printed = printed.value
                    self.printed_values.append(printed)
                self.entries.append((axes, entry))
                rivals[problem(result), label].append(entry)
        for (_, label), group in rivals.items():
            mark_best_score(group, self._labels.metrics[label])

    def _entry(self, cell: CellResult, partners: list[CellResult], label: str) -> TableEntry:
        entry, metric = score_entry(cell, label), self._labels.metrics[label]
        if entry.mark or metric.is_time:
            return entry
        if label in cell.resampled:
            entry.spread, entry.interval = math.nan, score_interval(self._record, cell, metric)
            self._lacks_intervals |= not entry.interval.exists
        if self._spec.reference and not self._reference.has(cell):
            if len(partners) == 1:
                comparison = self._paired_test.compare((cell, partners[0]), label)
            else:
                comparison = unpaired(cell, partners)
            entry.p, entry.sign, entry.won = comparison.p, comparison.sign, comparison.won
            place = tuple(map((cell.axes | {"metric": label}).get, self._compared))
            self._comparisons[place].append(comparison)
        return entry

    def interval_notes(self) -> list[str]:
        """What the intervals of a single split are."""
        if all(metric.is_time for metric in self._labels.metrics.values()):
            return []
        return bootstrap_notes(self._results, lacks_intervals=self._lacks_intervals)

    def test_notes(self) -> list[str]:
        """What the marks against the reference mean, and where there is no test."""
        comparisons = [comparison for own in self._comparisons.values() for comparison in own]
        if all(comparison.why_untested for comparison in comparisons):
            return untested_notes(comparisons)
        notes = [
            f"{BETTER} better and {WORSE} worse than {self._reference.description} by "
            f"{name_of_test(comparisons)}.",
            *self._unmarked_notes(),
            *untested_notes(comparisons),
        ]
        if any(metric.is_time for metric in self._labels.metrics.values()):
            notes.append("Times are not tested.")
        return notes

    def _unmarked_notes(self) -> list[str]:
        """What it means that a tested score has no mark, with the splits that it won."""
        unmarked = {
            place: [comparison for comparison in own if comparison.shows_no_difference]
            for place, own in self._comparisons.items()
        }
        if not any(unmarked.values()):
            return []
        won = {place: share_won(own) for place, own in unmarked.items()}
        shares = [
            f"{self._labels.phrase(self._compared, place)} ({share:.0%})"
            for place, share in won.items()
            if not math.isnan(share)
        ]
        note = UNMARKED
        if shares:
            note += f" Share of splits won there, with equal scores as half: {some(shares, '; ')}."
        return [note]


def _legend(
    record: Record, spec: ScoresSpec, results: list[CellResult], entries: list[TableEntry]
) -> str:
    """What the numbers are, and among which of them the bold one is the best."""
    scored = [entry for entry in entries if not math.isnan(entry.value)]
    if not spec.shows_data_sets:
        opening = "A data set's score is the mean over"
    elif scored and all(math.isnan(entry.spread) for entry in scored):
        opening = "Scores on"
    else:
        opening = "Mean ± standard deviation over"
    legend = protocol_note(record, results, opening)
    if not any(entry.best for entry in entries):
        return legend
    best = "lowest" if all(metric.sign < 0 for metric in spec.metric or []) else "best"
    problem_axes = PROBLEM if spec.shows_data_sets else (BAND, *PROBLEM[1:])
    varying = [axis for axis in problem_axes if len({r.axes.get(axis) for r in results}) > 1]
    words = (axis_title(a) if a in ("dataset", BAND, LEAK) else "condition" for a in varying)
    apart = list(dict.fromkeys(words))
    if len(apart) > 2:
        apart = [", ".join(apart[:-1]), apart[-1]]
    among = f" for each {' and '.join(apart)}" if apart else ""
    return f"{legend} The {best}{among} is bold."
