"""CSV and its kin: cells between tabs, semicolons, bars, commas or spaces."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from imbrun.data.readers.header import SAMPLE_ROWS, find_table, usual_width
from imbrun.data.sheet import Row, Sheet
from imbrun.errors import InputError

# A comma may be a decimal mark and a space part of a word, so on a tie they come last.
_SEPARATORS = "\t;|, "
_SAMPLE_CHARACTERS = 2**20


def read_delimited(origin: str, text: str, header: bool | None = None) -> Sheet:
    """The table in `text`, cut at the separator that gives most rows the same width."""
    sample = text[:_SAMPLE_CHARACTERS]
    agreement = {separator: _agreement(origin, sample, separator) for separator in _SEPARATORS}
    if any(agreement[separator] > 0.5 for separator in _SEPARATORS[:-1]):
        del agreement[" "]
    separator = max(agreement, key=agreement.__getitem__)
    if text.strip() and not agreement[separator]:
        raise InputError(
            f"{origin} has only one column. Separate cells by commas, semicolons or tabs."
        )
    rows = split_rows(origin, text, separator)
    return find_table(origin, _closed(origin, rows, separator) if '"' in text else rows, header)


def _closed(origin: str, rows: Iterator[Row], separator: str) -> Iterator[Row]:
    """The rows, unless a stray quote has made one cell of the rows after it."""
    for line, cells in rows:
        _, *more = "".join(cells).split("\n")
        if any(part.count(separator) >= len(cells) - 1 for part in more):
            raise InputError(
                f"{origin}, line {line}: a quote opens here and takes in the next rows. "
                "Close or remove it."
            )
        yield line, cells


def split_rows(origin: str, text: str, separator: str) -> Iterator[Row]:
    """Each row with the number of its first line. Spaces in a run count as one separator."""
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(
        map(str.strip, lines) if separator == " " else lines,
        delimiter=separator,
        skipinitialspace=True,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{origin}, line {line}: {error}. Look for an open quote.") from error


def _agreement(origin: str, text: str, separator: str) -> float:
    """The share of the first rows that have the usual width, if that is more than one cell."""
    rows = (cells for _, cells in split_rows(origin, text, separator) if any(cells))
    sample = list(islice(rows, SAMPLE_ROWS))
    width, n_rows = usual_width(sample)
    return n_rows / len(sample) if width > 1 else 0.0
