"""Columns that give the class away: ids, copies of the target, and likely leaks."""

from dataclasses import replace

import numpy as np
import pandas as pd

from imbrun.data.classes import chosen_classes
from imbrun.data.columns.numbers import MANY
from imbrun.data.copies import first_twins
from imbrun.data.dataset import Dataset
from imbrun.data.giveaways.ids import is_id, is_named_like_id
from imbrun.data.giveaways.leaks import copies_target, telling_columns
from imbrun.data.notes import Note, left_out
from imbrun.data.sheet import Sheet
from imbrun.data.spec import DataSpec
from imbrun.words import listed


def without_giveaways(dataset: Dataset, sheet: Sheet, spec: DataSpec) -> Dataset:
    """Leave out ids and copies of the target, and name other doubtful columns, unless kept."""
    names, kept = dataset.features, set(map(sheet.find, spec.keep))
    found = {name: _as_id(dataset, j, sheet, spec) for j, name in enumerate(names)}
    telling, chosen = set(), chosen_classes(dataset, spec)
    for study in [dataset] if set(chosen.classes) == set(dataset.classes) else [dataset, chosen]:
        for j in telling_columns(study.X, study.y, dataset.categorical):
            telling.add(names[j])
            if copies_target(study.X[:, j], study.y):
                found[names[j]] = left_out(names[j], "is a copy of the target")
    notes = [note for name, note in found.items() if note and name not in kept]
    gone = {note.choices[0] for note in notes if note.topic == "left out"}
    leaks, caveats = sorted(telling - gone - kept, key=names.index), []
    if leaks:
        subject = listed(leaks) if len(leaks) == 1 else f"each of {listed(leaks)}"
        caveats.append(f"{subject} alone tells the class of nearly every row, and may be a leak")
        notes.append(Note("leak?", caveats[0], "drop", tuple(leaks)))
    return replace(
        dataset,
        X=dataset.X.compress([name not in gone for name in names], axis=1) if gone else dataset.X,
        columns=tuple(column for column in dataset.columns if column.name not in gone),
        notes=(*dataset.notes, *notes),
        caveats=tuple(caveats),
    )


def _as_id(dataset: Dataset, j: int, sheet: Sheet, spec: DataSpec) -> Note | None:
    """The note on a column that numbers the rows, or perhaps subjects with several rows."""
    name, values, y = dataset.columns[j].name, dataset.X[:, j], dataset.y
    is_number = dataset.columns[j].kind == "number"
    if is_number and is_id(name if sheet.has_header else None, values, y):
        return left_out(name, "looks like an id")
    if not is_named_like_id(name) or len(pd.unique(values)) <= MANY or (values % 1 > 0).any():
        return None
    different = np.unique(first_twins(dataset.X))  # A copied row brings its id along.
    if is_number and is_id(name, values[different], y[different]):
        return left_out(name, "looks like an id")
    text = f"{name!r} is a feature, but may name subjects that have several rows"
    return None if spec.group else Note("guess", text, "group", (name,))
