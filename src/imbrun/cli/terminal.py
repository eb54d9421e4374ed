"""Tables on the terminal."""

from collections.abc import Iterator
from io import TextIOWrapper

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from imbrun.report.formats import one_line
from imbrun.report.notes import counted
from imbrun.report.outputs import Report
from imbrun.report.table import Table

_GAP = 2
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
    """An empty table in the house style."""
    table = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for header in headers:
        table.add_column(Text(one_line(header)), overflow="fold")
    return table


def show_report(report: Report) -> None:
    """Print the tables, each note once, and say where the files are."""
    out, err = console(), console(stderr=True)
    said = set()
    for table in report.tables:
        out.print()
        out.print(one_line(table.title), style="bold")
        for part in _parts(table, out.width):
            out.print(part)
        for note in table.notes:
            if note not in said:
                out.print(one_line(note), style="dim", soft_wrap=not out.is_terminal)
                said.add(note)
    out.print()
    for failure in counted("Failed", report.results, lambda result: result.failed):
        err.print(one_line(failure), style="red", soft_wrap=True)
    for remark in report.remarks:
        err.print(one_line(remark), style="yellow", soft_wrap=True)
    err.print(f"The tables, the summary and the trials are in {report.folder}", soft_wrap=True)


def _parts(table: Table, width: int) -> Iterator[Grid]:
    """The table, cut between columns into as many parts as the screen needs."""
    header, lines, stubs = table.header(), table.lines(), range(table.n_stubs)
    columns = zip(header, *(line.cells for line in lines), strict=True)
    widths = [max(map(cell_len, column)) + _GAP for column in columns]
    parts: list[list[int]] = []
    for at in range(table.n_stubs, len(header)):
        if not parts or sum(widths[j] for j in (*parts[-1], at)) - _GAP > width:
            parts.append(list(stubs))
        parts[-1].append(at)
    for shown in parts:
        part = grid(*(header[j] for j in shown))
        for line in lines:
            cells = (Text(one_line(line.cells[j]), "bold" if j in line.bold else "") for j in shown)
            part.add_row(*cells, style="" if line.ours else "dim")
        yield part
