"""Excel workbooks."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from imbrun.data.guard import reading
from imbrun.data.limits import check_bytes, check_table
from imbrun.data.readers.header import find_table
from imbrun.data.sheet import Row, Sheet, gather


def read_xlsx(path: Path, header: bool | None = None) -> Sheet:
    """The table on the largest worksheet: the others are usually covers and legends."""
    from zipfile import ZipFile

    from openpyxl import load_workbook  # type: ignore[import-untyped]

    origin = str(path)
    with reading(path):
        with ZipFile(path) as archive:
            check_bytes(path, sum(part.file_size for part in archive.infolist()))
        with closing(load_workbook(path, read_only=True, data_only=True, keep_links=False)) as book:
            pages = {page.title: list(_rows(origin, page)) for page in book.worksheets}
        name = max(pages, key=lambda title: sum(len(cells) for _, cells in pages[title]))
    width = max((len(cells) for _, cells in pages[name]), default=0)

    def rows(first: int) -> Iterator[Row]:
        kept = (row for row in pages[name] if row[0] >= first)
        return ((line, [*cells, *[""] * (width - len(cells))]) for line, cells in kept)

    sheet = find_table(origin, rows(1), header, lambda line, n: gather(origin, rows(line), n))
    if sum(map(bool, pages.values())) > 1:
        sheet.notes.append(f"read from {name!r}, the largest worksheet")
    return sheet


def _rows(origin: str, page: Any) -> Iterator[Row]:
    """The rows that hold something, each up to its last value. A failed formula is a hole."""
    from openpyxl.cell.cell import ERROR_CODES  # type: ignore[import-untyped]

    page.reset_dimensions()  # Programs state them wrongly.
    holes, width = {None, *ERROR_CODES}, 0
    for line, values in enumerate(page.iter_rows(values_only=True), 1):
        cells = ["" if value in holes else str(value) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            check_table(origin, line, width := max(width, len(cells)))
            yield line, cells
