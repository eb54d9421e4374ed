"""A pandas data frame as a sheet, with the column names that its file would give."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from imbrun.arrays import Floats, Labels
from imbrun.data.columns import Column
from imbrun.data.readers.parquet import arrow_cells
from imbrun.data.sheet import UNNAMED, Cells, Sheet, cell_text, texts
from imbrun.errors import InputError

_AS_TEXT = "Read the file with dtype=str and keep_default_na=False."
_MISSING_TO_PANDAS = frozenset({"None", "NA", "N/A", "n/a", "NULL", "null", "NaN", "nan"})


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
        frame_cells(values) if name.casefold() in wanted or not has_header else unread
        for name, (_, values) in zip(names, frame.items(), strict=True)
    ]
    sheet = Sheet.from_columns("The data frame", names, columns)
    return replace(sheet, has_header=has_header, width=len(names))


def _name(label: object) -> str:
    unnamed = re.fullmatch(r"Unnamed: (\d+)", str(label))
    return f"{UNNAMED}{int(unnamed[1]) + 1}" if unnamed else " ".join(str(label).split())


def frame_cells(column: Any) -> Cells:
    """A series, an array or a list as cells."""
    values = (
        column if isinstance(column, pd.Series) else pd.Series(np.ravel(np.array(column, object)))
    )
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.astype(object)
    values = values.infer_objects()
    # Objects may be a mix of text, numbers and dates, which Arrow refuses.
    cells = None if values.dtype == object else arrow_cells(pa.table({"": values})[0])
    if cells is None:
        return texts(map(cell_text, values.astype(object).where(values.notna(), "")))
    return cells


def typed_names(classes: Sequence[str]) -> Labels:
    """Class names in the type that pandas gives their column, so that the two can be compared.

    >>> [typed_names(names).tolist() for names in (["1", "-1"], ["TRUE", "false"], ["1", "rest"])]
    [[1, -1], [True, False], ['1', 'rest']]
    """
    names = np.array(classes, object)
    if {name.casefold() for name in classes} == {"true", "false"} and len(classes) == 2:
        return np.array([name.casefold() == "true" for name in classes])
    numbers = pd.to_numeric(names, errors="coerce")
    are_numbers = np.isfinite(numbers).all() and len(np.unique(numbers)) == len(names)
    return numbers if are_numbers else names


def misread_columns(columns: Sequence[Column], X: Floats) -> Iterator[str]:
    """A remark on each column that pandas seems to have read otherwise than imbrun would."""
    for column, values in zip(columns, X.T, strict=True):
        for word in _MISSING_TO_PANDAS.intersection(column.categories):
            if np.isnan(values).any() and column.categories.index(word) not in values:
                yield (
                    f"{column.name!r} has missing values, but pandas also reads its category "
                    f"{word!r} as one. {_AS_TEXT}"
                )
        if column.dots_mark_thousands and (values % 1 > 0).any():
            yield (
                f"{column.name!r} has fractions, but in the training file its dots mark thousands. "
                f"{_AS_TEXT}"
            )
