"""The columns of a sheet to columns of numbers or of categories."""

import re
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbrun.arrays import Floats, Ints
from imbrun.data import arrow
from imbrun.data.arrow import Texts
from imbrun.data.cells import BLANKS, HOLE_WORDS, category_key, is_hole, is_number, parse_number
from imbrun.data.sheet import UNNAMED, Column, Sheet, as_text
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

    def merges(self, what: str) -> list[str]:
        """Notes on the first few of these."""
        return [f"{' and '.join(map(repr, same))} are one {what}" for same in self.merged[:5]]


class Columns:
    """Reads the columns of one sheet, which share a decimal mark."""

    def __init__(self, sheet: Sheet, decimal: str | None) -> None:
        self._sheet, self._stated_decimal = sheet, decimal
        self._last: tuple[str, tuple[list[str], Ints]] | None = None

    def categories(self, name: str, holes: frozenset[str] = BLANKS) -> Categories:
        """The column as categories, whatever it holds."""
        cells, places = self._distinct(name)
        counts = np.bincount(places)
        spellings: dict[str, list[str]] = {}
        for at in np.argsort(-counts, kind="stable"):
            if cells[at].casefold() not in holes:
                spellings.setdefault(category_key(cells[at]), []).append(cells[at])
        # UCI's test files end each row with a full stop, and their training files do not.
        for key in [key for key in spellings if key.endswith(".")]:
            if (bare := category_key(spellings[key][0][:-1])) != key and bare in spellings:
                spellings[bare] += spellings.pop(key)
        keys = sorted(spellings, key=_numbers_first)
        code_of = {cell: code for code, key in enumerate(keys) for cell in spellings[key]}
        return Categories(
            [key if is_number(key) else spellings[key][0] for key in keys],
            np.array([code_of.get(cell, -1) for cell in cells])[places],
            [spellings[key] for key in keys if len(spellings[key]) > 1],
        )

    def numbers(self, name: str) -> Floats | None:
        """The column as numbers, or None if it mostly holds words."""
        cells = self._sheet.columns[name]
        parsed = cells if isinstance(cells, np.ndarray) else self._parse(name, cells)
        if parsed is None:
            return None
        values: Floats = np.add(parsed, 0.0, dtype=np.float64)  # One zero and one NaN to hash.
        if not np.isfinite(values).all():
            self._refuse(name, np.flatnonzero(np.isinf(values)))
            values[np.isnan(values)] = np.nan
        return values

    def names_rows(self, name: str) -> bool:
        """Whether nearly every row has a category of its own."""
        cells, places = self._distinct(name)
        if len(cells) < 0.9 * _MANY:
            return False
        words, holes = list(map(str.casefold, cells)), BLANKS | HOLE_WORDS
        n_filled = np.count_nonzero(np.array([word not in holes for word in words])[places])
        return bool(n_filled >= _MANY and len(set(words) - holes) >= 0.9 * n_filled)

    def _parse(self, name: str, texts: Texts) -> Floats | None:
        """Arrow reads the plain numbers, and each other spelling is looked at once."""
        decimal = self._stated_decimal or ("," if self._has_decimal_commas else ".")
        values, odd = plain_numbers(texts, decimal)
        if not len(odd):
            return values
        n_plain = len(values) - len(odd)
        cells, places = _distinct(arrow.take(texts, odd) if n_plain else texts)
        holes = np.array([is_hole(cell) for cell in cells])
        numeric = np.array([is_number(cell) for cell in cells])
        n_numbers, n_filled = n_plain + numeric[places].sum(), n_plain + (~holes[places]).sum()
        if 2 * n_numbers <= n_filled > 0:
            n_distinct = numeric.sum() + len(np.unique(np.delete(values, odd)))
            if n_distinct <= _MANY:
                return None
        parsed = [parse_number(cell, self._decimal(name, cell)) for cell in cells]
        values[odd] = np.array(parsed, dtype=np.float64)[places]
        self._refuse(name, odd[np.isnan(values[odd]) & ~holes[places]])
        return values

    def _decimal(self, name: str, cell: str) -> str:
        """The decimal mark to read a cell with."""
        if self._stated_decimal:
            return self._stated_decimal
        if len(self._marks) == 1:
            return next(iter(self._marks))
        with_dot, with_comma = parse_number(cell, "."), parse_number(cell, ",")
        if "," in cell and with_dot is not None and with_comma is not None:
            row = self._sheet.text(name).index(cell)
            raise InputError(
                f"{self._where(name, row)} could be {with_dot:g} or {with_comma:g}. "
                "Give the data set decimal: '.' or decimal: ','."
            )
        return "," if with_dot is None else "."

    @cached_property
    def _samples(self) -> list[list[str]]:
        """Text cells near the top of the sheet, column by column."""
        columns = islice(self._sheet.columns.values(), 100)
        return [as_text(cells[:30]) for cells in columns if not isinstance(cells, np.ndarray)]

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks that the samples cannot be read without."""
        marks = set()
        for cells in self._samples:
            sample = {cell for cell in cells if not is_hole(cell)}
            readable = {m for m in ".," if all(parse_number(c, m) is not None for c in sample)}
            if len(readable) == 1:
                marks |= readable
        return marks

    @cached_property
    def _has_decimal_commas(self) -> bool:
        return any("," in "".join(cells) for cells in self._samples) and self._marks == {","}

    def _distinct(self, name: str) -> tuple[list[str], Ints]:
        # A column of words is asked for several times in a row.
        if self._last is None or self._last[0] != name:
            self._last = name, _distinct(self._sheet.columns[name])
        return self._last[1]

    def _refuse(self, name: str, rows: Ints) -> None:
        if len(rows):
            raise InputError(
                f"{self._where(name, rows[0])} is not a finite number like the rest. Mend it, "
                "leave it empty if it is missing, or list the column under 'categorical' or 'drop'."
            )

    def _where(self, name: str, row: int) -> str:
        [cell] = as_text(self._sheet.columns[name][row : row + 1])
        return f"{self._sheet.where(row)}: {cell!r} in column {name!r}"


def plain_numbers(cells: Texts, decimal: str = ".") -> tuple[Floats, Ints]:
    """The numbers that are written as a program writes them, and the rows that hold no such."""
    if decimal == ",":
        # Beside decimal commas, 1.234 is a thousand and more.
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return np.full(len(cells), np.nan), np.arange(len(cells))
        cells = pc.replace_substring(cells, ",", ".")
    with suppress(pa.ArrowInvalid):
        return arrow.to_numpy(cells.cast(pa.float64())), np.arange(0)
    # No way to write a hole ends in a digit.
    ends_in_digit = pc.ascii_is_decimal(pc.utf8_slice_codeunits(cells, -1))
    values, plain = np.full(len(cells), np.nan), arrow.to_numpy(ends_in_digit)
    with suppress(pa.ArrowInvalid):
        values[plain] = arrow.to_numpy(cells.filter(ends_in_digit).cast(pa.float64()))
        return values, np.flatnonzero(~plain)
    return values, np.arange(len(cells))


def _distinct(cells: Column) -> tuple[list[str], Ints]:
    """The different cells as text, and each row's place among them."""
    if isinstance(cells, np.ndarray):
        values = np.unique(cells)
        return as_text(values), np.searchsorted(values, cells)
    chunks = cells.dictionary_encode().chunks
    places = arrow.to_numpy(pa.chunked_array([chunk.indices for chunk in chunks]))
    return chunks[-1].dictionary.to_pylist(), places


def _numbers_first(key: str) -> tuple[bool, float, str]:
    number = parse_number(key, ".")
    return number is None, number or 0.0, key


def is_id(name: str, values: Floats) -> bool:
    """Whether numbers only tell rows apart: in a file sorted by class they would predict well."""
    top, named = values[:_MANY].tolist(), _ID_NAME.search(name)
    if (len(set(top)) < len(top) and not named) or any(value % 1 > 0 for value in top):
        return False
    values = values[~np.isnan(values)]
    if len(values) < _MANY:
        return False
    may_count = float(values.max()) - float(values.min()) + 1 == len(values)
    if not (named or may_count) or (values != values.round()).any():
        return False
    return len(np.unique(values)) >= len(values) * (0.9 if named else 1)
