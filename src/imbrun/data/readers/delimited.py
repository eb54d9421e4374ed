"""CSV and its kin: cells between tabs, semicolons, bars, commas or spaces. Arrow splits them."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from imbrun.arrays import Ints, Mask
from imbrun.data import limits
from imbrun.data.readers.files import line_start, reading
from imbrun.data.readers.header import SAMPLE_ROWS, Row, find_header, usual_width
from imbrun.data.sheet import Sheet, Texts
from imbrun.errors import InputError

# A comma may be a decimal mark and a space part of a word, so on a tie they come last.
_SEPARATORS = "\t;|, "
_FIRST_LINES = re.compile(rf"(?:\s*+.*+\n?){{0,{SAMPLE_ROWS}}}+")
_QUOTED = r'"(?:[^"]|"")*+"'


class _SplitText(NamedTuple):
    """The rows that have a given width, and the others. None is blank."""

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
    top = find_header(sorted(rows), header)
    columns, lines = split_table(origin, text, separator, len(top.names), top.first_line)
    sheet = top.sheet(origin, columns, lines)
    return replace(sheet, separator=separator, places=_places(text, separator, top.end, lines))


def _places(text: str, separator: str, header_end: int, lines: Ints) -> Ints | None:
    """Each row's place as pandas counts: an empty line is no row, but one of empty cells is."""
    if separator == " " or lines[-1] - header_end == len(lines):
        return None
    all_lines = text.split("\n")
    skipped = np.setdiff1d(np.arange(header_end + 1, lines[-1]), lines, assume_unique=True)
    empty_cells = re.compile(rf'[ "]*+[{separator}][ "{separator}]*')
    empty_rows = [line for line in skipped if empty_cells.fullmatch(all_lines[line - 1])]
    return np.arange(len(lines)) + np.searchsorted(empty_rows, lines)


def split_table(
    origin: str, text: str, separator: str, width: int, first_line: int = 1
) -> tuple[list[Texts], Ints]:
    """The columns of the rows from a line on, and each row's line. All must have this width."""
    # Counting takes time. A cell is at least a character, but an empty line is a whole row.
    if len(text) > limits.CELLS or width > 200:
        limits.check_table(origin, text.count("\n"), width)
    with reading(origin):
        columns, lines, widths, open_quote = _split(text, separator, width, first_line)
    faults = {
        line: f"{n_cells} cells, where the table has {width} columns. Mend or remove the line."
        for line, n_cells in widths.items()
    }
    if open_quote is not None:
        faults[open_quote] = "a quote opens here and takes in the next rows. Close or remove it."
    if faults:
        raise InputError(f"{origin}, line {min(faults)}: {faults[min(faults)]}")
    return columns, lines


def _split(text: str, separator: str, width: int, first_line: int = 1) -> _SplitText:
    text = _unpadded(text, separator)
    start = line_start(text, first_line)
    body = pa.py_buffer(text.encode())[len(text[:start].encode()) :]
    has_quotes = '"' in text
    table, skipped = _parse(body or pa.py_buffer(b"\n"), separator, width, has_quotes)
    columns, fits = table.columns, np.full(len(table) + len(skipped), True)
    fits[[row.number - 1 for row in skipped]] = False
    lines, open_quote = np.arange(first_line, first_line + len(fits)), None
    has_breaks = has_quotes and text.count("\n", start) + (not text.endswith("\n")) > len(fits)
    if has_breaks:  # Some cells run over several lines.
        breaks = np.zeros(len(fits), np.int64)
        breaks[fits] = sum(pc.count_substring(cells, "\n").to_numpy() for cells in columns)
        breaks[~fits] = [row.text.count("\n") for row in skipped]
        lines += np.cumsum(breaks) - breaks
        open_quote = _open_quote(text, start, separator, width)
    spaces = " \t" if has_quotes else " \t".replace(separator, "")
    if not text.isascii() or any(space in text for space in spaces) or has_breaks:
        columns = list(map(pc.utf8_trim_whitespace, columns))
    blank = _blank_rows(columns)
    if blank.any():
        columns = pa.table(columns, table.column_names).filter(~blank).columns
    misfits = zip(lines[~fits].tolist(), skipped, strict=True)
    filled = {at: r.actual_columns for at, r in misfits if r.text.replace(separator, "").strip()}
    return _SplitText(columns, lines[fits][~blank], filled, open_quote)


def _blank_rows(columns: list[Texts]) -> Mask:
    blank = np.full(len(columns[0]), True)
    for cells in columns:
        if blank.any():
            blank &= pc.binary_length(cells).to_numpy() == 0
    return blank


def _parse(
    body: pa.Buffer, separator: str, width: int, has_quotes: bool
) -> tuple[pa.Table, list[csv.InvalidRow]]:
    """The rows of this width as text, and the others."""
    names, skipped = list(map(str, range(width))), []

    def skip(row: csv.InvalidRow) -> str:
        skipped.append(row)
        return "skip"

    def parse(block_size: int, on_misfit: Callable[[csv.InvalidRow], str] | None) -> pa.Table:
        blocks = csv.ReadOptions(
            column_names=names, block_size=block_size, use_threads=not on_misfit
        )
        parsing = csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=has_quotes,
            ignore_empty_lines=False,
            invalid_row_handler=on_misfit,
        )
        as_text = csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), check_utf8=False
        )
        return csv.read_csv(body, blocks, parsing, as_text)

    if len(body) > (block_size := max(2**21, 2**12 * width)):
        with suppress(pa.ArrowInvalid):  # Threads are quicker, but cannot number a row at fault.
            return parse(block_size, None), []
    return parse(min(len(body) + 1, 2**30), skip), skipped


def _unpadded(text: str, separator: str) -> str:
    """The text without the spaces that Arrow would take for cells, or that would hide a quote."""
    if separator == " " and re.search(r"  | \n|\n |\t|^ | $", text):
        return re.sub(rf"(?m)({_QUOTED})|^[ \t]+|[ \t]+$|(?<= )[ \t]+", r"\1", text.expandtabs(1))
    if separator != " " and " " in text and ' "' in text:
        return re.sub(rf"(?m)(?:^|(?<=[{separator}])) *({_QUOTED})", r"\1", text)
    return text


def _open_quote(text: str, start: int, separator: str, width: int) -> int | None:
    """The line of a quote that is not closed at the end of a cell, or else holds whole rows."""
    cell = re.compile(rf'(?m)(?:^|(?<=[{separator}]))"((?:[^"]|"")*+)(" *(?=[{separator}]|$))?')
    long = [found for found in cell.finditer(text, start) if "\n" in found[1].rstrip()]
    for found in long:
        n_separators = len(re.findall(r"\n\s*", found[1])) * (width - 1)
        if not found[2] or (len(long) == 1 and found[1].count(separator) == n_separators > 1):
            return 1 + text.count("\n", 0, found.start())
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
    return [(line, list(cells)) for line, cells in zip(lines.tolist(), rows, strict=True)]
