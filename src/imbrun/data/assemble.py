"""A sheet to a data set: which column is the target, which are features, which are neither."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from imbrun.arrays import MOST_CATEGORIES, UNLABELLED, Floats, Ints
from imbrun.data.columns import Column, ColumnReader
from imbrun.data.columns.categories import tidy
from imbrun.data.dataset import Dataset
from imbrun.data.giveaways import without_giveaways
from imbrun.data.layout import Layout
from imbrun.data.limits import check_table
from imbrun.data.notes import Note, TableError, left_out
from imbrun.data.sheet import Sheet
from imbrun.data.spec import NONE, DataSpec
from imbrun.data.target import read_target
from imbrun.errors import InputError

_TRAIN, _TEST = (
    re.compile("(?i)train|learn|deriv|^tr[na]?$|^dev(elopment)?$"),
    re.compile("(?i)test|^t(e|st)$|hold.?out"),
)


def assemble(name: str, sheet: Sheet, spec: DataSpec, *, own_file: bool = True) -> Dataset:
    """The data set with all its classes. Only a user's own file is searched for giveaways."""
    reader = ColumnReader(sheet, spec, finds_ids=own_file)
    group, fold = (sheet.find(c) if c and c != NONE else None for c in (spec.group, spec.fold))
    asked: dict[str | None, str] = dict.fromkeys(map(sheet.find, spec.drop), "is under 'drop'")
    time = sheet.find(spec.time) if spec.time else None
    asked |= {group: "gives the groups", fold: "gives the folds", time: "orders the rows"}
    target, classes, notes = read_target(reader, spec.target, asked)
    if target in (group, fold):
        raise InputError(f"{target!r} is the target, so it cannot give the groups or the folds.")
    if target == time:
        raise InputError(f"{target!r} is the target, so it cannot give the time.")
    notes += [Note("note", text) for text in sheet.notes]
    X, columns = _read_features(reader, _candidates(sheet, spec, target, asked, notes), notes)
    group_names, groups = read_parts(reader, group) if group else ([], None)
    time_column, times = _times(reader, time, notes) if time else (None, None)
    own_folds = None if spec.fold == NONE else sheet.folds
    folds = _folds(reader, fold, notes) if fold else own_folds
    if groups is not None and folds is not None and _splits_a_group(groups, folds):
        raise InputError(f"The fixed folds split a group of {group!r}. Use one of the two.")

    dataset = Dataset(
        name,
        X,
        classes.codes,
        tuple(classes.names),
        columns,
        groups,
        folds,
        places=sheet.places,
        times=times,
        layout=Layout.of(sheet, spec, target),
        group_column=Column(group, "category", tuple(group_names)) if group else None,
        time_column=time_column,
    )
    if times is not None and np.isnan(times).any():
        dataset = dataset.take(np.flatnonzero(~np.isnan(times)))
    unlabelled = np.flatnonzero(dataset.y == UNLABELLED)
    if len(void := unlabelled[np.isnan(dataset.X[unlabelled]).all(axis=1)]):
        dataset = dataset.take(np.delete(np.arange(len(dataset.y)), void))
    if n_unlabelled := len(unlabelled) - len(void):
        notes.append(Note("note", f"rows without a class, which only train: {n_unlabelled:,}"))
    dataset = replace(dataset, notes=tuple(notes))
    dataset = without_giveaways(dataset, sheet, spec) if own_file else dataset
    if not dataset.columns:
        reasons = "".join(f" {note}." for note in dataset.notes)
        raise TableError(f"{sheet.origin} has no feature left.{reasons}")
    return dataset


def _candidates(
    sheet: Sheet, spec: DataSpec, target: str, asked: dict[str | None, str], notes: list[Note]
) -> list[str]:
    """The columns that neither the config nor the source rules out as features."""
    ignored = sheet.ignored | {
        name: "is a target too" for name in sheet.targets if sheet.targets[1:]
    }
    kept, header, candidates = (
        set(map(sheet.find, spec.keep)),
        sheet.renamed.get(target, target),
        [],
    )
    for name in sheet.columns:
        if name == target:
            continue
        if name in asked:
            notes.append(Note("as asked", f"{name!r} {asked[name]}"))
        elif name in ignored and name not in kept:
            notes.append(left_out(name, ignored[name]))
        elif sheet.renamed.get(name, name) == header:
            text = f"{sheet.origin}: two columns are named {header!r}, like the target."
            raise TableError(
                f"{text} Rename one, or 'drop' one, such as {name!r}.", "drop", (name,)
            )
        else:
            candidates.append(name)
    return candidates


def _read_features(
    reader: ColumnReader, names: list[str], notes: list[Note]
) -> tuple[Floats, tuple[Column, ...]]:
    """The columns as one matrix, or an error with a line for each that cannot be read."""

    X = np.empty((len(reader.sheet), len(names)))

    def read(j: int) -> tuple[Column | None, list[Note]] | TableError:
        try:
            column, values, remarks = reader.read(names[j])
        except TableError as error:
            return error
        if values is None:
            return None, remarks
        X[:, j] = values
        return column, remarks + _remarks(column, values)

    with ThreadPoolExecutor(2) as threads:  # Arrow lets them run side by side.
        found = list((threads.map if len(X) > 20_000 else map)(read, range(len(names))))
    errors = [result for result in found if isinstance(result, TableError)]
    if errors:
        raise TableError.of_all(errors)
    results = [result for result in found if not isinstance(result, TableError)]
    notes += [note for _, remarks in results for note in remarks]
    columns = tuple(column for column, _ in results if column)
    width = sum(column.width for column in columns)
    check_table(f"{reader.sheet.origin}: a column for each category", len(X), width)
    is_feature = [column is not None for column, _ in results]
    return X if all(is_feature) else X.compress(is_feature, axis=1), columns


def _remarks(column: Column, values: Floats) -> list[Note]:
    name, categories = column.name, column.categories
    if np.isnan(values[0]) and np.isnan(values).all():
        return [Note("note", f"{name!r} is empty")]
    if len(categories) > MOST_CATEGORIES:
        coding = f"the {MOST_CATEGORIES} most frequent get a column each, and the rest share one"
        return [Note("note", f"{name!r} has {len(categories):,} categories: {coding}")]
    if len(categories) < 4 and all(any(map(p.search, categories)) for p in (_TRAIN, _TEST)):
        return [Note("guess", f"{name!r} is a feature, but may give the split", "fold", (name,))]
    return []


def read_parts(reader: ColumnReader, column: str) -> tuple[list[str], Ints]:
    """The groups or the folds, and that of each row."""
    parts = reader.categories(column, exact=True)
    if (parts.codes < 0).any():
        where = reader.sheet.where(column, int(parts.codes.argmin()))
        raise TableError(f"{where} is empty, but every row needs its group or fold.")
    return parts.names, parts.codes


def _times(reader: ColumnReader, name: str, notes: list[Note]) -> tuple[Column, Floats]:
    """The column that orders the rows, and each row's time."""
    column, times, remarks = reader.read(name)
    if times is None or column.kind == "category" or np.isnan(times).all():
        raise InputError(
            f"{reader.sheet.where(name, 0)} is read as neither a date nor a number, so the column "
            "cannot give the time. Write dates as 2024-12-31, or list it under 'numeric'."
        )
    notes += remarks
    if n_untimed := np.isnan(times).sum():
        notes.append(Note("left out", f"rows without a time in {name!r}: {n_untimed:,}"))
    return column, times


def _folds(reader: ColumnReader, column: str, notes: list[Note]) -> Ints:
    """The fold that tests each row. It is -1 if the file marks the row as one to train on."""
    spellings, codes = read_parts(reader, column)
    values = [tidy(spelling).casefold() for spelling in spellings]
    tested = [v for v in dict.fromkeys(values) if v != "-1" and not _TRAIN.search(v)]
    tested = list(filter(_TEST.search, tested)) or tested  # Rows for validation then train.
    is_flag = set(values) in ({"0", "1"}, {"false", "true"}, {"no", "yes"}, {"n", "y"}, {"f", "t"})
    if is_flag and bool(_TRAIN.search(column)) != bool(_TEST.search(column)):  # Such as is_test.
        tested = tested[:1] if _TRAIN.search(column) else tested[1:]
    folds = np.array([tested.index(value) if value in tested else -1 for value in values])[codes]
    if n_untested := np.count_nonzero(folds < 0):
        notes.append(Note("note", f"rows that always train, by {column!r}: {n_untested:,}"))
    elif len(tested) == 2:
        notes.append(Note("note", f"each of the two folds of {column!r} is tested in turn"))
    return folds


def _splits_a_group(groups: Ints, folds: Ints) -> bool:
    return np.unique([groups, folds], axis=1).shape[1] > len(np.unique(groups))
