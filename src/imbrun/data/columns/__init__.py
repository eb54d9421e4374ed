"""The one step that decides what a column is, in every format: numbers, dates or categories."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np
import pyarrow.compute as pc

from imbrun.arrays import MOST_CATEGORIES, Floats, Mask
from imbrun.data.columns.categories import Categories, categorise, look_up
from imbrun.data.columns.cells import BLANKS, MISSING_WORDS, is_number, parse_number
from imbrun.data.columns.dates import (
    DAY_FIRST,
    MONTH_FIRST,
    YEAR_FIRST,
    date_readings,
    may_be_dates,
)
from imbrun.data.columns.numbers import (
    MANY,
    are_amounts,
    has_odd_dots,
    is_text,
    may_mark_thousands,
    number_readings,
    unit_of,
    without_unit,
)
from imbrun.data.notes import Note, TableError, left_out
from imbrun.data.sheet import Cells, Sheet, as_text, distinct, texts
from imbrun.data.spec import DataSpec


@dataclass(frozen=True)
class Column:
    """A feature, with all that it takes to read further rows of it."""

    name: str
    kind: Literal["number", "date", "category"]
    #: The names behind the codes 0, 1, ...
    categories: tuple[str, ...] = ()
    ignores_case: bool = False
    #: The decimal mark, or the order of day and month, if it made a difference.
    convention: str = ""
    #: The cells that stand for a missing value, in lower case.
    missing: frozenset[str] = frozenset()
    unit: str = ""
    #: Whether it has only whole numbers, in which a dot marks thousands.
    dots_mark_thousands: bool = False

    @property
    def width(self) -> int:
        """The columns that it takes once categories are one-hot."""
        return min(len(self.categories) or 1, MOST_CATEGORIES + 1)


class ReadColumn(NamedTuple):
    """A column and its values. Text that only names the rows has none."""

    column: Column
    values: Floats | None
    notes: list[Note]


class ColumnReader:
    """Reads the columns of one sheet, which settle each other's decimal mark and date order."""

    def __init__(self, sheet: Sheet, spec: DataSpec, *, finds_ids: bool = False) -> None:
        self.sheet, self._finds_ids = sheet, finds_ids
        self._stated = set(map(sheet.find, spec.categorical))
        self._kept = self._stated | set(map(sheet.find, spec.keep))
        self._numeric = set(map(sheet.find, spec.numeric))
        self._missing = frozenset(word.casefold() for word in spec.missing)
        order = {True: DAY_FIRST, False: MONTH_FIRST, None: None}[spec.day_first]
        self._stated_as = {"number": spec.decimal, "date": order}
        self._usual = cache(partial(usual_convention, sheet))

    def is_categorical(self, name: str) -> bool:
        """Whether the config or the format says that a column holds categories."""
        is_declared = self.sheet.declared.get(name) == "category" and name not in self._numeric
        return is_declared or name in self._stated

    def categories(
        self, name: str, missing: Collection[str] = BLANKS, *, exact: bool = False
    ) -> Categories:
        """The column as categories, whatever it holds."""
        if self.sheet.declared.get(name) == "category":
            missing = set(missing) - (BLANKS - {""})
        cells, places = distinct(self.sheet.columns[name])
        return categorise(cells, places, missing, exact=exact or self.is_categorical(name))

    def read(self, name: str) -> ReadColumn:
        """Decide what a column is, and read it so."""
        if self.is_categorical(name):
            return self._as_categories(name)
        column = Column(name, "number", missing=self._missing)
        declared = self.sheet.declared.get(name)
        cells = self._cells(column)
        if isinstance(cells, np.ndarray) or name in self._numeric:
            return self._settled(replace(column, unit=unit_of(cells)), number_readings(cells))
        if declared != "date":
            readings = number_readings(cells)
            values = next(iter(readings.values()))
            if declared == "number" or not is_text(cells, values):
                # Digits that are declared as text are codes, but many different amounts are not.
                if declared != "text" or are_amounts(cells, values):
                    return self._settled(replace(column, unit=unit_of(cells)), readings)
                found = self._as_categories(name)
                note = Note(
                    "guess",
                    f"{name!r} is digits that the file declares as text",
                    "numeric",
                    (name,),
                )
                return found._replace(notes=[*found.notes, note])
        if declared == "date" or may_be_dates(cells):
            readings = date_readings(cells, self.sheet.date_formats.get(name, ""))
            values = next(iter(readings.values()))
            n_strays = np.isinf(values).sum()
            is_many = np.isfinite(values).sum() > n_strays and len(cells.unique()) > MANY
            if declared == "date" or not n_strays or is_many:
                return self._settled(replace(column, kind="date"), readings)
        return self._as_categories(name)

    def read_as(self, column: Column) -> Floats:
        """Further rows of a known column. A new category has the code after the last."""
        column = replace(column, name=self.sheet.find(column.name))
        cells = self._cells(column)
        if column.kind == "category":
            return _known_categories(cells, column)
        if column.kind == "date":
            written = texts(as_text(cells)) if isinstance(cells, np.ndarray) else cells
            readings = date_readings(written, self.sheet.date_formats.get(column.name, ""))
        else:
            readings = number_readings(without_unit(cells, column.unit))
        return np.asarray(self._settled(column, readings).values)

    def _cells(self, column: Column) -> Cells:
        """The cells, with those emptied that the user calls missing."""
        cells = self.sheet.columns[column.name]
        if isinstance(cells, np.ndarray) or not column.missing:
            return cells
        return pc.if_else(pc.is_in(pc.utf8_lower(cells), texts(column.missing)), "", cells)

    def _as_categories(self, name: str) -> ReadColumn:
        """NA is a missing value, unless the column is said to be categorical and has no numbers."""
        if self._finds_ids and name not in self._kept and _names_rows(self.sheet.columns[name]):
            sample = max(as_text(self.sheet.columns[name][:3]), key=len)[:40]
            reason = f"looks like an id: it is text, such as {sample!r}, and seldom repeats"
            return ReadColumn(Column(name, "category"), None, [left_out(name, reason)])
        missing = self._missing | ({""} if self.sheet.declared.get(name) == "category" else BLANKS)
        found, notes = self.categories(name, missing), []
        words = [word for word in found.names if word.casefold() in MISSING_WORDS]
        has_numbers = name in self._stated and any(map(is_number, found.names))
        if words and (not self.is_categorical(name) or has_numbers):
            found = self.categories(name, missing := missing | MISSING_WORDS)
            if not has_numbers:
                text = f"{words[0]!r} in {name!r} is a missing value, and no category"
                notes.append(Note("guess", text, "categorical", (name,)))
        notes += found.merges(name, "category")
        column = Column(name, "category", tuple(found.names), found.ignores_case, missing=missing)
        return ReadColumn(column, np.where(found.codes < 0, np.nan, found.codes), notes)

    def _settled(self, column: Column, readings: dict[str, Floats]) -> ReadColumn:
        """The one right reading of numbers or dates. Each cell must be one, or missing."""
        convention, notes = self._convention(column, readings)
        values = np.require(readings[convention], requirements="W")
        values += 0.0  # One zero to hash.
        if column.missing:
            sentinels = [parse_number(word, ".") for word in column.missing]
            values[np.isin(values, [number for number in sentinels if number is not None])] = np.nan
        if not np.isfinite(values).all():
            self._refuse(column, np.isinf(values))
            values[np.isnan(values)] = np.nan  # And one NaN.
        by_dots = convention == "," and not (values % 1 > 0).any()
        settled = replace(column, convention=convention, dots_mark_thousands=by_dots)
        return ReadColumn(settled, values, notes)

    def _convention(self, column: Column, readings: dict[str, Floats]) -> tuple[str, list[Note]]:
        """The decimal mark or date order: stated, or clear from this column or from the others."""
        name, kind, separator = column.name, column.kind, self.sheet.separator
        stated = "." if self.sheet.declared.get(name) == "number" else self._stated_as[kind]
        if len(readings) == 1:
            return next(iter(readings)), []
        if stated in readings:
            return stated, []
        is_open = kind == "date" or may_mark_thousands(self.sheet.columns[name], separator)
        usual = self._usual(kind) if is_open or separator in (";", "\t", "|") else None
        first, second = list(readings.values())[:2]
        row = int(((first != second) & ~np.isnan(first)).argmax())
        is_contested = usual == "." and has_odd_dots(self.sheet.columns[name])
        if usual in readings and not is_contested and YEAR_FIRST not in readings:
            [cell] = as_text(self.sheet.columns[name][row : row + 1])
            way = f"with the {usual}" if kind == "date" else f"as {readings[usual][row]:g}"
            return usual, [Note("guess", f"{cell!r} in {name!r} is read {way}, as others suggest")]
        if column.convention in readings or not is_open:
            return column.convention or ".", []
        where = self.sheet.where(name, row)
        if kind == "date":
            orders = " or the ".join(readings)
            remedy = "Give the data set day_first: true or false, or write the dates as 2024-12-31."
            raise TableError(
                f"{where} could have the {orders}. {remedy}", "day_first", (True, False)
            )
        question = f"{where} could be {readings['.'][row]:g} or {readings[','][row]:g}."
        remedy = "Give the data set decimal: '.' or decimal: ','."
        raise TableError(f"{question} {remedy}", "decimal", (".", ","))

    def _refuse(self, column: Column, is_stray: Mask) -> None:
        if is_stray.any():
            raise TableError(
                f"{self.sheet.where(column.name, int(is_stray.argmax()))} is not a {column.kind} "
                "like the rest. Mend it, list it under 'missing' if it stands for no value, or "
                "list the column under 'categorical' or 'drop'.",
                "drop",
                (column.name,),
            )


def _known_categories(cells: Cells, column: Column) -> Floats:
    """The codes of further cells. A word such as NA is missing, unless it is a known category."""
    found, places = distinct(cells)
    codes = look_up(
        found,
        column.categories,
        ignores_case=column.ignores_case,
        are_numbers=isinstance(cells, np.ndarray),
    )
    is_new = np.equal(codes, len(column.categories))
    is_blank = [cell.casefold() in BLANKS or cell.casefold() in MISSING_WORDS for cell in found]
    is_listed = [cell.casefold() in column.missing for cell in found]
    return np.where(is_new & is_blank | is_listed, np.nan, codes)[places]


def usual_convention(sheet: Sheet, kind: str) -> str | None:
    """The decimal mark or the date order of the columns that can be read with only one."""
    found = set()
    for cells in islice(sheet.columns.values(), 200):
        if isinstance(cells, np.ndarray) or (kind == "date" and not may_be_dates(cells)):
            continue
        readings = (date_readings if kind == "date" else number_readings)(cells[:1000])
        if len(readings) == 1:
            found |= {key for key in readings if key and not np.isinf(readings[key]).any()}
    return found.pop() if len(found) == 1 else None


def _names_rows(cells: Cells) -> bool:
    """Whether nearly every row has a text of its own."""
    if isinstance(cells, np.ndarray) or len(cells.unique()) < 0.9 * MANY:
        return False
    filled = cells.filter(pc.invert(pc.is_in(pc.utf8_lower(cells), texts(BLANKS | MISSING_WORDS))))
    return len(filled) >= MANY and len(filled.unique()) >= 0.9 * len(filled)
