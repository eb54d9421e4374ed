"""Columns that give the class away: ids, copies of the target, and likely leaks."""

import re
from dataclasses import replace
from math import comb

import numpy as np
import pandas as pd

from imbrun.arrays import Floats, Ints, Mask
from imbrun.data.classes import chosen_classes
from imbrun.data.columns.numbers import MANY
from imbrun.data.copies import first_twins
from imbrun.data.dataset import Dataset
from imbrun.data.notes import Note, left_out
from imbrun.data.sheet import UNNAMED, Sheet
from imbrun.data.spec import DataSpec
from imbrun.words import listed

_IS_ID = "looks like an id"
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])((id|idx|uid|uuid|rowid)([\W_]|$)|(no|nr|num|key|row|ref)\W*$)"
    rf"|(id|number|nummer|#)$|^index$|^{UNNAMED[:-1]})|[a-z](No|Num)$"
)
_WORD_IN_ID = re.compile(
    r"(?i:pa|(?<![a-z])[ab]|ac|val|lip|flu|liqu|sol|cov|gr|[er]o|pio|hum|^m)id$|PAID$"
)
#: The rows of each class that are looked at, and the share of them that a leak may get wrong.
_ROWS, _WRONG = 400, 0.05
#: In a table of more columns, whole numbers are counts, and are not tried as codes.
_WIDE = 200


def without_giveaways(dataset: Dataset, sheet: Sheet, spec: DataSpec) -> Dataset:
    """Leave out ids and copies of the target, and name other doubtful columns, unless kept."""
    X, y, kept = dataset.X, dataset.y, set(map(sheet.find, spec.keep))
    notes: dict[int, Note] = {}
    telling = set()
    chosen = chosen_classes(dataset, spec)
    for study in [dataset] if set(chosen.classes) == set(dataset.classes) else [dataset, chosen]:
        for j in _telling_columns(study.X, study.y, dataset.categorical):
            if _copies_target(study.X[:, j], study.y):
                notes[j] = left_out(dataset.columns[j].name, "is a copy of the target")
            telling.add(j)
    for j, column in enumerate(dataset.columns):
        name, is_number = column.name, column.kind == "number"
        if is_number and _is_id(name if sheet.has_header else None, X[:, j], y):
            notes[j] = left_out(name, _IS_ID)
        elif _is_named_like_id(name) and len(pd.unique(X[:, j])) > MANY:
            different = np.unique(first_twins(X))  # A copied row brings its id along.
            if is_number and _is_id(name, X[different, j], y[different]):
                notes[j] = left_out(name, _IS_ID)
            elif not spec.group and not (X[:, j] % 1 > 0).any():
                text = f"{name!r} is a feature, but may name subjects that have several rows"
                notes.setdefault(j, Note("guess", text, "group", (name,)))
    notes = {j: notes[j] for j in sorted(notes) if dataset.columns[j].name not in kept}
    gone = [j for j, note in notes.items() if note.topic == "left out"]
    leaks = [dataset.columns[j].name for j in sorted(telling - set(gone))]
    if leaks := [name for name in leaks if name not in kept]:
        subject = listed(leaks) if len(leaks) == 1 else f"each of {listed(leaks)}"
        text = f"{subject} alone tells the class of nearly every row, and may be a leak"
        notes[-1] = Note("leak?", text, "drop", tuple(leaks))
    return replace(
        dataset,
        X=np.ascontiguousarray(np.delete(X, gone, axis=1)) if gone else X,
        columns=tuple(column for j, column in enumerate(dataset.columns) if j not in gone),
        notes=(*dataset.notes, *notes.values()),
        caveats=tuple(note.text for note in notes.values() if note.topic == "leak?"),
    )


def _is_named_like_id(name: str) -> bool:
    return bool(_ID_NAME.search(name)) and not _WORD_IN_ID.search(name)


def _is_id(name: str | None, values: Floats, y: Ints) -> bool:
    """Whether whole numbers only tell rows apart. A file without a header gives no name."""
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
    if _is_named_like_id(name) if name else one_way >= 0.8:
        return n_different >= 0.9 * len(values)
    comes_in_blocks = np.count_nonzero(np.diff(y)) < max(n_classes, len(y) / 50)
    if comes_in_blocks and min(one_way, n_different / len(values)) >= 0.97:
        # Ids have one length or rise steadily, and a sorted measurement seldom does either.
        steadiness = abs(np.corrcoef(values / abs(values).max(), np.arange(len(values)))[0, 1])
        return bool(steadiness > 0.98 or len(f"{values[0]:.0f}") == len(f"{values[-1]:.0f}"))
    is_counter = float(values.max()) - float(values.min()) + 1 == len(values)
    return is_counter and n_different == len(values)


def _copies_target(values: Floats, y: Ints) -> bool:
    """Whether each class has one value of its own, be that "missing", or apart from those."""
    for rows in (y >= 0, (y >= 0) & ~np.isnan(values)):
        n_pairs = len(pd.DataFrame({"value": values[rows], "class": y[rows]}).drop_duplicates())
        if n_pairs == len(pd.unique(values[rows])) == len(pd.unique(y[rows])) == y.max() + 1:
            return True
    return False


def _telling_columns(X: Floats, y: Ints, categorical: Mask) -> list[int]:
    """The columns that alone tell the class of nearly all rows, where chance would not do that."""
    classes = [np.flatnonzero(y == label) for label in range(y.max() + 1)]
    parts = [X[rows[:: 1 + len(rows) // _ROWS]] for rows in classes if len(rows) > 2]
    if len(parts) < 2:
        return []
    fewer, more = sorted(map(len, parts))[-2:]
    chance = comb(int(_WRONG * more) + fewer, fewer) / comb(more + fewer, fewer)
    if chance * X.shape[1] > 0.002:
        return []
    is_telling = _lie_apart(parts)
    if any(np.isnan(part).any() for part in parts):
        is_telling |= _lie_apart([np.isnan(part).astype(float) for part in parts])
    sample, are_codes = np.concatenate(parts), categorical.copy()
    if X.shape[1] <= _WIDE:
        are_codes |= ~(abs(sample - sample.clip(-1000, 1000).round()) > 0).any(axis=0)
    if are_codes.any():
        codes = np.nan_to_num(sample[:, are_codes], nan=-1001)
        is_telling[are_codes] |= _vote_right(codes, np.array(list(map(len, parts))))
    return np.flatnonzero(is_telling).tolist()


def _lie_apart(parts: list[Floats]) -> Mask:
    """For each column, whether the classes' ranges do not overlap, but for their extremes."""
    lows, highs = [], []
    for part in parts:
        ordered, n = np.sort(part, axis=0), np.isfinite(part).sum(axis=0)
        spared, columns = (_WRONG * n).astype(int), np.arange(part.shape[1])
        lows.append(np.where(2 * n > len(part), ordered[spared, columns], np.nan))
        highs.append(ordered[n - 1 - spared, columns])
    order = np.argsort(lows, axis=0)
    low, high = (np.take_along_axis(np.array(ends), order, axis=0) for ends in (lows, highs))
    return np.asarray((high[:-1] < low[1:]).all(axis=0))


def _vote_right(codes: Floats, sizes: Ints) -> Mask:
    """For each column, whether the other rows with a row's code nearly always name its class."""
    n_columns, n_classes = codes.shape[1], len(sizes)
    places, values = pd.factorize(
        (codes.astype(np.int64) * n_columns + np.arange(n_columns)).ravel()
    )
    labels = np.repeat(np.arange(n_classes), sizes * n_columns)
    counts = np.bincount(places * n_classes + labels, minlength=len(values) * n_classes)
    shares = counts.reshape(-1, n_classes) / sizes
    second, best = np.sort(shares, axis=1)[:, -2:].T
    is_right = best - 1 / sizes[shares.argmax(axis=1)] > second
    recalls = np.bincount(values % n_columns, best * is_right, minlength=n_columns)
    return recalls / n_classes >= 1 - _WRONG
