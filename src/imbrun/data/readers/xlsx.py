"""Excel workbooks."""

import warnings
from pathlib import Path

from imbrun.data.readers.header import find_table
from imbrun.data.sheet import Sheet
from imbrun.errors import unreadable


def read_xlsx(path: Path, header: bool | None = None) -> Sheet:
    """The table on the largest worksheet: the others are usually covers and legends."""
    import pandas as pd

    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles and charts.
            book = pd.read_excel(
                path, sheet_name=None, header=None, dtype=str, na_filter=False, engine="openpyxl"
            )
    except Exception as error:  # A damaged workbook raises whatever its zip or XML layer does.
        raise unreadable(path, error) from error
    name, cells = max(book.items(), key=lambda named: named[1].size)
    sheet = find_table(str(path), enumerate(cells.fillna("").to_numpy().tolist(), 1), header)
    if sum(other.size > 0 for other in book.values()) > 1:
        sheet.notes.append(f"read from {name!r}, the largest worksheet")
    return sheet
