"""Weka's ARFF and its KEEL dialect, whose headers the usual ARFF libraries refuse."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from imbrun.data.limits import check_table
from imbrun.data.readers.delimited import split_table
from imbrun.data.readers.files import line_start, numbered_lines
from imbrun.data.sheet import Declared, Sheet, texts
from imbrun.errors import InputError

_QUOTED = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_ATTRIBUTE = re.compile(
    rf"@attribute\s+(?P<name>{_QUOTED}|[^\s{{]+)\s*(?:\{{(?P<values>(?:{_QUOTED}|[^}}])*+)"
    rf"|(?P<type>numeric|real|integer|string|date)\s*(?P<format>{_QUOTED}|[^\s%]*))",
    re.IGNORECASE,
)
_BEFORE_COMMENT = re.compile(rf"(?:(?<!\w){_QUOTED}|[^%])*+")
_WEIGHT = re.compile(r"(?<=[^\s,])[\s,]*+\{\s*[-+.\deE]+\s*\}$")
# Weka ends a cell at any comma or space. KEEL's cells end at commas, and may hold spaces.
_WEKA_CELL = re.compile(rf"{_QUOTED}|[^\s,]+")
_KEEL_CELL = re.compile(rf"(?:^|,)\s*({_QUOTED}\s*(?=,|$)|[^,]*)")
#: The class of a training row in KEEL's semi-supervised sets.
_UNLABELLED = "unlabeled"


class _Attribute(NamedTuple):
    name: str
    kind: Declared
    values: list[str]
    date_format: str = ""


def is_arff(text: str) -> bool:
    """Whether the first line that is no comment opens an ARFF header."""
    return next(_content(text), (0, ""))[1].lower().startswith(("@relation", "@attribute"))


def read_arff(origin: str, text: str) -> Sheet:
    """The table with its declared types, and KEEL's outputs as the targets."""
    lines, attributes, outputs = _content(text), [], []
    for number, line in lines:
        keyword, rest = [*line.split(maxsplit=1), ""][:2]
        if keyword.lower() == "@data":
            break
        if keyword.lower() in ("@output", "@outputs"):
            outputs = _cells(rest, _KEEL_CELL)
        elif keyword.lower() not in ("@relation", "@input", "@inputs"):
            attributes.append(_attribute(f"{origin}, line {number}", line))
    if not attributes or (top := next(lines, None)) is None:
        raise InputError(f"{origin} has no rows of data under declared attributes.")
    sheet = _read_plain(origin, text, attributes, top[0])
    if sheet is None:
        sheet = _read_rows(origin, attributes, [top, *lines], has_comments=not outputs)
    declared = dict(zip(sheet.columns, attributes, strict=True))
    for name, attribute in declared.items():
        if attribute.kind == "category":
            unlabelled = {_UNLABELLED} if name in outputs else set()
            _check_values(sheet, name, set(attribute.values) - unlabelled)
    return replace(
        sheet,
        declared={name: attribute.kind for name, attribute in declared.items()},
        date_formats={name: attribute.date_format for name, attribute in declared.items()},
        targets=tuple(name for name in outputs if name in declared),
    )


def _content(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are neither empty nor comments."""
    return ((number, line) for number, line in numbered_lines(text) if line and line[0] != "%")


def _attribute(where: str, line: str) -> _Attribute:
    if not (found := _ATTRIBUTE.match(line)):
        raise InputError(
            f"{where}: expected '@attribute NAME TYPE' or '@data', not {line[:60]!r}. The types "
            "are numeric, string, date and values in braces."
        )
    name, kind, listed = _unquote(found["name"]), (found["type"] or "").lower(), found["values"]
    if listed is not None:
        spaced = _cells(listed, _WEKA_CELL)
        values = [*_cells(listed, _KEEL_CELL), *spaced] if "," in listed else spaced
        return _Attribute(name, "category", values or [""])
    if kind == "date":
        return _Attribute(name, "date", [""], _unquote(found["format"]))
    return _Attribute(name, "text", [""]) if kind == "string" else _Attribute(name, "number", ["0"])


def _read_plain(origin: str, text: str, attributes: list[_Attribute], first: int) -> Sheet | None:
    """Rows without quotes, comments or braces are CSV, which is far quicker to split."""
    start = line_start(text, first)
    if all(text.find(mark, start) < 0 for mark in "'\"%{") and all(
        "?" not in a.values for a in attributes
    ):
        with suppress(InputError):
            columns, lines = split_table(origin, text, ",", len(attributes), first)
            return Sheet.from_columns(origin, [a.name for a in attributes], columns, lines)
    return None


def _read_rows(
    origin: str, attributes: list[_Attribute], lines: list[tuple[int, str]], *, has_comments: bool
) -> Sheet:
    """Dense and sparse rows. What a sparse row leaves out is 0, or a category's first value."""
    check_table(origin, len(lines), width := len(attributes))
    rows, is_weighted = [], False
    for number, line in lines:
        if has_comments and "%" in line:
            line = _BEFORE_COMMENT.findall(line)[0].strip()
        if line.endswith("}") and (weight := _WEIGHT.search(line)):
            line, is_weighted = line[: weight.start()], True
        rows.append(_entries(f"{origin}, line {number}", line, width))
    cells = texts(chain((a.values[0] for a in attributes), *(cells for _, cells in rows)))
    chosen, n_seen = np.tile(np.arange(width, dtype=np.int32), (len(rows), 1)), width
    for at, (places, _) in enumerate(rows):
        chosen[at, places] = np.arange(n_seen, n_seen + len(places))
        n_seen += len(places)
    names, numbers = [a.name for a in attributes], np.array([number for number, _ in lines])
    sheet = Sheet.from_columns(origin, names, list(map(cells.take, chosen.T)), numbers)
    return replace(sheet, notes=["the weights of the rows are ignored"] if is_weighted else [])


def _entries(where: str, line: str, width: int) -> tuple[list[int] | range, list[str]]:
    """The columns that a row fills, and its cells."""
    if not line.startswith("{"):
        cells = _cells(line, _KEEL_CELL)
        if len(cells) != width and len(cells := _cells(line, _WEKA_CELL)) != width:
            raise InputError(f"{where}: {len(cells)} cells, where the table has {width} columns.")
        return range(width), cells
    if not line.endswith("}"):
        raise InputError(f"{where}: the row has no closing brace. Mend or remove the line.")
    words = _cells(line[1:-1], _WEKA_CELL)
    with suppress(ValueError):
        places = list(map(int, words[::2]))
        if len(words) % 2 == 0 and min([0, *places]) == 0 and max([0, *places]) < width:
            return places, words[1::2]
    raise InputError(f"{where}: a sparse row is pairs of a column, from 0, and its value.")


def _cells(line: str, cell: re.Pattern[str]) -> list[str]:
    if cell is _WEKA_CELL and not re.search("['\"?]", line):
        return line.replace(",", " ").split()
    return list(map(_unquote, cell.findall(line)))


def _unquote(cell: str) -> str:
    """Only a bare question mark is a missing value."""
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", cell[1:-1]).strip()
    return "" if cell == "?" else cell


def _check_values(sheet: Sheet, name: str, values: set[str]) -> None:
    """Empty the cells that mean no value, and refuse any other that is not declared."""
    cells = sheet.columns[name]
    assert not isinstance(cells, np.ndarray)
    for cell in cells.unique().to_pylist():
        if cell in values or not cell:
            continue
        if cell not in ("?", "<null>", _UNLABELLED):
            where = sheet.where(name, cells.index(cell).as_py())
            raise InputError(f"{where} is not among its declared values. Mend or declare it.")
        sheet.columns[name] = pc.if_else(pc.equal(cells, cell), "", sheet.columns[name])
