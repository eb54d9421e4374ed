"""The table model behind every output format."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

DIGITS = 3
LEAK_MARK = "§"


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
    leaky: bool = False
    #: Beside a p-value, by how much the first method is ahead.
    lead: float = math.nan

    def ours(self) -> str:
        """The value with its standard deviation and its mark."""
        if math.isnan(self.value):
            return self.mark
        marks = self.mark + LEAK_MARK * self.leaky
        if not math.isnan(self.lead):
            least = 10**-self.digits
            p_value = f"{max(self.value, least):.{self.digits}f}"
            return f"{'<' * (self.value < least)}{p_value}{marks} ({self.lead:+.{DIGITS}f})"
        spread = "" if math.isnan(self.spread) else f" ± {self.spread:.{self.digits}f}"
        return f"{self.value:z.{self.digits}f}{spread}{marks}"

    def as_printed(self) -> str:
        """The published figure, with all its digits."""
        if math.isnan(self.printed):
            return ""
        exact, padded = f"{self.printed:.10g}", f"{self.printed:.{self.digits}f}"
        return max(exact, padded, key=len)

    def difference(self) -> str:
        """Ours less the published figure."""
        gap = self.value - self.printed
        if math.isnan(gap) or not math.isnan(self.lead):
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
    def printed_in_a_column(self) -> bool:
        """Whether each row's cells have one published figure in common, to be shown once."""
        shared = all(len({entry.as_printed() for entry in row}) == 1 for _, row in self.rows)
        return self.compares and shared and len(self.columns) > 1

    @property
    def n_stubs(self) -> int:
        """How many cells of a line are labels."""
        return len(self.stubs) + self.compares

    def header(self) -> list[str]:
        """The text above each column of `lines`."""
        return [*self.stubs, *["printed" * self.printed_in_a_column] * self.compares, *self.columns]

    def lines(self) -> list[Line]:
        """Each row as text, followed by its published figures and differences if it has any."""
        lines, compares, n_stubs = [], self.compares, self.n_stubs
        in_a_column = self.printed_in_a_column
        for labels, entries in self.rows:
            bold = frozenset(n_stubs + at for at, entry in enumerate(entries) if entry.best)
            if in_a_column:
                gaps = [entry.difference() for entry in entries]
                cells = [
                    e.ours() + f" ({gap})" * bool(gap) for e, gap in zip(entries, gaps, strict=True)
                ]
                lines.append(Line([*labels, entries[0].as_printed(), *cells], bold, True))
                continue
            lines.append(
                Line([*labels, *["ours"] * compares, *map(Entry.ours, entries)], bold, True)
            )
            for name, text in (("printed", Entry.as_printed), ("difference", Entry.difference)):
                if any(cells := list(map(text, entries))):
                    lines.append(Line([*[""] * len(labels), name, *cells], frozenset(), False))
        return lines
