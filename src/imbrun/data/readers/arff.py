"""Weka's ARFF and its KEEL dialect, whose headers the usual ARFF libraries refuse."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from imbrun.data import arrow
from imbrun.data.columns import plain_numbers
from imbrun.data.limits import check_table
from imbrun.data.readers.blocks import Line, cut_blocks, numbered_lines
from imbrun.data.sheet import Column, Row, Sheet, check_width
from imbrun.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_CELL = re.compile(rf"(?:^|,)\s*((?:\d+\s+)?(?:{_QUOTED})\s*(?=,|$)|[^,]*)")
_SPARSE_ROW = re.compile(r"\n[ \t]*\{")
_PLAIN_PAIRS = re.compile(r"""\{(?: *[0-9]{1,9} +[^\s,'"{}]++ *(?:,(?!$)|\}$))++""")


def is_arff(text: str) -> bool:
    """Whether the first line that is no comment opens an ARFF header."""
    _, first = next(_content(numbered_lines(text)), (0, ""))
    return first.lower().startswith(("@relation", "@attribute"))


def read_arff(origin: str, text: str) -> Sheet:
    """The table, with the nominal attributes as categories and KEEL's output as the target."""
    lines = _content(numbered_lines(text))
    names, outputs = [], []
    # What a sparse row leaves out of a nominal attribute is its first value.
    firsts: list[str | None] = []
    for number, line in lines:
        keyword, *rest = line.split(maxsplit=1)
        if (keyword := keyword.lower()) == "@data":
            break
        if attribute := _ATTRIBUTE.fullmatch(line):
            name, kind = _unquote(attribute[1]), attribute[2]
            names.append(name)
            firsts.append(_unquote(_cells(kind.strip("{}"))[0]) if kind[0] == "{" else None)
        elif keyword in ("@output", "@outputs"):
            outputs = [_unquote(cell) for cell in _cells("".join(rest))]
        elif keyword not in ("@relation", "@input", "@inputs"):
            raise InputError(
                f"{origin}, line {number}: expected '@attribute NAME TYPE' or '@data', "
                f"not {line[:40]!r}."
            )
    if not names:
        raise InputError(f"{origin} declares no @attribute.")
    if (top := next(lines, None)) is None:
        raise InputError(f"{origin} has no rows of data.")
    # The first test spares a dense file the search.
    if text.rfind("{") >= text.find(top[1]) and _SPARSE_ROW.search(text):
        sheet = _read_sparse(origin, names, firsts, [top, *lines])
    else:
        blocks = cut_blocks(origin, text, top[0], len(names), ",", is_plain=_is_plain, split=_rows)
        sheet = Sheet.from_blocks(origin, names, blocks)
    nominal = (name for name, first in zip(sheet.columns, firsts, strict=True) if first is not None)
    target = outputs[0] if len(outputs) == 1 and outputs[0] in names else None
    return replace(sheet, target=target, categorical=frozenset(nominal))


def _content(lines: Iterator[Line]) -> Iterator[Line]:
    """The lines that are neither empty nor comments."""
    return ((number, line) for number, raw in lines if (line := raw.strip()) and line[0] != "%")


def _is_plain(piece: str) -> bool:
    return not any(mark in piece for mark in "'\"%")


def _rows(lines: Iterator[Line]) -> Iterator[Row]:
    return ((number, _dense_row(line)) for number, line in _content(lines))


def _dense_row(line: str) -> list[str]:
    return line.split(",") if _is_plain(line) else list(map(_unquote, _cells(line)))


def _read_sparse(
    origin: str, names: list[str], firsts: list[str | None], lines: list[Line]
) -> Sheet:
    """The table of a file with sparse rows. Its zeros are never written out as text."""
    check_table(origin, len(lines), len(names))
    indices, cells = zip(*(_entries(origin, *line, len(names)) for line in lines), strict=True)
    rows = np.repeat(np.arange(len(lines)), list(map(len, indices)))
    places = np.fromiter(chain.from_iterable(indices), np.int64)
    texts = arrow.texts(chain(*cells, ("0" if first is None else first for first in firsts)))
    numeric = np.flatnonzero(np.array([first is None for first in firsts])[places])
    numbers = np.full(len(places), np.nan)
    numbers[numeric] = plain_numbers(arrow.take(texts, numeric))[0]

    columns: list[Column] = []
    ends = np.cumsum(np.bincount(places, minlength=len(names)))
    for j, given in enumerate(np.split(np.argsort(places, kind="stable"), ends[:-1])):
        if firsts[j] is None and not np.isnan(numbers[given]).any():
            columns.append(values := np.zeros(len(lines)))
            values[rows[given]] = numbers[given]
        else:
            chosen = np.full(len(lines), len(places) + j)
            chosen[rows[given]] = given
            columns.append(arrow.take(texts, chosen))
    return Sheet.from_columns(origin, names, columns, np.array([number for number, _ in lines]))


def _entries(origin: str, number: int, line: str, width: int) -> tuple[list[int], list[str]]:
    """The columns that a row fills, and its cells."""
    where = f"{origin}, line {number}"
    if line[0] != "{":
        check_width(origin, (number, cells := _dense_row(line)), width)
        return list(range(width)), cells
    if line[-1] != "}":
        raise InputError(f"{where}: the row has no closing brace. Mend or remove the line.")
    if _PLAIN_PAIRS.fullmatch(line):
        words = line[1:-1].replace(",", " ").split()
        if max(indices := list(map(int, words[::2]))) < width:
            return indices, words[1::2]
    indices, cells = [], []
    for pair in filter(str.strip, _cells(line[1:-1])):
        index, *value = pair.split(maxsplit=1)
        if not (value and index.isdecimal() and len(index) < 10 and int(index) < width):
            raise InputError(f"{where}: {pair!r} is not a column's number, from 0, and a value.")
        indices.append(int(index))
        cells.append(_unquote(value[0]))
    return indices, cells


def _cells(line: str) -> list[str]:
    return _CELL.findall(line)


def _unquote(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", cell[1:-1])
    return cell
