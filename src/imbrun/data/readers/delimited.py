"""CSV and its kin: cells between tabs, semicolons, bars, commas or spaces."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from imbrun.data.readers.blocks import Line, cut_blocks, numbered_lines
from imbrun.data.readers.header import SAMPLE_ROWS, find_table, usual_width
from imbrun.data.sheet import Row, Sheet
from imbrun.errors import InputError

# A comma may be a decimal mark and a space part of a word, so on a tie they come last.
_SEPARATORS = "\t;|, "
_SAMPLE_CHARACTERS = 2**20
_NOT_BARE = ("  ", " \n", "\n ", "\t", '"')


def read_delimited(origin: str, text: str, header: bool | None = None) -> Sheet:
    """The table in `text`, cut at the separator that gives most rows the same width."""
    sample = text[: text.find("\n", _SAMPLE_CHARACTERS) + 1 or None]
    agreement = {separator: _agreement(origin, sample, separator) for separator in _SEPARATORS}
    if any(agreement[separator] > 0.5 for separator in _SEPARATORS[:-1]):
        del agreement[" "]
    separator = max(agreement, key=agreement.__getitem__)
    if not agreement[separator] and text.strip():
        raise InputError(
            f"{origin} has only one column. Separate cells by commas, semicolons or tabs."
        )
    split = (
        partial(_closed_rows, origin, separator)
        if '"' in text
        else partial(_rows, origin, separator)
    )
    is_plain = partial(_is_plain, separator)
    body = partial(cut_blocks, origin, text, separator=separator, is_plain=is_plain, split=split)
    return find_table(origin, split(numbered_lines(text)), header, body)


def split_rows(origin: str, text: str, separator: str) -> Iterator[Row]:
    """Each row with the number of its first line."""
    return _rows(origin, separator, numbered_lines(text))


def _is_plain(separator: str, piece: str) -> bool:
    """Whether no spaces have to be skipped to find the cells."""
    if separator == " ":
        return not (piece[0] == " " or piece[-1] == " " or any(odd in piece for odd in _NOT_BARE))
    return (
        " " not in piece or ' "' not in piece or not re.search(rf'(?m)(^|[{separator}]) +"', piece)
    )


def _closed_rows(origin: str, separator: str, lines: Iterator[Line]) -> Iterator[Row]:
    """The rows, unless a stray quote has made one cell of the rows after it."""
    for line, cells in _rows(origin, separator, lines):
        _, *more = "".join(cells).split("\n")
        if any(part.count(separator) >= len(cells) - 1 for part in more):
            raise InputError(
                f"{origin}, line {line}: a quote opens here and takes in the next rows. "
                "Close or remove it."
            )
        yield line, cells


def _rows(origin: str, separator: str, lines: Iterator[Line]) -> Iterator[Row]:
    """Spaces in a run count as one separator."""
    top = first, _ = next(lines, (0, ""))
    texts = (text for _, text in chain([top], lines))
    reader = csv.reader(
        map(str.strip, texts) if separator == " " else texts,
        delimiter=separator,
        skipinitialspace=True,
    )
    line = first
    try:
        for cells in reader:
            yield line, cells
            line = first + reader.line_num
    except csv.Error as error:
        raise InputError(f"{origin}, line {line}: {error}. Look for an open quote.") from error


def _agreement(origin: str, text: str, separator: str) -> float:
    """The share of the first rows that have the usual width, if that is more than one cell."""
    if separator not in text:
        return 0.0
    rows = (cells for _, cells in split_rows(origin, text, separator) if any(cells))
    sample = list(islice(rows, SAMPLE_ROWS))
    width, n_rows = usual_width(sample)
    return n_rows / len(sample) if width > 1 else 0.0
