"""The file of printed values that a study sets beside its own."""

from collections.abc import Iterable
from pathlib import Path

from imbrun.data.columns.cells import is_missing, parse_number
from imbrun.data.readers import read_sheet
from imbrun.data.sheet import as_text
from imbrun.errors import InputError, suggest
from imbrun.study.record import STATISTICS, Printed, Value

_NAMES = ("dataset", "method", "metric", "against")


def read_published(path: Path, axes: Iterable[str]) -> list[Printed]:
    """A figure for each row that has a value. An empty cell, like an absent column, matches all."""
    sheet = read_sheet(path, header=True)
    known = {
        name.casefold(): name for name in (*axes, "metric", "against", "value", "table", "note")
    }
    columns = {}
    for name in sheet.columns:
        if name.casefold() in known:
            columns[known[name.casefold()]] = as_text(sheet.columns[name])
        elif name.casefold() not in STATISTICS:
            raise InputError(
                f"{path}: the column {name!r} is no axis of the study. {suggest(name, known)}"
            )
    if "value" not in columns:
        raise InputError(f"{path} needs a column 'value'.")

    figures: dict[str, Printed] = {}
    for at, line in enumerate(sheet.lines):
        row = {name: cells[at] for name, cells in columns.items() if cells[at]}
        if is_missing(text := row.pop("value", "")):
            continue
        if isinstance(value := _parse(text), str):
            raise InputError(f"{path}, line {line}: the value {text!r} is no number.")
        table, note = row.pop("table", None), row.pop("note", None)
        place = {axis: cell if axis in _NAMES else _parse(cell) for axis, cell in row.items()}
        figure = Printed(axes=place, value=value, table=table, note=note)
        if figures.setdefault(str((table, place)), figure).value != value:
            raise InputError(
                f"{path}, line {line}: a second value for the same cell. Add the column that "
                "tells them apart, or remove one."
            )
    return list(figures.values())


def _parse(cell: str) -> Value:
    """A number if it is one. Scores have no thousands, so a comma is a decimal mark."""
    number = parse_number(cell, "," if "," in cell else ".")
    return cell if number is None else number
