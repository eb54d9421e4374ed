"""A test file, read as the training file dictates. Nothing in it changes the training rows."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints, Mask
from imbrun.data.assemble import read_parts
from imbrun.data.classes import REST
from imbrun.data.coding import NOT_USED, UNKNOWN
from imbrun.data.columns import Column, ColumnReader
from imbrun.data.columns.categories import look_up
from imbrun.data.copies import find_copies
from imbrun.data.dataset import Dataset
from imbrun.data.notes import Note
from imbrun.data.sheet import Sheet
from imbrun.data.spec import NONE, DataSpec
from imbrun.errors import InputError
from imbrun.words import some


def with_test_file(train: Dataset, path: Path, spec: DataSpec) -> Dataset:
    """The training rows, and after them those rows of the file that can be scored."""
    if train.folds is not None:
        raise InputError(f"{train.name} brings its own folds. Remove 'test', or give fold: none.")
    sheet = train.layout.open(path)
    further = [column.name for column in (train.group_column, train.time_column) if column]
    reader = train.layout.reader(sheet, [*train.features, train.target, *further])
    file = path.name
    X = train.read_rows(sheet)
    y, notes = _classes(train, reader, spec, file)
    groups = _groups(train.group_column, reader) if train.group_column else None
    times = reader.read_as(train.time_column) if train.time_column else None

    is_scored, caveats = y >= 0, []
    if train.groups is not None and groups is not None:
        is_known = is_scored & np.isin(groups, train.groups)
        if (is_known == is_scored).all():
            raise InputError(
                f"Every row of {file} is of a group that also trains, so nothing is tested. To "
                "score known groups, list the column under 'drop' in place of 'group'."
            )
        caveats += _counted(f"rows of {file} whose group also trains, not scored", is_known)
        is_scored &= ~is_known
    train_copies, copies = _copies(train, X, y)
    is_copy = is_scored & np.isin(copies, train_copies)
    if spec.group == NONE:
        caveats += _counted(f"rows of {file} that copy a training row, yet are scored", is_copy)
    elif (is_copy == is_scored).all():
        raise InputError(f"Every row of {file} is also a training row, so nothing is tested.")
    else:
        caveats += _counted(f"rows of {file} that copy a training row, not scored", is_copy)
        is_scored &= ~is_copy
    if train.times is not None and times is not None:
        is_early = is_scored & ~(times > train.times.max())
        caveats += _counted(f"rows of {file} that are not after all training rows", is_early)
    notes += _new_categories(train.columns, X[is_scored], file)

    def joined(first: Any, second: Any) -> Any:
        if first is None or second is None:
            return None
        return np.concatenate([first, second[is_scored]])

    # The training file keeps its own sets of copies, since the inner folds of tuning follow them.
    own_copies = train.copies
    has_test_copies = len(np.unique(copies[is_scored])) < is_scored.sum() and spec.group != NONE
    if own_copies is None and has_test_copies:
        own_copies = np.arange(len(train.y))
    return replace(
        train,
        X=joined(train.X, X),
        y=joined(train.y, y),
        groups=joined(train.groups, groups),
        copies=joined(own_copies, len(train.y) + copies),
        times=joined(train.times, times),
        places=joined(train.row_numbers, _row_numbers(sheet)),
        folds=np.repeat([-1, 0], [len(train.y), is_scored.sum()]),
        test_file=file,
        notes=(*train.notes, *(Note("note", text) for text in [*notes, *caveats])),
        caveats=(*train.caveats, *caveats),
    )


def _row_numbers(sheet: Sheet) -> Ints:
    return np.arange(len(sheet)) if sheet.places is None else sheet.places


def _counted(what: str, rows: Mask) -> list[str]:
    return [f"{what}: {rows.sum():,}"] if rows.any() else []


def _classes(
    train: Dataset, reader: ColumnReader, spec: DataSpec, file: str
) -> tuple[Ints, list[str]]:
    """The class of each test row, which is below 0 if it cannot be scored, and notes."""
    target = str(reader.sheet.named(train.target))
    y = train.coding.read(reader.sheet.columns[target])
    notes = _counted(f"rows of {file} without a class, not scored", y == UNLABELLED)
    is_new = y == UNKNOWN
    if spec.class_sizes:
        is_unused = is_new | (y == NOT_USED)
        notes += _counted(f"rows of {file} of a class not in 'class_sizes', not scored", is_unused)
    elif train.classes[0] == REST and spec.positive:
        notes += _counted(f"rows of {file} of a new class, scored as {REST!r}", is_new)
        y[is_new] = 0
    elif is_new.any():
        raise InputError(
            f"{reader.sheet.where(target, int(is_new.argmax()))} is no class of the training rows, "
            f"which have {some(map(repr, train.coding.names))}. Mend it, or list the classes to "
            "use under 'class_sizes'."
        )
    if not (y >= 0).any():
        raise InputError(
            f"{reader.sheet.origin} has no class in {target!r} to score against. For rows whose "
            "class is not known, use `imbrun predict`."
        )
    return y, notes


def _groups(known: Column, reader: ColumnReader) -> Ints:
    """Each test row's group. Those that the training file lacks get further numbers."""
    names, places = read_parts(reader, str(reader.sheet.named(known.name)))
    codes = np.array(look_up(names, known.categories, ignores_case=False))
    is_new = codes == len(known.categories)
    codes[is_new] += np.arange(is_new.sum())
    return codes[places]


def _copies(train: Dataset, X: Floats, y: Ints) -> list[Ints]:
    """For the rows of each file, a number that its copies in both files share."""
    all_y = np.concatenate([train.y, np.maximum(y, UNLABELLED)])
    copies = find_copies(np.concatenate([train.X, X]), all_y, train.categorical)
    return np.split(np.arange(len(all_y)) if copies is None else copies, [len(train.y)])


def _new_categories(columns: tuple[Column, ...], X: Floats, file: str) -> list[str]:
    counts = new_category_counts(columns, X)
    return [f"rows of {file} with a category that no training row has: {counts}"] if counts else []


def new_category_counts(columns: tuple[Column, ...], X: Floats) -> str:
    """How many of these further rows have a new category in each column, if any has."""
    counts = {
        column.name: np.count_nonzero(values == len(column.categories))
        for column, values in zip(columns, X.T, strict=True)
        if column.kind == "category"
    }
    return some(f"{count:,} in {name!r}" for name, count in counts.items() if count)
