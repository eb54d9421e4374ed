"""Weka's ARFF and its KEEL dialect, whose headers the usual ARFF libraries refuse."""

import re
from collections.abc import Iterator
from dataclasses import replace

from imbrun.data.sheet import Row, Sheet
from imbrun.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_CELL = re.compile(rf"(?:^|,)\s*((?:\d+\s+)?(?:{_QUOTED})\s*(?=,|$)|[^,]*)")


def is_arff(text: str) -> bool:
    """Whether the first line that is no comment opens an ARFF header."""
    first = re.search(r"(?m)^[ \t]*[^%\s].*", text)
    return first is not None and first[0].lstrip().lower().startswith(("@relation", "@attribute"))


def read_arff(origin: str, text: str) -> Sheet:
    """The table, with the nominal attributes as categories and KEEL's output as the target."""
    lines = (
        (number, line)
        for number, line in enumerate(map(str.strip, text.splitlines()), 1)
        if line and not line.startswith("%")
    )
    names, zeros, nominal, outputs = [], [], set(), []
    for number, line in lines:
        keyword, *rest = line.split(maxsplit=1)
        if (keyword := keyword.lower()) == "@data":
            break
        if attribute := _ATTRIBUTE.fullmatch(line):
            name, kind = _unquote(attribute[1]), attribute[2]
            names.append(name)
            zeros.append(_unquote(_cells(kind.strip("{}"))[0]) if kind[0] == "{" else "0")
            if kind[0] == "{":
                nominal.add(name)
        elif keyword in ("@output", "@outputs"):
            outputs = [_unquote(cell) for cell in _cells("".join(rest))]
        elif keyword not in ("@relation", "@input", "@inputs"):
            raise InputError(
                f"{origin}, line {number}: expected '@attribute NAME TYPE' or '@data', "
                f"not {line[:40]!r}."
            )
    if not names:
        raise InputError(f"{origin} declares no @attribute.")
    sheet = Sheet.from_rows(origin, names, _rows(origin, lines, zeros))
    target = outputs[0] if len(outputs) == 1 and outputs[0] in names else None
    return replace(sheet, target=target, categorical=frozenset(nominal))


def _rows(origin: str, lines: Iterator[tuple[int, str]], zeros: list[str]) -> Iterator[Row]:
    for number, line in lines:
        if line[0] == "{":
            yield number, _sparse_row(origin, number, line, zeros)
        elif "'" in line or '"' in line:
            yield number, [_unquote(cell) for cell in _cells(line)]
        else:
            yield number, line.split(",")


def _sparse_row(origin: str, number: int, line: str, zeros: list[str]) -> list[str]:
    cells = zeros.copy()
    for pair in filter(str.strip, _cells(line.strip("{}"))):
        index, *value = pair.split(maxsplit=1)
        if not (value and index.isdecimal() and int(index) < len(cells)):
            raise InputError(
                f"{origin}, line {number}: {pair!r} is not a column's number, from 0, and a value."
            )
        cells[int(index)] = _unquote(value[0])
    return cells


def _cells(line: str) -> list[str]:
    return _CELL.findall(line)


def _unquote(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", cell[1:-1])
    return cell
