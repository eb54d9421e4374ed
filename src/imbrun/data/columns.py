"""Columns of text to columns of numbers or of categories."""

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbrun.arrays import Floats, Ints
from imbrun.data.cells import BLANKS, category_key, is_hole, is_number, parse_number
from imbrun.data.readers.header import UNNAMED
from imbrun.data.sheet import Sheet
from imbrun.errors import InputError

_ID_NAME = re.compile(
    rf"(?i:(^|[\W_])((id|idx|uid|rowid)([\W_]|$)|(no|nr|key|row)\W*$)|^index$)|[a-z]I[Dd]$|(?i:^{UNNAMED[:-1]})"
)
#: More different values than this are measurements or ids, and seldom codes.
_MANY = 10


class Categories(NamedTuple):
    """A column's categories in sorted order, and each row's place among them (-1 for a hole)."""

    names: list[str]
    codes: Ints
    #: The spellings that were taken for one category.
    merged: list[list[str]]


class Columns:
    """Reads the columns of one sheet, which share a decimal mark."""

    def __init__(self, sheet: Sheet, decimal: str | None) -> None:
        self._sheet, self._stated_decimal = sheet, decimal

    def categories(self, name: str, holes: frozenset[str] = BLANKS) -> Categories:
        """The column as categories, whatever it holds."""
        cells, places = self._distinct(name)
        counts = np.bincount(places)
        spellings: dict[str, list[str]] = {}
        for at in np.argsort(-counts, kind="stable"):
            if cells[at].casefold() not in holes:
                spellings.setdefault(category_key(cells[at]), []).append(cells[at])
        keys = sorted(spellings, key=_numbers_first)
        code_of = {cell: code for code, key in enumerate(keys) for cell in spellings[key]}
        return Categories(
            [key if is_number(key) else spellings[key][0] for key in keys],
            np.array([code_of.get(cell, -1) for cell in cells])[places],
            [spellings[key] for key in keys if len(spellings[key]) > 1],
        )

    def numbers(self, name: str) -> Floats | None:
        """The column as numbers, or None if it mostly holds words."""
        values = self._plain_numbers(name)
        if values is None or self._stated_decimal == ",":
            cells, places = self._distinct(name)
            holes = np.array([is_hole(cell) for cell in cells])
            numeric = np.array([is_number(cell) for cell in cells])
            mostly_words = 2 * numeric[places].sum() <= (~holes[places]).sum()
            if mostly_words and numeric.sum() <= _MANY and not holes.all():
                return None
            parsed = [parse_number(cell, self._decimal(name, cell)) for cell in cells]
            values = np.array(parsed, dtype=np.float64)[places]
            self._refuse(name, np.flatnonzero(np.isnan(values) & ~holes[places]))
        self._refuse(name, np.flatnonzero(np.isinf(values)))
        return np.where(np.isnan(values), np.nan, values + 0.0)  # One NaN and one zero to hash.

    def _plain_numbers(self, name: str) -> Floats | None:
        """The fast way, for a column that a program has written."""
        cells = self._sheet.columns[name]
        try:
            values = pc.if_else(pc.is_in(cells, pa.array(BLANKS)), None, cells).cast(pa.float64())
        except pa.ArrowInvalid:
            return None
        # Beside decimal commas, 1.234 is a thousand and more.
        dotted = self._marks == {","} and pc.any(pc.match_substring(cells, ".")).as_py()
        return None if dotted and not self._stated_decimal else values.to_numpy()

    def _decimal(self, name: str, cell: str) -> str:
        """The decimal mark to read a cell with."""
        if self._stated_decimal:
            return self._stated_decimal
        if len(self._marks) == 1:
            return next(iter(self._marks))
        with_dot, with_comma = parse_number(cell, "."), parse_number(cell, ",")
        if "," in cell and with_dot is not None and with_comma is not None:
            row = pc.index(self._sheet.columns[name], cell).as_py()
            raise InputError(
                f"{self._where(name, row)} could be {with_dot:g} or {with_comma:g}. "
                "Give the data set decimal: '.' or decimal: ','."
            )
        return "," if with_dot is None else "."

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks that cells near the top of the sheet cannot be read without."""
        marks = set()
        for cells in list(self._sheet.columns.values())[:100]:
            sample = [cell for cell in cells[:30].to_pylist() if not is_hole(cell)]
            readable = {m for m in ".," if all(parse_number(c, m) is not None for c in sample)}
            if len(readable) == 1:
                marks |= readable
        return marks

    def _distinct(self, name: str) -> tuple[list[str], Ints]:
        encoded = self._sheet.columns[name].combine_chunks().dictionary_encode()
        return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()

    def _refuse(self, name: str, rows: Ints) -> None:
        if len(rows):
            raise InputError(
                f"{self._where(name, rows[0])} is not a finite number like the rest. Mend it, "
                "leave it empty if it is missing, or list the column under 'categorical' or 'drop'."
            )

    def _where(self, name: str, row: int) -> str:
        cell = self._sheet.columns[name][row].as_py()
        return f"{self._sheet.origin}, line {self._sheet.lines[row]}: {cell!r} in column {name!r}"


def _numbers_first(key: str) -> tuple[bool, float, str]:
    number = parse_number(key, ".")
    return number is None, number or 0.0, key


def is_id(name: str, values: Floats, categorical: bool) -> bool:
    """Whether a column only tells rows apart: in a file sorted by class it would predict well."""
    values = values[~np.isnan(values)]
    if len(values) < _MANY or (values != values.round()).any():
        return False
    n_distinct = len(np.unique(values))
    is_counter = n_distinct == len(values) == np.ptp(values) + 1
    nearly_distinct = n_distinct >= 0.9 * len(values)
    return bool(is_counter or (nearly_distinct and (categorical or _ID_NAME.search(name))))
