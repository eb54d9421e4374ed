"""Finding the table in rows that people have typed: past a title, with or without a header."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from imbrun.arrays import Ints
from imbrun.data.columns.cells import is_missing, is_number
from imbrun.data.columns.dates import looks_like_date
from imbrun.data.sheet import UNNAMED, Cells, Sheet, as_text

TARGET_NAMES = ("class", "target", "label")
SAMPLE_ROWS = 100
#: The number of a line in its file, and its trimmed cells.
Row = tuple[int, list[str]]


class Header(NamedTuple):
    """The header cells of a table, which may be empty, and the line on which its rows begin."""

    names: list[str]
    first_line: int
    has_header: bool
    notes: list[str]
    #: The header's last line or, without one, the line before the first row.
    end: int

    def sheet(self, origin: str, columns: Sequence[Cells], lines: Ints) -> Sheet:
        """The sheet, without the columns of nothing that stray separators make."""
        prefix = UNNAMED if self.has_header else ""
        kept = [j for j, cells in enumerate(columns) if self.names[j] or _has_values(cells)]
        names = [" ".join(self.names[j].split()) or f"{prefix}{j + 1}" for j in kept]
        sheet = Sheet.from_columns(origin, names, [columns[j] for j in kept], lines)
        return replace(sheet, has_header=self.has_header, width=len(columns), notes=self.notes)


def _has_values(cells: Cells) -> bool:
    return any(as_text(cells[:1])) or any(as_text(cells))


def find_header(sample: list[Row], header: bool | None) -> Header:
    """The header of a table whose first rows that are not blank are these."""
    width = usual_width(len(cells) for _, cells in sample)
    filled = [sum(map(bool, cells)) for _, cells in sample]
    usual = sorted(filled)[len(filled) // 2]
    start = next(
        at
        for at, (_, cells) in enumerate(sample)
        if filled[at] >= usual or (len(cells) == width and 2 * filled[at] > max(usual, 2))
    )
    rows = [cells for _, cells in sample]
    is_header = _is_header(rows[start], rows[start + 1 :])
    if header is not False and start and len(rows[start - 1]) == width - 1 > 1 and not is_header:
        start, is_header = start - 1, True  # R writes no header cell over its row names.
    notes = [f"the table starts at line {sample[start][0]}"] if start else []
    if not (is_header if header is None else header):
        return Header([""] * width, sample[start][0], False, notes, sample[start][0] - 1)

    names, below = rows[start], [cells for cells in rows[start + 1 :] if len(cells) == width]
    if len(names) == width - 1 and any(cells[-1] for cells in below):
        names = ["", *names]
    names = _fitted(names, width)
    if start + 2 < len(rows) and _is_second_header(rows[start + 1], rows[start + 2 :]):
        start += 1
        names = _better_names(names, _fitted(rows[start], len(names)))
        notes.append(f"lines {sample[start - 1][0]} and {sample[start][0]} are both headers")
    first_line = sample[start + 1][0] if sample[start + 1 :] else sample[start][0] + 1
    return Header(names, first_line, True, notes, sample[start][0])


def usual_width(widths: Iterable[int]) -> int:
    """The commonest number of cells in a row."""
    return max(Counter(widths).items(), key=lambda pair: pair[::-1], default=(0, 0))[0]


def _fitted(names: list[str], width: int) -> list[str]:
    """The header as wide as the rows, if only separators at the end make the difference."""
    names = names if any(names[width:]) else names[:width]
    return names + [""] * (width - len(names))


def _is_value(cell: str) -> bool:
    return is_number(cell) or looks_like_date(cell)


def _is_header(first: list[str], below: list[list[str]]) -> bool:
    """Whether the first row is unlike those below it."""
    if not below or any(cell.casefold() in TARGET_NAMES for cell in first):
        return True
    if first[:3] == ["0", "1", "2"] and first == [str(j) for j in range(len(first))]:
        return True
    same_width = [cells for cells in below if len(cells) == len(first)]
    strangers = []
    for top, cells in zip(first, zip(*same_width, strict=True), strict=False):
        if is_missing(top) or _is_value(top):
            continue
        if not (values := [cell for cell in cells if not is_missing(cell)]):
            continue
        if 2 * sum(map(_is_value, values[:30])) > len(values[:30]):
            return True
        if 2 * len(set(values)) <= len(values):
            strangers.append(top not in values)
    return 2 * sum(strangers) > len(strangers) or not same_width


def _is_second_header(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row holds names or units: words alone, none of which its column has again."""
    if any(map(_is_value, row)):
        return False
    words = [(j, cell) for j, cell in enumerate(row) if not is_missing(cell)]
    if any(cells[j : j + 1] == [cell] for j, cell in words for cells in below):
        return False
    return any(_is_value(cells[j]) for j, _ in words for cells in below[:5] if j < len(cells))


def _better_names(upper: list[str], lower: list[str]) -> list[str]:
    """Of two headers, the one that tells more columns apart by more than a number, as X1 does."""

    def merit(names: list[str]) -> tuple[int, int]:
        return len(set(names) - {""}), -sum(name[-1:].isdigit() for name in names)

    better, other = (lower, upper) if merit(lower) > merit(upper) else (upper, lower)
    return [name or fallback for name, fallback in zip(better, other, strict=False)]
