"""The table model behind every output format."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from imbrun.report.marks import BETTER, LEAK_MARK, WORSE
from imbrun.report.statistics.estimates import Interval

DIGITS = 3
_ARROWS = {1: f" {BETTER}", 0: "", -1: f" {WORSE}"}


class Tally(NamedTuple):
    """How comparisons came out."""

    wins: int
    #: Those in which the test showed no difference.
    undecided: int
    losses: int
    untested: int
    #: The mean share of splits won, or NaN if none had several splits.
    won: float = math.nan

    def __str__(self) -> str:
        tested = f"{self.wins}/{self.undecided}/{self.losses}"
        if not (self.wins or self.undecided or self.losses):
            tested = "n/a"
        details = [] if math.isnan(self.won) else [f"{self.won:.0%}"]
        if self.untested:
            details.append(f"{self.untested} untested")
        return f"{tested} ({', '.join(details)})" if details else tested


@dataclass(slots=True)
class TableEntry:
    """What a table shows at one row and column."""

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
    #: The share of splits won against the reference.
    won: float = math.nan
    tally: Tally | None = None
    #: Stands after the value, in place of the spread.
    interval: Interval = Interval()  # noqa: RUF009
    #: Whether the value is printed as a percentage.
    is_share: bool = False
    #: For a mean over data sets, their number.
    n_datasets: int | None = None

    def text(self) -> str:
        """The value with its standard deviation or interval, and its marks."""
        if math.isnan(self.value):
            return str(self.tally or self.mark)
        marks = self.mark + (LEAK_MARK if self.leaky else "") + _ARROWS[self.sign]
        if self.is_p:
            least = 10**-self.digits
            below = "<" if self.value < least else ""
            p_value = f"{below}{max(self.value, least):.{self.digits}f}{marks}"
            return p_value if math.isnan(self.lead) else f"{p_value} ({self.lead:+.{DIGITS}f})"
        if self.is_share:
            return f"{self.value:.0%}{marks}"
        spread = "" if math.isnan(self.spread) else f" ± {self.spread:.{self.digits}f}"
        if self.interval.exists:
            low, high = (f"{end:z.{self.digits}f}" for end in self.interval)
            spread = f" [{low}, {high}]"
        return f"{self.value:z.{self.digits}f}{spread}{marks}"

    def text_with_difference(self) -> str:
        """The same, followed by the difference from the published value if there is one."""
        difference = self.difference_text()
        return f"{self.text()} ({difference})" if difference else self.text()

    def printed_text(self) -> str:
        """The published value, with all its digits."""
        if math.isnan(self.printed):
            return ""
        exact, padded = f"{self.printed:.10g}", f"{self.printed:.{self.digits}f}"
        return max(exact, padded, key=len)

    def difference_text(self) -> str:
        """Ours minus the published value."""
        difference = self.value - self.printed
        if math.isnan(difference) or self.is_p:
            return ""
        return (
            f"{difference:+.{self.digits}f}"
            if round(difference, self.digits)
            else f"{0:.{self.digits}f}"
        )


def mark_best(rivals: list[TableEntry], *, lowest: bool = False) -> None:
    """Mark the best of several entries, and every one that prints the same."""
    shown = [round(entry.value, entry.digits) for entry in rivals]
    top = (min if lowest else max)(shown)
    for entry, value in zip(rivals, shown, strict=True):
        entry.best = len(rivals) > 1 and value == top


def _printed_texts(row: list[TableEntry]) -> set[str]:
    """The published values of a row, with "" for any entry that has none but is not blank."""
    return {entry.printed_text() for entry in row if entry.text() or entry.printed_text()}


class TextRow(NamedTuple):
    """A row as it is printed: `Table.n_labels` labels, and then the entries."""

    texts: list[str]
    #: The positions of the texts that are bold.
    bold: frozenset[int] = frozenset()
    #: False for a row of published values or of differences.
    is_ours: bool = True
    has_rule_above: bool = False


@dataclass
class Table:
    """Entries under column headings, in rows that each start with some labels."""

    file_stem: str
    title: str
    #: The headings above the labels of the rows, and above the entries.
    label_headings: list[str]
    columns: list[str]
    rows: list[tuple[list[str], list[TableEntry]]]
    notes: list[str] = field(default_factory=list)
    quick: bool = False
    #: The positions of the rows that have a rule above them.
    ruled: frozenset[int] = frozenset()
    #: What it shows, in a few sentences that stand above it.
    summary: str = ""
    #: Whether it comes before all other tables, wherever the config lists it.
    opens_report: bool = False
    #: Whether nobody asked for it and the leaderboard has its scores. The terminal then omits it.
    repeats_leaderboard: bool = False
    #: Whether a published value is its whole row's, even if the row has only one entry.
    rows_share_printed: bool = False

    @cached_property
    def has_published(self) -> bool:
        """Whether any entry has a published value."""
        return any(not math.isnan(entry.printed) for _, row in self.rows for entry in row)

    @cached_property
    def printed_in_a_column(self) -> bool:
        """Whether each row's entries have one published value in common, to be shown once."""
        shared = (len(_printed_texts(row)) <= 1 for _, row in self.rows)
        may_share = self.rows_share_printed or len(self.columns) > 1
        return self.has_published and may_share and all(shared)

    @property
    def n_labels(self) -> int:
        """How many texts of a row are labels. Published values take one more."""
        return len(self.label_headings) + 1 if self.has_published else len(self.label_headings)

    def header(self) -> list[str]:
        """The text above each column of `text_rows`."""
        if not self.has_published:
            return [*self.label_headings, *self.columns]
        return [*self.label_headings, "printed" if self.printed_in_a_column else "", *self.columns]

    def text_rows(self) -> list[TextRow]:
        """Each row as text, followed by its published values and differences if it has any."""
        rows = []
        for at, (labels, entries) in enumerate(self.rows):
            ours, *below = self._as_text(labels, entries)
            rows += [ours._replace(has_rule_above=True) if at in self.ruled else ours, *below]
        return rows

    def _as_text(self, labels: list[str], entries: list[TableEntry]) -> list[TextRow]:
        bold = frozenset(self.n_labels + at for at, entry in enumerate(entries) if entry.best)
        if not self.has_published:
            return [TextRow([*labels, *(entry.text() for entry in entries)], bold)]
        if self.printed_in_a_column:
            texts = [entry.text_with_difference() for entry in entries]
            return [TextRow([*labels, "".join(_printed_texts(entries)), *texts], bold)]
        rows = [TextRow([*labels, "ours", *(entry.text() for entry in entries)], bold)]
        below = {
            "printed": [entry.printed_text() for entry in entries],
            "difference": [entry.difference_text() for entry in entries],
        }
        no_labels = [""] * len(labels)
        for name, texts in below.items():
            if any(texts):
                rows.append(TextRow([*no_labels, name, *texts], is_ours=False))
        return rows

    def parts(self, widths: Sequence[float], room: float) -> list[list[int]]:
        """The columns in as few parts as fit the room, each with the labels.

        The parts have similar numbers of columns, if that takes no further part.
        """
        labels, rest = list(range(self.n_labels)), widths[self.n_labels :]
        left = room - sum(widths[: self.n_labels])
        cuts = [0]
        for at in range(1, len(rest)):
            if sum(rest[cuts[-1] : at + 1]) > left:
                cuts.append(at)
        cuts.append(len(rest))
        n_parts = len(cuts) - 1
        even = [math.ceil(len(rest) * at / n_parts) for at in range(n_parts + 1)]
        if all(sum(rest[a:b]) <= left for a, b in pairwise(even)):
            cuts = even
        return [labels + [self.n_labels + j for j in range(a, b)] for a, b in pairwise(cuts)]
