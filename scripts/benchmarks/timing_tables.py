"""The measurements of `timing.py` as Markdown."""

from collections.abc import Callable

from timing import Figure, Series

Cell = Figure | str


def print_tables(title: str, lines: list[list[Series]], rows: list[int], memory: str) -> None:
    """A table of times, one of memory, and where ours was slower than the library's."""
    compared = any(len(line) > 1 for line in lines)
    print(f"## {title}: time\n")
    print("A column gives the rows. Growth is the factor between the two largest sizes measured.")
    print("A size is skipped if the smaller ones forecast more than the limit.")
    if compared:
        print("After the comma is how many times as fast as the library's version ours is.")
    _table(lines, rows, _time_cell, lambda figure: figure.seconds)
    print(f"## {title}: memory\n\n{memory}")
    if compared:
        print("The library's is in brackets.")
    _table(lines, rows, _memory_cell, lambda figure: max(figure.megabytes, 1))
    if compared:
        slower = [
            f"`{ours.case.name}` at {n:,} × {ours.features} ({_versus(own, other)})"
            for ours, library in (line for line in lines if len(line) > 1)
            for n, own, other in zip(rows, ours.cells, library.cells, strict=False)
            if isinstance(other, Figure) and (isinstance(own, str) or own.seconds > other.seconds)
        ]
        print(f"Behind the library: {'; '.join(slower) or 'nowhere that it was measured'}.\n")


def _table(
    lines: list[list[Series]],
    rows: list[int],
    show: Callable[..., str],
    amount: Callable[[Figure], float],
) -> None:
    print("\n| Name | Features |", " | ".join(f"{n:,}" for n in rows), "| Growth |")
    print("|---" + "|--:" * (len(rows) + 2) + "|")
    for line in lines:
        ours = line[0]
        cells = [show(*sides) for sides in zip(*(series.cells for series in line), strict=True)]
        cells += [""] * (len(rows) - len(cells))
        measured = [amount(cell) for cell in ours.cells if isinstance(cell, Figure)]
        growth = f"{measured[-1] / measured[-2]:.1f}" if len(measured) > 1 else ""
        features = ours.features if ours.case.sized else ""
        print(f"| `{ours.case.name}` | {features} |", " | ".join(cells), f"| {growth} |")
    print()


def _time_cell(ours: Cell, library: Cell | None = None) -> str:
    if library is None:
        return _time(ours)
    if isinstance(ours, str) or isinstance(library, str):
        return f"{_time(ours)} (library: {_time(library)})"
    return f"{_time(ours)}, {_versus(ours, library)}"


def _time(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    return f"{cell.seconds:.2f} s" if cell.seconds >= 1 else f"{1000 * cell.seconds:.1f} ms"


def _versus(ours: Cell, library: Figure) -> str:
    if isinstance(ours, str):
        return ours
    ratio = library.seconds / ours.seconds
    return f"{ratio:.1f}×" if ratio >= 1 else f"{ratio:.2f}×"


def _memory_cell(ours: Cell, library: Cell | None = None) -> str:
    own = "–" if isinstance(ours, str) else f"{ours.megabytes:,.0f} MB"
    return f"{own} ({library.megabytes:,.0f})" if isinstance(library, Figure) else own
