"""The body of a text table, cut into cells by Arrow for as long as its lines are regular."""

from collections.abc import Callable, Iterator
from contextlib import closing

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from imbrun.data import arrow, limits
from imbrun.data.sheet import Block, Row, gather

#: A line's number and its text.
Line = tuple[int, str]

_BLOCK_CHARACTERS = 2**21
# Each block costs some time for each column, so those of a wide table are larger.
_BLOCK_CHARACTERS_A_COLUMN = 2**12
_SPACES = " \t\v\f\x1c\x1d\x1e\x1f"


def numbered_lines(text: str, start: int = 0, line: int = 1) -> Iterator[Line]:
    """The lines from the character `start` on, with their line breaks."""
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        yield line, text[start:end]
        start, line = end, line + 1


def cut_blocks(
    origin: str,
    text: str,
    line: int,
    width: int,
    separator: str,
    *,
    is_plain: Callable[[str], bool],
    split: Callable[[Iterator[Line]], Iterator[Row]],
) -> Iterator[Block]:
    """The rows from `line` on.

    `split` defines the format, and finds the line of a fault. Arrow is far faster, and is
    used up to the first block that is not plain CSV with one whole row on each line.
    """
    start = 0
    for _ in range(line - 1):
        start = text.find("\n", start) + 1 or len(text)
    may_be_too_large = len(text) > limits.CELLS  # Counting takes time, and a cell a character.
    limits.check_table(origin, text.count("\n", start) if may_be_too_large else 1, width)
    size, bounds = max(_BLOCK_CHARACTERS, _BLOCK_CHARACTERS_A_COLUMN * width), [start]
    while bounds[-1] < len(text):
        bounds.append(text.find("\n", bounds[-1] + size) + 1 or len(text))

    def cut(end_at: int) -> list[arrow.Texts] | None:
        piece = text[bounds[end_at - 1] : bounds[end_at]]
        return _cut(piece, width, separator) if is_plain(piece) else None

    with closing(arrow.on_all_cores(cut, range(1, len(bounds)))) as pieces:
        for end, columns in zip(bounds[1:], pieces, strict=True):
            if columns is None:
                break
            yield _without_blank_rows(line, columns)
            start, line = end, line + len(columns[0])
    yield from gather(origin, split(numbered_lines(text, start, line)), width)


def _cut(piece: str, width: int, separator: str) -> list[arrow.Texts] | None:
    """A cell of each column for each line, or None."""
    # One more line, which a quote that is still open would take in.
    content = (piece + ("\n" if piece.endswith("\n") else "\n\n")).encode()
    n_lines = np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n"))
    if (n_lines - 100) * width > 2 * len(content):  # Arrow makes a full row of an empty line.
        return None
    names = list(map(str, range(width)))
    try:
        table = csv.read_csv(
            pa.py_buffer(content),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
            csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    if len(table) != n_lines:
        return None
    columns = table.slice(0, n_lines - 1).columns
    spaces = _SPACES if '"' in piece else _SPACES.replace(separator, "")
    padded = not piece.isascii() or any(space in piece for space in spaces)
    return list(map(pc.utf8_trim_whitespace, columns)) if padded else columns


def _without_blank_rows(line: int, columns: list[arrow.Texts]) -> Block:
    blank = arrow.is_empty(columns[0])
    for cells in columns[1:]:
        if not blank.any():
            break
        blank &= arrow.is_empty(cells)
    rows = np.flatnonzero(~blank)
    return Block(line + rows, [arrow.take(c, rows) for c in columns] if blank.any() else columns)
