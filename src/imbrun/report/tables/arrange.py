"""Entries that know their axes, arranged as the rows and columns of a table."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from imbrun.report.labels import AxisValues, Labels, axis_title, nested
from imbrun.report.tables.table import Table, TableEntry
from imbrun.study.record import Value
from imbrun.study.views.tables import TableSpec

#: An entry with its value on each axis.
PlacedEntry = tuple[Mapping[str, Value | None], TableEntry]


def arrange(
    spec: TableSpec,
    labels: Labels,
    title: str,
    entries: Sequence[PlacedEntry],
    notes: list[str],
) -> Table:
    """A table with each entry at its place on `spec.rows` and `spec.columns`."""
    grid: dict[AxisValues, dict[AxisValues, TableEntry]] = defaultdict(dict)
    columns: dict[AxisValues, None] = {}
    for axes, entry in entries:
        column = tuple(map(axes.get, spec.columns))
        grid[tuple(map(axes.get, spec.rows))][column], columns[column] = entry, None
    across = nested(columns)
    rows = [
        (
            list(map(labels.label, spec.rows, row)),
            [grid[row].get(c) or TableEntry() for c in across],
        )
        for row in nested(grid)
    ]
    headers = [labels.phrase(spec.columns, column) or "–" for column in across]
    return Table(spec.file_stem, title, list(map(axis_title, spec.rows)), headers, rows, notes)
