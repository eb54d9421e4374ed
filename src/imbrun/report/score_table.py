"""A table of scores."""

import math
from collections import defaultdict

from imbrun.report.cells import CellResult
from imbrun.report.labels import Labels, Place, axis_title, nested
from imbrun.report.notes import INCOMPLETE, score_notes
from imbrun.report.published import Published
from imbrun.report.table import DIGITS, Entry, Table
from imbrun.study.config import TableSpec
from imbrun.study.record import PROBLEM, Record, Value, is_leaky, selects


def score_table(
    record: Record, spec: TableSpec, results: list[CellResult], published: Published
) -> Table:
    """Mean ± standard deviation of the cells that `spec` selects, the best in bold."""
    results = [result for result in results if selects(spec.where, result.axes)]
    labels = Labels(record, spec)
    rivals: dict[Place, list[Entry]] = defaultdict(list)
    entries, figures = [], []
    for result in results:
        for metric in labels.metrics:
            axes = result.axes | {"metric": metric}
            entry = Entry(*result.score(metric), mark=_mark(result, metric), leaky=is_leaky(axes))
            entries.append((axes, entry))
            if figure := published.beside(axes, spec.name):
                entry.printed = figure.value
                figures.append(figure)
            if not entry.mark:
                rivals[tuple(map(axes.get, (*PROBLEM, "metric")))].append(entry)
    for group in rivals.values():
        top = max(round(entry.value, DIGITS) for entry in group)
        for entry in group:
            entry.best = len(group) > 1 and round(entry.value, DIGITS) == top
    title = labels.title([*spec.rows, *spec.columns], results)
    notes = score_notes(record, list(labels.metrics.values()), results, figures)
    return arrange(spec, labels, title, entries, notes)


def arrange(
    spec: TableSpec,
    labels: Labels,
    title: str,
    entries: list[tuple[dict[str, Value], Entry]],
    notes: list[str],
) -> Table:
    """Entries in the rows and columns that their axes give them."""
    grid: dict[Place, dict[Place, Entry]] = defaultdict(dict)
    columns: dict[Place, None] = {}
    for axes, entry in entries:
        column = tuple(map(axes.get, spec.columns))
        grid[tuple(map(axes.get, spec.rows))][column], columns[column] = entry, None
    rows = [
        (
            list(map(labels.label, spec.rows, row)),
            [grid[row].get(c, Entry()) for c in nested(columns)],
        )
        for row in nested(grid)
    ]
    headers = [labels.phrase(spec.columns, column) or "–" for column in nested(columns)]
    return Table(spec.file_stem, title, list(map(axis_title, spec.rows)), headers, rows, notes)


def _mark(result: CellResult, metric: str) -> str:
    if not result.planned:
        return "no data"
    if not math.isnan(result.score(metric)[0]):
        return "" if result.complete else INCOMPLETE
    if result.failed:
        return "failed"
    return "n/a" if result.done or result.not_applicable else "not run"
