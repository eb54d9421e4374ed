"""The table model behind every output format."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

DIGITS = 3
LEAK_MARK, BETTER, WORSE = "§", "↑", "↓"


class Tally(NamedTuple):
    """How comparisons came out."""

    wins: int
    ties: int
    losses: int
    untested: int

    def __str__(self) -> str:
        tested = f"{self.wins}/{self.ties}/{self.losses}" if any(self[:3]) else "n/a"
        return tested + f" ({self.untested} untested)" * bool(self.untested)


@dataclass(slots=True)
class TableValue:
    """One cell of a table."""

    value: float = math.nan
    spread: float = math.nan
    printed: float = math.nan
    digits: int = DIGITS
    best: bool = False
    #: Stands after the value, or in its place.
    mark: str = ""
    leaky: bool = False
    #: Whether the value is a p-value and, beside one, by how much the first method is ahead.
    is_p: bool = False
    lead: float = math.nan
    #: The p-value against the reference; 1 if significantly better than that, -1 if worse.
    p: float = math.nan
    sign: int = 0
    tally: Tally | None = None

    def ours(self) -> str:
        """The value with its standard deviation and its marks."""
        if math.isnan(self.value):
            return str(self.tally or self.mark)
        marks = self.mark + LEAK_MARK * self.leaky + ("", f" {BETTER}", f" {WORSE}")[self.sign]
        if self.is_p:
            least = 10**-self.digits
            p_value = f"{'<' * (self.value < least)}{max(self.value, least):.{self.digits}f}{marks}"
            return p_value if math.isnan(self.lead) else f"{p_value} ({self.lead:+.{DIGITS}f})"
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
        if math.isnan(gap) or self.is_p:
            return ""
        return f"{gap:+.{self.digits}f}" if round(gap, self.digits) else f"{0:.{self.digits}f}"


def embolden(rivals: list[TableValue], *, lowest: bool = False) -> None:
    """Mark the best of several entries, and every one that prints the same."""
    shown = [round(entry.value, entry.digits) for entry in rivals]
    top = (min if lowest else max)(shown)
    for entry, value in zip(rivals, shown, strict=True):
        entry.best = len(rivals) > 1 and value == top


class TextRow(NamedTuple):
    """A line of text cells, of which the first `Table.n_stubs` are labels."""

    cells: list[str]
    bold: frozenset[int]
    #: Whether it shows our figures, and not published ones or differences.
    ours: bool
    #: Whether a rule above it sets it apart from the lines before.
    ruled: bool = False


@dataclass
class Table:
    """Entries under column labels, in rows that have a label for each stub."""

    file_stem: str
    title: str
    stubs: list[str]
    columns: list[str]
    rows: list[tuple[list[str], list[TableValue]]]
    notes: list[str] = field(default_factory=list)
    quick: bool = False
    #: How many of the last rows sum up those above them.
    n_footers: int = 0

    @cached_property
    def compares(self) -> bool:
        """Whether any cell has a published figure."""
        return any(not math.isnan(entry.printed) for _, row in self.rows for entry in row)

    @cached_property
    def printed_in_a_column(self) -> bool:
        """Whether each row's cells have one published figure in common, to be shown once."""
        shared = (len({entry.as_printed() for entry in row}) == 1 for _, row in self.rows)
        return self.compares and len(self.columns) > 1 and all(shared)

    @property
    def n_stubs(self) -> int:
        """How many cells of a line are labels."""
        return len(self.stubs) + self.compares

    def header(self) -> list[str]:
        """The text above each column of `lines`."""
        return [*self.stubs, *["printed" * self.printed_in_a_column] * self.compares, *self.columns]

    def lines(self) -> list[TextRow]:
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
                lines.append(TextRow([*labels, entries[0].as_printed(), *cells], bold, True))
                continue
            lines.append(
                TextRow([*labels, *["ours"] * compares, *map(TableValue.ours, entries)], bold, True)
            )
            for name, text in (
                ("printed", TableValue.as_printed),
                ("difference", TableValue.difference),
            ):
                if compares and any(cells := list(map(text, entries))):
                    lines.append(TextRow([*[""] * len(labels), name, *cells], frozenset(), False))
        if self.n_footers:
            lines[-self.n_footers] = lines[-self.n_footers]._replace(ruled=True)
        return lines

    def parts(self, widths: Sequence[float], room: float) -> list[list[int]]:
        """The columns in as few parts of like size as fit the room, each with the stubs."""
        stubs, rest = list(range(self.n_stubs)), widths[self.n_stubs :]
        left = room - sum(widths[: self.n_stubs])
        for n_parts in range(1, len(rest) + 1):
            cuts = [math.ceil(len(rest) * at / n_parts) for at in range(n_parts + 1)]
            if n_parts == len(rest) or all(sum(rest[a:b]) <= left for a, b in pairwise(cuts)):
                return [stubs + [self.n_stubs + j for j in range(a, b)] for a, b in pairwise(cuts)]
        return [stubs]
