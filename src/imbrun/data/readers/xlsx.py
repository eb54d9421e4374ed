"""Excel workbooks."""

import warnings
from pathlib import Path

from imbrun.data.readers.header import find_table
from imbrun.data.sheet import Sheet
from imbrun.errors import unreadable


def read_xlsx(path: Path, header: bool | None = None) -> Sheet:
    """The table on the first worksheet."""
    import pandas as pd

    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles and charts.
            cells = pd.read_excel(path, header=None, dtype=str, na_filter=False, engine="openpyxl")
    except Exception as error:  # A damaged workbook raises whatever its zip or XML layer does.
        raise unreadable(path, error) from error
    return find_table(str(path), enumerate(cells.fillna("").to_numpy().tolist(), 1), header)
