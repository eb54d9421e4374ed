"""The columns that may be features, to one matrix."""

from typing import NamedTuple

import numpy as np

from imbrun.arrays import Floats
from imbrun.data.arrow import on_all_cores
from imbrun.data.cells import BLANKS, HOLE_WORDS, is_number
from imbrun.data.columns import Categories, Columns, is_id
from imbrun.data.limits import check_table
from imbrun.data.sheet import Sheet
from imbrun.data.spec import DataSpec
from imbrun.words import some

#: The columns that are converted at a time, and the rows from which threads pay.
_TOGETHER, _LONG = 8, 50_000
_TILE_ROWS = 4096


class Features(NamedTuple):
    """The columns that are features, and what a user should know about them and the others."""

    X: Floats
    names: list[str]
    categorical: list[bool]
    notes: list[str]


def read_features(
    sheet: Sheet, columns: Columns, candidates: list[str], spec: DataSpec, *, find_ids: bool
) -> Features:
    """Each candidate as numbers or as the codes of its categories, unless it is an id."""
    stated = set(map(sheet.find, spec.categorical))
    wanted = stated | set(map(sheet.find, spec.keep))
    worded = stated | sheet.categorical
    X = np.empty((len(sheet), len(candidates)))
    names: list[str] = []
    n_categories: dict[str, int] = {}
    notes, empty = [], []

    def numbers(name: str) -> Floats | None:
        return None if name in worded else columns.numbers(name)

    for start in range(0, len(candidates), _TOGETHER):
        batch, kept = candidates[start : start + _TOGETHER], []
        parsed = on_all_cores(numbers, batch) if len(sheet) >= _LONG else map(numbers, batch)
        for name, values in zip(batch, list(parsed), strict=True):
            suspect = find_ids and name not in wanted
            if suspect and (columns.names_rows(name) if values is None else is_id(name, values)):
                notes.append(f"{name!r} looks like an id and is left out; 'keep' brings it back")
                continue
            if values is None:
                found = _categories(columns, name, name in stated, notes)
                values = np.where(found.codes < 0, np.nan, found.codes)
                n_categories[name] = len(found.names)
            if np.isnan(values[0]) and np.isnan(values).all():
                empty.append(name)
            kept.append(values)
            names.append(name)
        _write(X[:, len(names) - len(kept) : len(names)], kept)
    if empty:
        notes.append(f"{listed(empty)} empty")
    if n_categories:
        widest = max(n_categories, key=n_categories.__getitem__)
        check_table(
            f"{sheet.origin}: a column for each category",
            len(sheet),
            len(names) - len(n_categories) + sum(n_categories.values()),
            f"{widest!r} has {n_categories[widest]:,} categories: 'drop' it, or merge rare ones.",
        )
    X = np.ascontiguousarray(X[:, : len(names)])
    return Features(X, names, [name in n_categories for name in names], notes)


def listed(names: list[str]) -> str:
    """Columns as the subject of a note, with its verb.

    >>> listed(["a"]), listed(["a", "b"])
    ("'a' is", "'a', 'b' are")
    """
    return f"{some(map(repr, names))} {'are' if names[1:] else 'is'}"


def _write(part: Floats, columns: list[Floats]) -> None:
    """Columns into a matrix that is stored by rows, in tiles that stay in the cache."""
    for top in range(0, len(part), _TILE_ROWS):
        rows = slice(top, top + _TILE_ROWS)
        for j, values in enumerate(columns):
            part[rows, j] = values[rows]


def _categories(columns: Columns, name: str, stated: bool, notes: list[str]) -> Categories:
    """NA is a hole, unless the config calls the column categorical and it has no numbers."""
    found = columns.categories(name)
    blank_words = [word for word in found.names if word.casefold() in HOLE_WORDS]
    if blank_words and (not stated or any(map(is_number, found.names))):
        found = columns.categories(name, BLANKS | HOLE_WORDS)
        if not stated:
            remedy = "'categorical' makes it a category"
            notes.append(f"{blank_words[0]!r} in {name!r} is a hole; {remedy}")
    notes += found.merges(f"category of {name!r}")
    return found
