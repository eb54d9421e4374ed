"""The classes that a study uses, and the positive one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from imbrun.arrays import UNLABELLED
from imbrun.data.coding import NOT_USED, ClassCoding
from imbrun.data.columns.categories import tidy
from imbrun.data.columns.cells import parse_number
from imbrun.data.dataset import Dataset
from imbrun.data.notes import TableError
from imbrun.data.spec import DataSpec
from imbrun.errors import InputError, suggest

REST = "rest"


def find_class(label: str, classes: Sequence[str]) -> int:
    """The place of the class that a config names: as it is, in another case, or as a number."""
    # YAML has already turned 1.10 into 1.1.
    for key in (str, lambda name: tidy(name).casefold(), lambda n: parse_number(n, ".") or n):
        if len(same := [at for at, name in enumerate(classes) if key(name) == key(label)]) == 1:
            return same[0]
    raise InputError(f"There is no class {label!r}. {suggest(label, classes)}")


def chosen_classes(dataset: Dataset, spec: DataSpec) -> Dataset:
    """The data set as `class_sizes` and `positive` make it."""
    cut = _cut(dataset, spec.class_sizes) if spec.class_sizes else dataset
    chosen, code_of = _choose_positive(cut, spec.positive)
    codes = tuple(code_of.get(name, NOT_USED) for name in dataset.classes)
    return replace(chosen, coding=ClassCoding(dataset.classes, codes))


def _cut(dataset: Dataset, sizes: dict[str, int]) -> Dataset:
    """Only the listed classes, each with its first so many rows."""
    wanted = {find_class(label, dataset.classes): size for label, size in sizes.items()}
    kept = [np.flatnonzero(dataset.y == UNLABELLED)]
    for label, size in wanted.items():
        kept.append(np.flatnonzero(dataset.y == label)[:size])
        if len(kept[-1]) < size:
            raise InputError(
                f"'class_sizes' asks for {size} rows of class {dataset.classes[label]!r}, which "
                f"has {len(kept[-1])}."
            )
    labels = sorted(wanted)
    cut = dataset.take(np.sort(np.concatenate(kept)))
    y = np.where(cut.y == UNLABELLED, UNLABELLED, np.searchsorted(labels, cut.y))
    return replace(cut, y=y, classes=tuple(dataset.classes[label] for label in labels))


def _choose_positive(dataset: Dataset, positive: list[str]) -> tuple[Dataset, dict[str, int]]:
    """Set `positive` against the rest, and give each class's new code.

    Of two classes, the rarer is positive by default.
    """
    classes, counts = dataset.classes, dataset.class_counts
    if len(classes) < 2:
        found = f"only the class {classes[0]!r}" if classes else "no class"
        raise TableError(f"The target column {dataset.target!r} has {found}. Check 'target'.")
    if not positive and len(classes) > 2:
        return dataset, {name: at for at, name in enumerate(classes)}
    chosen = sorted({find_class(label, classes) for label in positive})
    chosen = chosen or [int(counts[1] <= counts[0])]
    others = [name for at, name in enumerate(classes) if at not in chosen]
    if not others:
        raise InputError("'positive' lists every class, which leaves no negative one.")
    code_of = {name: int(at in chosen) for at, name in enumerate(classes)}
    y = np.array([*code_of.values(), UNLABELLED])[dataset.y]
    names = others[0] if len(others) == 1 else REST, "+".join(classes[at] for at in chosen)
    return replace(dataset, y=y, classes=names), code_of
