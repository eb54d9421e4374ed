"""A table of scores."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from imbrun.report.cells import CellResult
from imbrun.report.labels import AxisValues, Labels, axis_title, nested
from imbrun.report.notes import INCOMPLETE, protocol_note, score_notes
from imbrun.report.published import Published
from imbrun.report.statistics.comparisons import TEST, Comparison, PairedTest, obstacles
from imbrun.report.statistics.reference import Reference, problem, unpaired
from imbrun.report.tables.table import BETTER, WORSE, Table, TableValue, embolden
from imbrun.study.record import PROBLEM, Record, Value, is_leaky
from imbrun.study.views.tables import ScoresSpec, TableSpec

_MOST_DIGITS = 5


def score_table(
    record: Record, spec: ScoresSpec, results: list[CellResult], published: Published
) -> Table:
    """Mean ± standard deviation, the best in bold, and marks against the reference."""
    labels, paired_test = Labels(record, spec), PairedTest(record)
    reference = Reference(record, spec, results)
    rivals: dict[tuple[AxisValues, str], list[TableValue]] = defaultdict(list)
    entries, figures, comparisons = [], [], []
    for result in results:
        partners = reference.partners(result)
        for label, metric in labels.metrics.items():
            axes = result.axes | {"metric": label}
            entry = TableValue(
                *result.score(label), mark=_mark(result, label), leaky=is_leaky(axes)
            )
            entries.append((axes, entry))
            if figure := published.beside(axes, spec.name):
                entry.printed = figure.value
                figures.append(figure)
            if not math.isnan(entry.value):
                rivals[problem(result), label].append(entry)
            if spec.reference and not (entry.mark or metric.is_time or reference.has(result)):
                comparisons.append(comparison := _against(paired_test, result, partners, label))
                entry.p, entry.sign = comparison.p, comparison.sign
    for (_, label), group in rivals.items():
        if is_time := labels.metrics[label].is_time:
            _fit_digits(group)
        if complete := [entry for entry in group if not entry.mark]:
            embolden(complete, lowest=is_time)
    tests = obstacles(comparisons)
    if not all(comparison.obstacle for comparison in comparisons):
        tests.insert(
            0, f"{BETTER} better and {WORSE} worse than {reference.description} by {TEST}."
        )
        if any(metric.is_time for metric in labels.metrics.values()):
            tests.append("Times are not tested.")
    title = labels.title(spec.placed, results)
    metrics = list(labels.metrics.values())
    notes = [
        _legend(record, spec, results, [entry for _, entry in entries]),
        *score_notes(record, metrics, results, figures, tests),
    ]
    return arrange(spec, labels, title, entries, notes)


def _legend(
    record: Record, spec: ScoresSpec, results: list[CellResult], entries: list[TableValue]
) -> str:
    """What the figures are, and among which of them the bold one is the best."""
    scored = [entry for entry in entries if not math.isnan(entry.value)]
    single = scored and all(math.isnan(entry.spread) for entry in scored)
    legend = protocol_note(
        record, results, "Scores on" if single else "Mean ± standard deviation over"
    )
    if not any(entry.best for entry in entries):
        return legend
    best = "lowest" if all(metric.is_time for metric in spec.metric or []) else "best"
    apart = [axis_title(a) for a in PROBLEM if len({r.axes.get(a) for r in results}) > 1]
    among = f" for each {' and '.join(apart)}" if apart else ""
    return f"{legend} The {best}{among} is bold."


def _against(
    paired_test: PairedTest, cell: CellResult, partners: list[CellResult], metric: str
) -> Comparison:
    if len(partners) == 1:
        return paired_test.comparison((cell, partners[0]), metric)
    return unpaired(cell, partners)


def _fit_digits(times: list[TableValue]) -> None:
    """Give the shortest time two digits that count, and its rivals as many decimals."""
    shortest = max(min(entry.value for entry in times), 10**-_MOST_DIGITS)
    for entry in times:
        entry.digits = min(max(1 - math.floor(math.log10(shortest)), 0), _MOST_DIGITS)


def arrange(
    spec: TableSpec,
    labels: Labels,
    title: str,
    entries: Sequence[tuple[Mapping[str, Value | None], TableValue]],
    notes: list[str],
) -> Table:
    """Entries in the rows and columns that their axes give them."""
    grid: dict[AxisValues, dict[AxisValues, TableValue]] = defaultdict(dict)
    columns: dict[AxisValues, None] = {}
    for axes, entry in entries:
        column = tuple(map(axes.get, spec.columns))
        grid[tuple(map(axes.get, spec.rows))][column], columns[column] = entry, None
    across = nested(columns)
    rows = [
        (
            list(map(labels.label, spec.rows, row)),
            [grid[row].get(c) or TableValue() for c in across],
        )
        for row in nested(grid)
    ]
    headers = [labels.phrase(spec.columns, column) or "–" for column in across]
    return Table(spec.file_stem, title, list(map(axis_title, spec.rows)), headers, rows, notes)


def _mark(result: CellResult, metric: str) -> str:
    if not result.planned:
        return "no data"
    if not math.isnan(result.score(metric)[0]):
        return "" if result.complete else INCOMPLETE
    if result.failed:
        return "failed"
    return "n/a" if result.done or result.not_applicable else "not run"
