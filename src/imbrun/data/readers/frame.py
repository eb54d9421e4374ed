"""A pandas data frame as a sheet, with the column names that its file would give."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from imbrun.data.readers.parquet import arrow_cells
from imbrun.data.sheet import UNNAMED, Cells, Sheet, cell_text, texts
from imbrun.errors import InputError

ORIGIN = "The data frame"


def frame_sheet(rows: Any, needed: Collection[str], *, by_position: bool) -> Sheet:
    """The `needed` columns of a frame. If they go `by_position`, an array will do too."""
    if np.ndim(rows) != 2:
        raise InputError("Give the rows as a pandas DataFrame, also if there is only one.")
    frame = pd.DataFrame(rows)
    has_header = not by_position or any(isinstance(label, str) for label in frame.columns)
    if has_header:
        names = list(map(_name, frame.columns))
    else:
        names = [str(number) for number in range(1, frame.shape[1] + 1)]
    wanted, unread = {name.casefold() for name in needed}, np.full(len(frame), np.nan)
    columns = [
        _cells(values) if name.casefold() in wanted or not has_header else unread
        for name, (_, values) in zip(names, frame.items(), strict=True)
    ]
    sheet = Sheet.from_columns(ORIGIN, names, columns)
    return replace(sheet, has_header=has_header, width=len(names))


def _name(label: object) -> str:
    unnamed = re.fullmatch(r"Unnamed: (\d+)", str(label))
    return f"{UNNAMED}{int(unnamed[1]) + 1}" if unnamed else " ".join(str(label).split())


def _cells(values: pd.Series) -> Cells:
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.astype(object)
    values = values.infer_objects()
    # Objects may be a mix of text, numbers and dates, which Arrow refuses.
    cells = None if values.dtype == object else arrow_cells(pa.table({"": values})[0])
    if cells is None:
        return texts(map(cell_text, values.astype(object).where(values.notna(), "")))
    return cells
