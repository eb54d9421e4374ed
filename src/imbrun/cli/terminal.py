"""Tables on the terminal."""

from collections.abc import Iterator
from io import TextIOWrapper

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table as Grid
from rich.text import Text

from imbrun.report.notes.trials import failure_notes
from imbrun.report.outputs import Report
from imbrun.report.tables.table import Table, TextRow
from imbrun.report.writers.folder import PAGE
from imbrun.report.writers.formats import one_line

_GAP = 2
_BOLD, _DIM = Style(bold=True), Style(dim=True)
_PIPE_WIDTH = 160


def console(*, stderr: bool = False) -> Console:
    """A console that reads no markup in what it prints, and is wide when it feeds a file."""
    screen = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if isinstance(screen.file, TextIOWrapper):
        screen.file.reconfigure(errors="replace")  # Not every code page has ± and †.
    if not screen.is_terminal:
        screen.width = max(screen.width, _PIPE_WIDTH)
    return screen


def grid(*headers: str) -> Grid:
    """An empty table that looks like imbrun's others."""
    table = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for header in headers:
        table.add_column(Text(one_line(header)), overflow="fold")
    return table


def show_report(report: Report) -> None:
    """Print the tables and say where they are. A note of the table before is not repeated."""
    out, err = console(), console(stderr=True)
    last_notes: list[str] = []
    shown = [table for table in report.tables if not table.repeats_leaderboard]
    for table in sorted(shown, key=lambda table: not table.opens_report):
        out.print()
        out.print(one_line(table.title), style="bold")
        if table.summary:
            out.print(one_line(table.summary), end="\n\n", soft_wrap=not out.is_terminal)
        out.print(Segments(_segments(table, out.width)), end="", crop=False)
        for note in table.notes:
            if note not in last_notes:
                out.print(one_line(note), style="dim", soft_wrap=not out.is_terminal)
        last_notes = table.notes
    if report.verdict:
        out.print("\nVerdict", style="bold")
        for sentence in report.verdict:
            out.print(one_line(sentence), soft_wrap=not out.is_terminal)
    out.print()
    for failure in failure_notes(report.results):
        err.print(one_line(failure), style="red", soft_wrap=True)
    for remark in report.remarks:
        err.print(one_line(remark), style="yellow", soft_wrap=True)
    err.print(
        f"{PAGE}, the tables, the summary and the trials are in {report.folder}", soft_wrap=True
    )


def _segments(table: Table, width: int) -> Iterator[Segment]:
    """The table, cut between columns into as many parts as the screen needs.

    Rich's own tables measure and wrap each entry, which takes seconds for a hundred data sets.
    """
    header = TextRow(table.header(), frozenset(range(len(table.header()))))
    lines = [
        line._replace(texts=list(map(one_line, line.texts)))
        for line in (header, *table.text_rows())
    ]
    columns = zip(*(line.texts for line in lines), strict=True)
    widths = [max(map(cell_len, column)) + _GAP for column in columns]
    for n_before, shown in enumerate(table.parts(widths, width + _GAP)):
        rule = "─" * min(sum(widths[j] for j in shown) - _GAP, width)
        if n_before:
            yield Segment("\n")
        for at, line in enumerate(lines):
            if at == 1 or line.has_rule_above:
                yield Segment(f"{rule}\n")
            plain = None if line.is_ours else _DIM
            for j in shown:
                end = "\n" if j == shown[-1] else " " * (widths[j] - cell_len(line.texts[j]))
                style = _BOLD if j in line.bold else plain
                yield from (Segment(line.texts[j], style), Segment(end))
