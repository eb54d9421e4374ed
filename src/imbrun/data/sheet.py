"""A table of text cells: what every reader returns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbrun.arrays import Ints
from imbrun.errors import InputError, suggest

#: The number of a line in its file, and its cells.
Row = tuple[int, Sequence[str]]

_CHUNK_CELLS = 200_000


@dataclass(frozen=True)
class Sheet:
    """Columns of trimmed text, with what the file itself says about them."""

    #: The file, as errors name it.
    origin: str
    columns: dict[str, pa.ChunkedArray]
    lines: Ints
    #: Columns whose name was taken, such as the second `size` as `size.1`, with that name.
    renamed: dict[str, str]
    has_header: bool = True
    target: str | None = None
    categorical: frozenset[str] = frozenset()
    #: Columns that the source marks as no features.
    ignored: frozenset[str] = frozenset()
    notes: list[str] = field(default_factory=list)

    @classmethod
    def from_rows(cls, origin: str, names: Sequence[str], rows: Iterable[Row]) -> "Sheet":
        """Gather the rows that are not blank. All must have a cell for each name."""
        width = len(names)
        given: dict[str, str] = {}
        for name in names:
            unique, n = name, 0
            while unique in given:
                unique = f"{name}.{(n := n + 1)}"
            given[unique] = name
        filled = (row for row in rows if any(map(str.strip, row[1])))
        lines: list[int] = []
        chunks = []
        while batch := list(islice(filled, max(_CHUNK_CELLS // width, 500))):
            for line, cells in batch:
                if len(cells) != width:
                    raise InputError(
                        f"{origin}, line {line}: {len(cells)} cells, where the table has {width} "
                        "columns. Mend or remove the line."
                    )
            lines += [line for line, _ in batch]
            flat = pa.array(list(chain.from_iterable(cells for _, cells in batch)), pa.string())
            by_column = np.arange(len(flat)).reshape(-1, width).T.ravel()
            chunks.append((pc.utf8_trim_whitespace(flat).take(by_column), len(batch)))
        if not lines:
            raise InputError(f"{origin} has no rows of data.")
        columns = {
            name: pa.chunked_array([chunk.slice(j * n, n) for chunk, n in chunks])
            for j, name in enumerate(given)
        }
        renamed = {unique: name for unique, name in given.items() if unique != name}
        return cls(origin, columns, np.array(lines), renamed)

    def find(self, column: str) -> str:
        """The column with this name, in any letter case, or at this position."""
        names = list(self.columns)
        if column in self.columns:
            return column
        if len(alike := [name for name in names if name.casefold() == column.casefold()]) == 1:
            return alike[0]
        position = {"first": "1", "last": str(len(names))}.get(column, column)
        if position.isdecimal() and 1 <= int(position) <= len(names):
            return names[int(position) - 1]
        raise InputError(f"{self.origin} has no column {column!r}. {suggest(column, names)}")
