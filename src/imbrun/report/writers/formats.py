"""A table as Markdown or CSV. A user's text stays text in each."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable

from imbrun.report.marks import INCOMPLETE
from imbrun.report.tables.table import Table, TableEntry

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
# An underscore inside a word has no meaning in Markdown.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])")
# Nor have the brackets of an interval, which some readers would take for a formula if escaped.
_ESCAPED_INTERVAL = re.compile(r"\\\[(-?[\d.]+, -?[\d.]+)\\\](?= |$)")


def one_line(text: str) -> str:
    """`text` without line breaks and control characters."""
    return _CONTROL.sub(" ", text)


def markdown(table: Table) -> str:
    """A heading, a pipe table whose source is aligned too, and the notes."""
    grid = [[_markdown_text(text) for text in table.header()]]
    for row in table.text_rows():
        texts = enumerate(map(_markdown_text, row.texts))
        grid.append([f"**{text}**" if at in row.bold else text for at, text in texts])
    widths = [max(3, *map(len, column)) for column in zip(*grid, strict=True)]
    grid.insert(1, [":" + "-" * (width - 1) for width in widths])
    rows = [f"| {' | '.join(map(str.ljust, texts, widths))} |" for texts in grid]
    notes = [f"- {_markdown_text(note)}" for note in table.notes]
    summary = [_markdown_text(table.summary), ""] if table.summary else []
    return "\n".join([f"### {_markdown_text(table.title)}", "", *summary, *rows, "", *notes, ""])


def _markdown_text(text: str) -> str:
    return _ESCAPED_INTERVAL.sub(r"[\1]", _MARKUP.sub(r"\\\g<0>", one_line(text)))


def _count(name: str) -> Callable[[TableEntry], float]:
    return lambda entry: getattr(entry.tally, name, math.nan)


_QUANTITIES: dict[str, Callable[[TableEntry], float | str]] = {
    "value": lambda entry: entry.value,
    "std": lambda entry: entry.spread,
    "low": lambda entry: entry.interval.low,
    "high": lambda entry: entry.interval.high,
    "data_sets": lambda entry: entry.n_datasets or math.nan,
    "lead": lambda entry: entry.lead,
    "p": lambda entry: entry.p,
    "significantly": lambda entry: {1: "better", 0: "", -1: "worse"}[entry.sign],
    "wins": _count("wins"),
    "ties": _count("undecided"),  # The name that scripts know from the usual win/tie/loss table.
    "losses": _count("losses"),
    "untested": _count("untested"),
    "splits_won": lambda entry: entry.tally.won if entry.tally else entry.won,
    "printed": lambda entry: entry.printed,
    "difference": lambda entry: entry.value - entry.printed,
    "mark": lambda entry: "trials are missing" if entry.mark == INCOMPLETE else entry.mark,
    "protocol": lambda entry: "leaky" if entry.leaky else "",
}


def table_csv(table: Table) -> str:
    """The numbers, in a line for each row and quantity."""
    run_heading, run = (["run"], ["quick run"]) if table.quick else ([], [])
    rows: list[list[object]] = [[*table.label_headings, "figure", *table.columns, *run_heading]]
    for labels, entries in table.rows:
        for name, quantity in _QUANTITIES.items():
            values = list(map(quantity, entries))
            if any(value != "" and value == value for value in values):  # NaN is not itself.
                rows.append([*labels, name, *values, *run])
    return csv_text(rows)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows as CSV."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(csv_field, row) for row in rows)
    return text.getvalue()


def csv_field(value: object) -> str:
    """A value as a field that no spreadsheet will take for a formula."""
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(float(f"{value:z.12g}"))
    if isinstance(value, str):
        return "'" + value if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return "" if value is None else str(value)
