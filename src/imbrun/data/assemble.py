"""A sheet to a data set: which column is the target, which are features, which are neither."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.data.cells import BLANKS, HOLE_WORDS, is_number
from imbrun.data.classes import read_classes
from imbrun.data.columns import Categories, Columns, is_id
from imbrun.data.dataset import NO_CLASS, Dataset
from imbrun.data.readers.header import TARGET_NAMES
from imbrun.data.sheet import Sheet
from imbrun.data.spec import DataSpec
from imbrun.errors import InputError


def assemble(name: str, sheet: Sheet, spec: DataSpec, *, find_ids: bool = True) -> Dataset:
    """The data set with all its classes."""
    columns, notes = Columns(sheet, spec.decimal), list(sheet.notes)
    target = _target(sheet, spec)
    classes = read_classes(columns, sheet.origin, target)
    notes += _merges(classes, "class")

    group = None if spec.group in (None, "none") else sheet.find(str(spec.group))
    fold = None if spec.fold is None else sheet.find(spec.fold)
    if target in (group, fold):
        raise InputError(f"{target!r} is the target, so it cannot give the groups or the folds.")
    kept = set(map(sheet.find, spec.keep))
    stated = set(map(sheet.find, spec.categorical))
    left_out = {target, group, fold, *map(sheet.find, spec.drop), *(sheet.ignored - kept)}
    for twin, original in sheet.renamed.items():
        if target in (twin, original) and not {twin, original} <= left_out:
            raise InputError(
                f"{sheet.origin}: two columns are named {original!r}, like the target. Rename one, "
                f"or 'drop' one: the second is {twin!r}."
            )

    features: dict[str, Floats] = {}
    categorical = []
    for column in (column for column in sheet.columns if column not in left_out):
        values = None if column in stated | sheet.categorical else columns.numbers(column)
        is_categorical = values is None
        if values is None:
            found = columns.categories(column)
            blank_words = [name for name in found.names if name.casefold() in HOLE_WORDS]
            if blank_words and (column not in stated or any(map(is_number, found.names))):
                found = columns.categories(column, BLANKS | HOLE_WORDS)
                if column not in stated:
                    remedy = "'categorical' makes it a category"
                    notes.append(f"{blank_words[0]!r} in {column!r} is a hole; {remedy}")
            values = np.where(found.codes < 0, np.nan, found.codes)
            notes += _merges(found, f"category of {column!r}")
        if find_ids and column not in kept | stated and is_id(column, values, is_categorical):
            notes.append(f"{column!r} looks like an id and is left out; 'keep' brings it back")
        else:
            features[column] = values
            categorical.append(is_categorical)
    if not features:
        raise InputError(f"{sheet.origin} has no feature left. {'; '.join(notes)}".strip())

    groups, folds = _parts(sheet, columns, group), _parts(sheet, columns, fold)
    if groups is not None and folds is not None and _splits_a_group(groups, folds):
        raise InputError(f"The folds of {fold!r} split a group of {group!r}. Use one of them.")
    X, unlabelled = np.column_stack(list(features.values())), classes.codes == NO_CLASS
    void = unlabelled & np.isnan(X).all(axis=1)
    if n_unlabelled := np.count_nonzero(unlabelled & ~void):
        notes.append(f"rows without a class, used unlabelled and never scored: {n_unlabelled:,}")
    dataset = Dataset(
        name=name,
        X=X,
        y=classes.codes,
        classes=tuple(classes.names),
        features=tuple(features),
        categorical=np.array(categorical),
        groups=groups,
        folds=folds,
        target=target,
        notes=tuple(notes),
    )
    return dataset.take(np.flatnonzero(~void)) if void.any() else dataset


def _target(sheet: Sheet, spec: DataSpec) -> str:
    if named := spec.target or sheet.target:
        return sheet.find(named)
    if not sheet.has_header:
        raise InputError(
            f"{sheet.origin} seems to have no header. Give 'target' as first, last or a column's "
            "number, or else say header: true."
        )
    dropped = set(map(sheet.find, [*spec.drop, *([spec.fold] if spec.fold else [])]))
    if spec.group not in (None, "none"):
        dropped.add(sheet.find(str(spec.group)))
    names = [name for name in sheet.columns if name not in dropped] or list(sheet.columns)
    likely = [name for name in names if name.casefold() in TARGET_NAMES]
    if len(likely) > 1:
        raise InputError(
            f"{sheet.origin}: {' or '.join(map(repr, likely))} could be the target. Name it with "
            "'target', and 'drop' the other if it gives the class away."
        )
    return (likely or names)[-1]


def _parts(sheet: Sheet, columns: Columns, column: str | None) -> Ints | None:
    """The group or the fold of each row."""
    if column is None:
        return None
    codes = columns.categories(column).codes
    if len(holes := np.flatnonzero(codes < 0)):
        raise InputError(
            f"{sheet.origin}, line {sheet.lines[holes[0]]}: {column!r} is empty, but every row "
            "needs its group or fold."
        )
    return codes


def _splits_a_group(groups: Ints, folds: Ints) -> bool:
    return np.unique([groups, folds], axis=1).shape[1] > len(np.unique(groups))


def _merges(found: Categories, what: str) -> list[str]:
    return [f"{' and '.join(map(repr, same))} are one {what}" for same in found.merged[:5]]
