"""A table of cells: what every reader returns."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from imbrun.arrays import Floats, Ints, Labels
from imbrun.data import arrow
from imbrun.data.arrow import Texts
from imbrun.data.limits import check_table
from imbrun.errors import InputError, suggest

#: The number of a line in its file, and its cells.
Row = tuple[int, Sequence[str]]
#: Trimmed text, or numbers where the format has stored them as such, with NaN for a hole.
Column: TypeAlias = Texts | Floats | Ints

#: The name of a column whose header cell is empty, before its number.
UNNAMED = "unnamed "
_BLOCK_CELLS = 200_000


class Block(NamedTuple):
    """Some rows of a text file, column by column."""

    lines: Ints
    columns: list[Texts]


@dataclass(frozen=True)
class Sheet:
    """Columns, with what the file itself says about them."""

    #: The file, as errors name it.
    origin: str
    columns: dict[str, Column]
    #: The line of each row or, where `unit` is "row", its number.
    lines: Ints
    #: Columns whose name was taken, such as the second `size` as `size.1`, with that name.
    renamed: dict[str, str]
    unit: str = "line"
    has_header: bool = True
    target: str | None = None
    #: A column that could not be read, and would have been the default target.
    lost_target: str | None = None
    categorical: frozenset[str] = frozenset()
    #: Columns that the source marks as no features.
    ignored: frozenset[str] = frozenset()
    notes: list[str] = field(default_factory=list)
    #: Where the rows come from several files: each row's file, and the fold that tests it or -1.
    files: Labels | None = None
    folds: Ints | None = None

    @classmethod
    def from_columns(
        cls, origin: str, names: Sequence[str], columns: Sequence[Column], lines: Ints | None = None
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
    def from_blocks(cls, origin: str, names: Sequence[str], blocks: Iterable[Block]) -> "Sheet":
        """Join blocks that have a column for each name."""
        found = [block for block in blocks if len(block.lines)]
        columns = [
            pa.chunked_array([chunk for part in parts for chunk in part.chunks])
            for parts in zip(*(block.columns for block in found), strict=True)
        ]
        lines = np.concatenate([block.lines for block in found]) if found else None
        return cls.from_columns(origin, names, columns, lines)

    @classmethod
    def from_matrix(cls, origin: str, X: Floats, y: Column) -> "Sheet":
        """Features that have only their numbers for names, and their classes."""
        names = [*(str(j) for j in range(1, X.shape[1] + 1)), "class"]
        return cls.from_columns(origin, names, [*X.T, y])

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, column: str) -> str:
        """The column with this name, in any letter case, or at this position."""
        if column in self.columns:
            return column
        names = list(self.columns)
        if len(alike := [name for name in names if name.casefold() == column.casefold()]) == 1:
            return alike[0]
        position = {"first": "1", "last": str(len(names))}.get(column, column)
        if position.isdecimal() and len(position) < 10 and 1 <= int(position) <= len(names):
            return names[int(position) - 1]
        raise InputError(f"{self.origin} has no column {column!r}. {suggest(column, names)}")

    def text(self, name: str) -> list[str]:
        """The cells of a column as text."""
        return as_text(self.columns[name])

    def where(self, row: int) -> str:
        """The place of a row, as an error names it."""
        file = self.origin if self.files is None else self.files[row]
        return f"{file}, {self.unit} {self.lines[row]}"


def as_text(cells: Column) -> list[str]:
    """Cells as a text file would have them."""
    if isinstance(cells, np.ndarray):
        return ["" if value != value else str(value + 0) for value in cells.tolist()]  # No -0.0.
    return cells.to_pylist()


def check_width(origin: str, row: Row, width: int) -> None:
    """Refuse a row that has not a cell for each column."""
    line, cells = row
    if len(cells) != width:
        raise InputError(
            f"{origin}, line {line}: {len(cells)} cells, where the table has {width} columns. "
            "Mend or remove the line."
        )


def gather(origin: str, rows: Iterable[Row], width: int) -> Iterator[Block]:
    """The rows that are not blank. All must have this many cells."""
    check_table(origin, 1, width)
    filled = (row for row in rows if any(map(str.strip, row[1])))
    while batch := list(islice(filled, max(_BLOCK_CELLS // width, 500))):
        for row in batch:
            check_width(origin, row, width)
        flat = arrow.texts(chain.from_iterable(cells for _, cells in batch))
        flat, n = arrow.take(flat, np.arange(len(flat)).reshape(-1, width).T.ravel()), len(batch)
        lines = np.array([line for line, _ in batch])
        yield Block(lines, [flat.slice(j * n, n) for j in range(width)])
