"""Finding the table in rows that people have typed: past a title, with or without a header."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from imbrun.data.arrow import is_empty
from imbrun.data.cells import is_hole, is_number
from imbrun.data.sheet import UNNAMED, Block, Row, Sheet
from imbrun.errors import InputError

TARGET_NAMES = ("class", "target", "label")
SAMPLE_ROWS = 200


def find_table(
    origin: str,
    rows: Iterator[Row],
    header: bool | None,
    body: Callable[[int, int], Iterable[Block]],
) -> Sheet:
    """The sheet that starts at the first row which is more than a title.

    Only the first `rows` are looked at. `body` reads the table from a line on, given its width.
    """
    sample = list(islice((row for row in rows if any(map(str.strip, row[1]))), SAMPLE_ROWS))
    if not sample:
        raise InputError(f"{origin} is empty.")
    width = usual_width([cells for _, cells in sample])[0]
    filled = [sum(map(bool, map(str.strip, cells))) for _, cells in sample]
    usual = sorted(filled)[len(filled) // 2]
    start = next(
        at
        for at, (_, cells) in enumerate(sample)
        if filled[at] >= usual or (len(cells) == width and 2 * filled[at] > max(usual, 2))
    )
    above = sample[start - 1] if start else (0, [])
    if (
        header is not False
        and len(above[1]) == width - 1 > 1
        and not _is_header(list(sample[start][1]), [cells for _, cells in sample[start + 1 :]])
    ):
        start -= 1  # R writes no header cell over its row names.
        sample[start] = above[0], ["", *above[1]]
    first = [cell.strip() for cell in sample[start][1]]
    if header is None:
        header = _is_header(first, [cells for _, cells in sample[start + 1 :]])
    if header:
        names = [" ".join(cell.split()) or f"{UNNAMED}{j}" for j, cell in enumerate(first, 1)]
    else:
        names = [str(j) for j in range(1, width + 1)]
    below = sample[start + header :] or list(islice(rows, 1))
    sheet = Sheet.from_blocks(origin, names, body(below[0][0], len(names)) if below else [])
    # Separators at the end of every line make columns of nothing.
    columns = {
        name: cells
        for (name, cells), top in zip(sheet.columns.items(), first, strict=False)
        if top or not is_empty(cells).all()
    }
    notes = [f"the table starts at line {sample[start][0]}"] if start else []
    return replace(sheet, columns=columns, has_header=header, notes=notes)


def usual_width(rows: list[Sequence[str]]) -> tuple[int, int]:
    """The commonest number of cells in a row, and how many rows have it."""
    return max(Counter(map(len, rows)).items(), key=lambda pair: pair[::-1], default=(0, 0))


def _is_header(first: list[str], below: list[Sequence[str]]) -> bool:
    """Whether the first row is unlike those below it."""
    if not below or any(cell.casefold() in TARGET_NAMES for cell in first):
        return True
    if first[:3] == ["0", "1", "2"] and first == [str(j) for j in range(len(first))]:
        return True
    same_width = [cells for cells in below if len(cells) == len(first)]
    strangers = []
    for top, cells in zip(first, zip(*same_width, strict=True), strict=False):
        if is_hole(top) or is_number(top):
            continue
        if not (values := [cell.strip() for cell in cells if not is_hole(cell)]):
            continue
        if 2 * sum(map(is_number, values)) > len(values):
            return True
        if 2 * len(set(values)) <= len(values):
            strangers.append(top not in values)
    return 2 * sum(strangers) > len(strangers) or not same_width
