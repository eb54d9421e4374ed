"""CSV and its kin: cells between tabs, semicolons, bars, commas or spaces. Arrow splits them."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from imbrun.arrays import Ints
from imbrun.data import limits
from imbrun.data.readers.header import SAMPLE_ROWS, Row, find_layout, usual_width
from imbrun.data.sheet import Sheet, Texts
from imbrun.errors import InputError

# A comma may be a decimal mark and a space part of a word, so on a tie they come last.
_SEPARATORS = "\t;|, "
_FIRST_LINES = re.compile(rf"(?:\s*+.*+\n?){{0,{SAMPLE_ROWS}}}+")
_QUOTED = r'"(?:[^"]|"")*+"'


class _Split(NamedTuple):
    """The rows that have a given width, and the others. Lines count from 0; none is blank."""

    columns: list[Texts]
    lines: Ints
    other_widths: dict[int, int]
    open_quote: int | None


def read_delimited(origin: str, text: str, header: bool | None = None) -> Sheet:
    """The table in `text`, cut at the separator that gives most rows the same width."""
    enough = text.find("\n", 2**19 + 3 * text.find("\n")) + 1 or len(text)
    if not (sample := _FIRST_LINES.findall(text[:enough])[0]).strip():
        raise InputError(f"{origin} is empty.")
    widths = {mark: _widths(sample, mark) for mark in _SEPARATORS if mark in sample}
    agreement = {mark: _agreement(found) for mark, found in widths.items()}
    if any(share > 0.5 for mark, share in agreement.items() if mark != " "):
        agreement.pop(" ", None)
    if not any(agreement.values()):
        raise InputError(f"{origin} has only one column. Separate cells by commas or tabs.")
    separator = max(agreement, key=agreement.__getitem__)
    limits.check_table(origin, 1, max(widths[separator]))
    rows = [row for width in set(widths[separator]) for row in _rows(sample, separator, width)]
    layout = find_layout(sorted(rows), header)
    columns, lines = split_table(origin, text, separator, len(layout.names), layout.first_line)
    return replace(layout.sheet(origin, columns, lines), separator=separator)


def split_table(
    origin: str, text: str, separator: str, width: int, first_line: int = 1
) -> tuple[list[Texts], Ints]:
    """The columns of the rows from a line on, and each row's line. All must have this width."""
    body = text.split("\n", first_line - 1)[first_line - 1 :] or [""]
    if len(text) * width > limits.CELLS and (len(text) > limits.CELLS or "\n\n" in text):
        limits.check_table(origin, body[0].count("\n"), width)  # Counting takes time.
    columns, lines, widths, open_quote = _split(body.pop(), separator, width)
    faults = {
        line: f"{n_cells} cells, where the table has {width} columns. Mend or remove the line."
        for line, n_cells in widths.items()
    }
    if open_quote is not None:
        faults[open_quote] = "a quote opens here and takes in the next rows. Close or remove it."
    if faults:
        raise InputError(f"{origin}, line {first_line + min(faults)}: {faults[min(faults)]}")
    return columns, first_line + lines


def _split(text: str, separator: str, width: int) -> _Split:
    has_quotes, names, skipped = '"' in text, list(map(str, range(width))), []

    def skip(row: csv.InvalidRow) -> str:
        skipped.append(row)
        return "skip"

    text = _unpadded(text, separator)
    content = text.encode() or b"\n"
    # No row may be longer than a block, and an open quote can make one row of all the rest.
    block = len(content) + 1 if has_quotes else max(2**22, 2**12 * width)
    table = csv.read_csv(
        pa.py_buffer(content),
        csv.ReadOptions(column_names=names, use_threads=False, block_size=min(block, 2**30)),
        csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=skip,
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    columns, fits = table.columns, np.full(len(table) + len(skipped), True)
    fits[[row.number - 1 for row in skipped]] = False
    heights, open_quote = np.ones(len(fits), np.int64), None
    if has_quotes and text.count("\n") + (not text.endswith("\n")) > len(fits):
        heights[fits] += sum(pc.count_substring(cells, "\n").to_numpy() for cells in columns)
        heights[~fits] += np.array([row.text.count("\n") for row in skipped], np.int64)
        open_quote = _open_quote(text, separator, width)
    lines = np.cumsum(heights) - heights
    if has_quotes or not text.isascii() or any(s in text for s in " \t" if s != separator):
        columns = list(map(pc.utf8_trim_whitespace, columns))
    blank = np.full(len(table), True)
    for cells in columns:
        if blank.any():
            blank &= pc.binary_length(cells).to_numpy() == 0
    if blank.any():
        columns = pa.table(columns, names).filter(~blank).columns
    misfits = zip(lines[~fits].tolist(), skipped, strict=True)
    filled = {at: r.actual_columns for at, r in misfits if r.text.replace(separator, "").strip()}
    return _Split(columns, lines[fits][~blank], filled, open_quote)


def _unpadded(text: str, separator: str) -> str:
    """The text without the spaces that Arrow would take for cells, or that would hide a quote."""
    if separator == " " and re.search(r"  | \n|\n |\t|^ | $", text):
        return re.sub(rf"(?m)({_QUOTED})|^[ \t]+|[ \t]+$|(?<= )[ \t]+", r"\1", text.expandtabs(1))
    if separator != " " and ' "' in text:
        return re.sub(rf"(?m)(?:^|(?<=[{separator}])) *({_QUOTED})", r"\1", text)
    return text


def _open_quote(text: str, separator: str, width: int) -> int | None:
    """The line of a quote that is not closed at the end of a cell, or else holds whole rows."""
    quoted = re.finditer(
        rf'(?m)(?:^|(?<=[{separator}]))"((?:[^"]|"")*+)(" *(?=[{separator}]|$))?', text
    )
    long = [found for found in quoted if "\n" in found[1].rstrip()]
    for found in long:
        n_separators = len(re.findall(r"\n\s*", found[1])) * (width - 1)
        if not found[2] or (len(long) == 1 and found[1].count(separator) == n_separators > 1):
            return text.count("\n", 0, found.start())
    return None


def _widths(text: str, separator: str) -> list[int]:
    found = _split(text, separator, 1)
    return [1] * len(found.lines) + list(found.other_widths.values())


def _agreement(widths: list[int]) -> float:
    """The share of the rows that have the usual width, if that is more than one cell."""
    width = usual_width(widths)
    return widths.count(width) / len(widths) if width > 1 else 0.0


def _rows(text: str, separator: str, width: int) -> list[Row]:
    columns, lines, *_ = _split(text, separator, width)
    rows = zip(*(cells.to_pylist() for cells in columns), strict=True)
    return [(line + 1, list(cells)) for line, cells in zip(lines.tolist(), rows, strict=True)]
