"""A table of cells: what every reader returns."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbrun.arrays import Floats, Ints, Labels
from imbrun.errors import InputError, suggest

#: Trimmed text, without nulls.
Texts: TypeAlias = pa.ChunkedArray
#: Text, or numbers where the format has stored them as such, with NaN for a missing one.
Cells: TypeAlias = Texts | Floats | Ints
Declared: TypeAlias = Literal["number", "date", "category", "text"]

#: The name of a column whose header cell is empty, before its number.
UNNAMED = "unnamed "


@dataclass(frozen=True)
class Sheet:
    """Columns, with what the file itself says about them."""

    #: The file, as errors name it.
    origin: str
    columns: dict[str, Cells]
    #: The line of each row or, where `unit` is "row", its number.
    lines: Ints
    #: Columns whose name was taken, such as the second `size` as `size.1`, with that name.
    renamed: dict[str, str]
    unit: str = "line"
    has_header: bool = True
    separator: str = ""
    #: The columns of a text file, a workbook or a data frame, with those that hold nothing.
    width: int = 0
    #: Whether a sparse file numbers its features from 0 or from 1.
    first_index: int | None = None
    declared: dict[str, Declared] = field(default_factory=dict)
    #: The declared dates that come with a format, in the codes of `strptime`.
    date_formats: dict[str, str] = field(default_factory=dict)
    targets: tuple[str, ...] = ()
    #: Columns that are no features by the source's own account, each with the reason.
    ignored: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    #: Where the rows come from several files: each row's file, and the fold that tests it or -1.
    files: Labels | None = None
    folds: Ints | None = None
    #: Each row's place among its file's rows as pandas counts them, unless that is 0, 1, 2, ...
    places: Ints | None = None

    @classmethod
    def from_columns(
        cls, origin: str, names: Sequence[str], columns: Sequence[Cells], lines: Ints | None = None
    ) -> "Sheet":
        """Give each column a name of its own."""
        if not len(columns) or not len(columns[0]):
            raise InputError(f"{origin} has no rows of data.")
        given: dict[str, str] = {}
        twins: Counter[str] = Counter()
        for name in names:
            unique = name
            while unique in given:
                twins[name] += 1
                unique = f"{name}.{twins[name]}"
            given[unique] = name
        renamed = {unique: name for unique, name in given.items() if unique != name}
        named = dict(zip(given, columns, strict=True))
        if lines is None:
            return cls(origin, named, np.arange(1, len(columns[0]) + 1), renamed, unit="row")
        return cls(origin, named, lines, renamed)

    @classmethod
    def from_matrix(cls, origin: str, X: Floats, y: Cells) -> "Sheet":
        """Features that have only their numbers for names, and their classes."""
        names = [*(str(j) for j in range(1, X.shape[1] + 1)), "class"]
        return cls.from_columns(origin, names, [*X.T, y])

    def __len__(self) -> int:
        return len(self.lines)

    def named(self, column: str) -> str | None:
        """The column with this name, in any letter case."""
        if column in self.columns:
            return column
        alike = [name for name in self.columns if name.casefold() == column.casefold()]
        return alike[0] if len(alike) == 1 else None

    def find(self, column: str) -> str:
        """The column with this name, or at this position."""
        if name := self.named(column):
            return name
        names = list(self.columns)
        position = {"first": "1", "last": str(len(names))}.get(column, column)
        if position.isdecimal() and len(position) < 10 and 1 <= int(position) <= len(names):
            return names[int(position) - 1]
        raise InputError(f"{self.origin} has no column {column!r}. {suggest(column, names)}")

    def where(self, name: str, row: int) -> str:
        """A cell and its place, as an error names them."""
        file = self.origin if self.files is None else self.files[row]
        [cell] = as_text(self.columns[name][row : row + 1])
        return f"{file}, {self.unit} {self.lines[row]}: {cell[:60]!r} in column {name!r}"


def texts(cells: Iterable[str]) -> Texts:
    """The cells without the white space around them."""
    return pc.utf8_trim_whitespace(pa.chunked_array([list(cells)], pa.string()))


def cell_text(value: Any) -> str:
    """A stored value as a text file would have it."""
    if value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def as_text(cells: Cells) -> list[str]:
    """Cells as a text file would have them."""
    if isinstance(cells, np.ndarray):
        return list(map(cell_text, cells.tolist()))
    return cells.to_pylist()


def distinct(cells: Cells) -> tuple[list[str], Ints]:
    """The different cells as text, and each row's place among them."""
    if isinstance(cells, np.ndarray):
        values, places = np.unique(cells, return_inverse=True)
        return as_text(values), places
    encoded = cells.dictionary_encode().combine_chunks()
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
