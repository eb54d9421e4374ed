"""The table model behind every output format."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from imbrun.study.published import matches
from imbrun.study.record import Printed, Value

DIGITS = 3


@dataclass
class Entry:
    """One cell of a table."""

    value: float = math.nan
    spread: float = math.nan
    printed: float = math.nan
    digits: int = DIGITS
    best: bool = False
    #: Stands after the value, or in its place.
    mark: str = ""

    def ours(self) -> str:
        """The value with its standard deviation and its mark."""
        if math.isnan(self.value):
            return self.mark
        spread = "" if math.isnan(self.spread) else f" ± {self.spread:.{self.digits}f}"
        return f"{self.value:z.{self.digits}f}{spread}{self.mark}"

    def as_printed(self) -> str:
        """The published figure, with all its digits."""
        if math.isnan(self.printed):
            return ""
        exact, padded = f"{self.printed:.10g}", f"{self.printed:.{self.digits}f}"
        return max(exact, padded, key=len)

    def difference(self) -> str:
        """Ours less the published figure."""
        gap = self.value - self.printed
        if math.isnan(gap):
            return ""
        return f"{gap:+.{self.digits}f}" if round(gap, self.digits) else f"{0:.{self.digits}f}"


class Line(NamedTuple):
    """A line of text cells, of which the first `Table.n_stubs` are labels."""

    cells: list[str]
    bold: frozenset[int]
    #: Whether it shows our figures, and not published ones or differences.
    ours: bool


@dataclass
class Table:
    """Entries under column labels, in rows that have a label for each stub."""

    file_stem: str
    title: str
    stubs: list[str]
    columns: list[str]
    rows: list[tuple[list[str], list[Entry]]]
    notes: list[str] = field(default_factory=list)
    quick: bool = False

    @property
    def compares(self) -> bool:
        """Whether any cell has a published figure."""
        return any(not math.isnan(entry.printed) for _, row in self.rows for entry in row)

    @property
    def n_stubs(self) -> int:
        """How many cells of a line are labels."""
        return len(self.stubs) + self.compares

    def header(self) -> list[str]:
        """The text above each column of `lines`."""
        return [*self.stubs, *[""] * self.compares, *self.columns]

    def lines(self) -> list[Line]:
        """Each row as text, followed by its published figures and differences if it has any."""
        lines, compares, n_stubs = [], self.compares, self.n_stubs
        for labels, entries in self.rows:
            bold = frozenset(n_stubs + at for at, entry in enumerate(entries) if entry.best)
            lines.append(
                Line([*labels, *["ours"] * compares, *map(Entry.ours, entries)], bold, True)
            )
            for name, text in (("printed", Entry.as_printed), ("difference", Entry.difference)):
                if any(cells := list(map(text, entries))):
                    lines.append(Line([*[""] * len(labels), name, *cells], frozenset(), False))
        return lines


def printed_beside(
    published: list[Printed], axes: dict[str, Value], table: str | None = None
) -> Printed | None:
    """The published figure for a cell: that of the same table, else the most specific."""
    return max(
        (figure for figure in published if matches(figure, axes)),
        key=lambda figure: (
            table in (figure.table or "", f"table{figure.table}"),
            len(figure.axes),
        ),
        default=None,
    )
