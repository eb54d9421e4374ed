"""Further rows of a table, from another file or a data frame, matched to the table's columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from imbrun.arrays import Floats
from imbrun.data.columns import Column, ColumnReader
from imbrun.data.notes import TableError
from imbrun.data.readers import read_sheet
from imbrun.data.sheet import Cells, Sheet
from imbrun.data.spec import DataSpec
from imbrun.words import listed


def decimal_mark(columns: Sequence[Column]) -> str:
    """The one mark that these columns were written with, or "" if they show none or both."""
    marks = {column.convention for column in columns if column.kind == "number"} - {""}
    return marks.pop() if len(marks) == 1 else ""


@dataclass(frozen=True)
class Layout:
    """How the file of a data set names its columns and writes its numbers and dates."""

    target: str = "class"
    has_header: bool = True
    #: If the columns have only numbers for names: how many they are, and the target's number.
    width: int = 0
    target_number: int = 0
    #: The number that a sparse file gives its first feature.
    first_index: int = 1
    #: The names that several of its columns have.
    repeated: frozenset[str] = frozenset()
    #: What the config says, where a file leaves it in doubt.
    decimal: str | None = None
    day_first: bool | None = None

    @classmethod
    def of(cls, sheet: Sheet, spec: DataSpec, target: str) -> Self:
        """That of a data set's own sheet."""
        layout = cls(
            target,
            sheet.has_header,
            repeated=frozenset(sheet.renamed.values()),
            decimal=spec.decimal,
            day_first=spec.day_first,
        )
        if not sheet.has_header:
            return replace(layout, width=sheet.width, target_number=int(target))
        names = list(sheet.columns)
        if any(name not in (str(number), target) for number, name in enumerate(names, 1)):
            return layout
        first_index = 1 if sheet.first_index is None else sheet.first_index
        target_number = names.index(target) + 1
        return replace(
            layout, width=len(names), target_number=target_number, first_index=first_index
        )

    def open(self, path: Path) -> Sheet:
        """The sheet of a further file, which is taken to have a header if the first file has."""
        sheet = read_sheet(path)
        if sheet.has_header and not self.has_header and sheet.first_index is None:
            return read_sheet(path, header=False)
        if not sheet.has_header and not self.width:
            return read_sheet(path, header=True)
        return sheet

    def reader(self, sheet: Sheet, needed: Sequence[str]) -> ColumnReader:
        """A reader of a further sheet, or an error that names the `needed` columns it lacks."""
        if self.width and sheet.first_index is not None:
            sheet = self._with_all_zeros(sheet, sheet.first_index)
        elif self.width and not sheet.has_header:
            sheet = self._by_position(sheet)
        lacking = [name for name in needed if sheet.named(name) is None]
        if lacking:
            what = "the column" if len(lacking) == 1 else "the columns"
            raise TableError(
                f"{sheet.origin} lacks {what} {listed(lacking)}, which the training rows have. "
                "Add or rename what is lacking; its cells may be empty."
            )
        repeated = set(sheet.renamed.values()) - self.repeated
        if doubled := [name for name in needed if sheet.named(name) in repeated]:
            raise TableError(
                f"{sheet.origin} has several columns named {listed(doubled)}, and the training "
                "rows have one. Remove or rename the others."
            )
        spec = DataSpec.model_construct(decimal=self.decimal, day_first=self.day_first)
        return ColumnReader(sheet, spec)

    def read(self, sheet: Sheet, columns: Sequence[Column]) -> Floats:
        """These columns of a further sheet, coded as in the data set."""
        reader = self.reader(sheet, [column.name for column in columns])
        # A column of small whole numbers has shown no mark, but a further row may have 1.500.
        mark = decimal_mark(columns)
        marked = [
            replace(column, convention=mark)
            if column.kind == "number" and not column.convention
            else column
            for column in columns
        ]
        return np.column_stack([reader.read_as(column) for column in marked])

    def _with_all_zeros(self, sheet: Sheet, first_index: int) -> Sheet:
        """A sparse file leaves out a first or last feature that is 0 in all its rows."""
        *_, classes = sheet.columns.values()
        shift, zeros = first_index - self.first_index, np.zeros(len(sheet))
        columns = {str(n): sheet.columns.get(str(n - shift), zeros) for n in range(1, self.width)}
        return replace(sheet, columns=columns | {self.target: classes})

    def _by_position(self, sheet: Sheet) -> Sheet:
        """Without a header, a sheet must have the same columns, with or without the target."""
        numbers = list(range(1, self.width + 1))
        if sheet.width == self.width - 1:
            numbers.remove(self.target_number)
        if sheet.width != len(numbers):
            raise TableError(
                f"{sheet.origin} has {sheet.width} columns and no header. Give it the {self.width} "
                "columns of the training rows in their order, with or without the target."
            )
        columns: dict[str, Cells] = {}
        for position, number in enumerate(numbers, 1):
            name = self.target if number == self.target_number else str(number)
            columns[name] = sheet.columns.get(str(position), np.full(len(sheet), np.nan))
        return replace(sheet, columns=columns)
