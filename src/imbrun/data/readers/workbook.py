"""Workbooks of Excel and of LibreOffice."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from io import BytesIO
from typing import Any
from zipfile import ZipFile, is_zipfile

import numpy as np
from python_calamine import load_workbook

from imbrun.data.columns.cells import BLANKS, MISSING_WORDS
from imbrun.data.limits import check_bytes, check_table
from imbrun.data.readers.files import reading
from imbrun.data.readers.header import SAMPLE_ROWS, find_header
from imbrun.data.sheet import Cells, Sheet, cell_text, texts
from imbrun.errors import InputError


def read_workbook(origin: str, content: bytes, header: bool | None = None) -> Sheet:
    """The table on the largest worksheet: the others are usually covers and legends."""
    with reading(origin):
        if is_zipfile(file := BytesIO(content)):
            check_bytes(origin, sum(part.file_size for part in ZipFile(file).infolist()))
        book = load_workbook(BytesIO(content))
        pages = {name: _rows(origin, book, name) for name in book.sheet_names}
        name = max(pages, key=lambda n: sum(len(row) - row.count("") for _, row in pages[n]))
    if not (rows := pages[name]):
        raise InputError(f"{origin} is empty.")
    sample = [(line, [cell_text(v).strip() for v in row]) for line, row in rows[:SAMPLE_ROWS]]
    top = find_header(sample, header)
    if sum(map(bool, pages.values())) > 1:
        top.notes.append(f"read from {name!r}, the largest worksheet")
    body = {line: row for line, row in rows if line >= top.first_line}
    columns = list(map(_column, zip(*body.values(), strict=True)))
    lines = np.array(list(body))
    # pandas counts the empty rows under the header too.
    return replace(top.sheet(origin, columns, lines), places=lines - top.end - 1)


def _rows(origin: str, book: Any, name: str) -> list[tuple[int, list[Any]]]:
    """The rows that hold something, with their numbers. A failed formula is an empty cell."""
    page = book.get_sheet_by_name(name, load_merged_cells=False)
    check_table(origin, page.height, page.width)
    rows = enumerate(page.to_python(), 1 + (page.start or [0])[0])
    return [(line, row) for line, row in rows if any(str(value).strip() for value in row)]


def _column(cells: Sequence[Any]) -> Cells:
    """Numbers if all values are typed so. A duration is one of days, as the workbook stores it."""
    values = [v / timedelta(days=1) if isinstance(v, timedelta) else v for v in cells]
    words = {str(value).strip().casefold() for value in values if type(value) not in (int, float)}
    if words <= {""} or (words <= BLANKS | MISSING_WORDS and len(set(values)) > len(words)):
        return np.array([v if type(v) in (int, float) else np.nan for v in values], float)
    return texts(map(cell_text, values))
