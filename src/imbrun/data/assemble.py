"""A sheet to a data set: which column is the target, which are features, which are neither."""

import numpy as np

from imbrun.arrays import UNLABELLED, Ints
from imbrun.data.classes import TargetError, read_classes
from imbrun.data.columns import Columns
from imbrun.data.dataset import Dataset
from imbrun.data.features import listed, read_features
from imbrun.data.readers.header import TARGET_NAMES
from imbrun.data.sheet import Sheet
from imbrun.data.spec import NONE, DataSpec
from imbrun.errors import InputError

#: How the notes end that only repeat what the config asked for.
AS_ASKED = _DROPPED, _GROUPS, _FOLDS = (
    "by 'drop'",
    "as it gives the groups",
    "as it gives the folds",
)


def assemble(name: str, sheet: Sheet, spec: DataSpec, *, own_file: bool = True) -> Dataset:
    """The data set with all its classes. The catalogue, unlike a user's file, has no stray ids."""
    columns, notes = Columns(sheet, spec.decimal), list(sheet.notes)
    group, fold = (
        None if c in (None, NONE) else sheet.find(str(c)) for c in (spec.group, spec.fold)
    )
    dropped = set(map(sheet.find, spec.drop))
    target = _target(sheet, spec, {group, fold, *dropped})
    classes = read_classes(columns, sheet.origin, target)
    notes += classes.merges("class")

    if target in (group, fold):
        raise InputError(f"{target!r} is the target, so it cannot give the groups or the folds.")
    ignored = sheet.ignored - set(map(sheet.find, spec.keep))
    left_out = {target, group, fold, *dropped, *ignored}
    for twin, original in sheet.renamed.items():
        if target in (twin, original) and not {twin, original} <= left_out:
            raise InputError(
                f"{sheet.origin}: two columns are named {original!r}, like the target. Rename one, "
                f"or 'drop' one: the second is {twin!r}."
            )
    for reason, chosen in {
        _DROPPED: dropped - {target, group, fold},
        "as the source says; 'keep' undoes it": ignored - {target, group, fold, *dropped},
        _GROUPS: {group} if own_file else set(),
        _FOLDS: {fold},
    }.items():
        if names := [column for column in sheet.columns if column in chosen]:
            notes.append(f"{listed(names)} left out {reason}")

    candidates = [column for column in sheet.columns if column not in left_out]
    features = read_features(sheet, columns, candidates, spec, find_ids=own_file)
    notes += features.notes
    if not features.names:
        raise InputError(f"{sheet.origin} has no feature left. {'; '.join(notes)}".strip())

    groups = _parts(sheet, columns, group)
    folds = _parts(sheet, columns, fold) if spec.fold else sheet.folds
    if groups is not None and folds is not None and _splits_a_group(groups, folds):
        raise InputError(
            f"The folds of {repr(fold) if fold else sheet.origin} split a group of {group!r}. "
            "Use one of them."
        )
    unlabelled = np.flatnonzero(classes.codes == UNLABELLED)
    void = unlabelled[np.isnan(features.X[unlabelled]).all(axis=1)]
    if n_unlabelled := len(unlabelled) - len(void):
        notes.append(f"rows without a class, used unlabelled and never scored: {n_unlabelled:,}")
    dataset = Dataset(
        name=name,
        X=features.X,
        y=classes.codes,
        classes=tuple(classes.names),
        features=tuple(features.names),
        categorical=np.array(features.categorical),
        groups=groups,
        folds=folds,
        target=target,
        notes=tuple(notes),
    )
    return dataset.take(np.delete(np.arange(len(sheet)), void)) if len(void) else dataset


def _target(sheet: Sheet, spec: DataSpec, taken: set[str | None]) -> str:
    if named := spec.target or sheet.target:
        return sheet.find(named)
    if not sheet.has_header:
        raise TargetError(
            f"{sheet.origin} seems to have no header.",
            "Give 'target' as first, last or a column's number, or else say header: true.",
        )
    names = [name for name in sheet.columns if name not in taken] or list(sheet.columns)
    likely = [name for name in names if name.casefold() in TARGET_NAMES]
    if len(likely) > 1:
        raise TargetError(
            f"{sheet.origin}: {' or '.join(map(repr, likely))} could be the target.",
            "Name it with 'target', and 'drop' the other if it gives the class away.",
        )
    if sheet.lost_target and not likely:
        raise TargetError(
            f"{sheet.origin}: the column {sheet.lost_target!r} holds neither numbers nor text, so "
            "it cannot be the target.",
            "Name another with 'target'.",
        )
    return (likely or names)[-1]


def _parts(sheet: Sheet, columns: Columns, column: str | None) -> Ints | None:
    """The group or the fold of each row."""
    if column is None:
        return None
    codes = columns.categories(column).codes
    if len(holes := np.flatnonzero(codes < 0)):
        raise InputError(
            f"{sheet.where(holes[0])}: {column!r} is empty, but every row needs its group or fold."
        )
    return codes


def _splits_a_group(groups: Ints, folds: Ints) -> bool:
    return np.unique([groups, folds], axis=1).shape[1] > len(np.unique(groups))
