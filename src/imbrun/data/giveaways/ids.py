"""Whole numbers that only tell rows apart. In a file sorted by class they would predict well."""

import re

import numpy as np
import pandas as pd

from imbrun.arrays import Floats, Ints
from imbrun.data.columns.numbers import MANY
from imbrun.data.sheet import UNNAMED

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])((id|idx|uid|uuid|rowid)([\W_]|$)|(no|nr|num|key|row|ref)\W*$)"
    rf"|(id|number|nummer|#)$|^index$|^{UNNAMED[:-1]})|[a-z](No|Num)$"
)
#: Words that merely end in these letters, such as paid and thyroid.
_WORD_IN_ID = re.compile(
    r"(?i:pa|(?<![a-z])[ab]|ac|val|lip|flu|liqu|sol|cov|gr|[er]o|pio|hum|^m)id$|PAID$"
)


def is_named_like_id(name: str) -> bool:
    """Whether a column's name says that it numbers rows or subjects."""
    return bool(_ID_NAME.search(name)) and not _WORD_IN_ID.search(name)


def is_id(name: str | None, values: Floats, y: Ints) -> bool:
    """Whether a column is an id. A file without a header gives no name."""
    top = values[:MANY].tolist()
    if any(value % 1 > 0 for value in top) or len(set(top)) < MANY / 2:
        return False
    values = values[~np.isnan(values)]
    if len(values) < MANY or (values != values.round()).any():
        return False
    steps, n_different, n_classes = np.diff(values), len(pd.unique(values)), len(pd.unique(y))
    one_way = float(max(np.mean(steps > 0), np.mean(steps < 0)))
    if np.count_nonzero(steps != 1) < min(n_classes, len(steps) / MANY):
        return True  # A counter, which may start again with each class.
    if name and name.casefold().startswith(UNNAMED[:-1]) and one_way >= 0.8:
        return True  # The index of data frames that were joined.
    if is_named_like_id(name) if name else one_way >= 0.8:
        return n_different >= 0.9 * len(values)
    comes_in_blocks = np.count_nonzero(np.diff(y)) < max(n_classes, len(y) / 50)
    if comes_in_blocks and min(one_way, n_different / len(values)) >= 0.97:
        # Ids have one length or rise steadily, and a sorted measurement seldom does either.
        steadiness = abs(np.corrcoef(values / abs(values).max(), np.arange(len(values)))[0, 1])
        return bool(steadiness > 0.98 or len(f"{values[0]:.0f}") == len(f"{values[-1]:.0f}"))
    is_counter = float(values.max()) - float(values.min()) + 1 == len(values)
    return is_counter and n_different == len(values)
