"""The target column to numbered classes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from imbrun.arrays import UNLABELLED
from imbrun.data.cells import (
    BLANKS,
    HOLE_WORDS,
    HOLES_AMONG_NUMBERS,
    category_key,
    is_number,
    parse_number,
)
from imbrun.data.columns import Categories, Columns
from imbrun.data.dataset import Dataset
from imbrun.errors import InputError, suggest

REST = "rest"


class TargetError(InputError):
    """It is in doubt which column holds the classes. The remedy is in a config's words."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause


def read_classes(columns: Columns, origin: str, target: str) -> Categories:
    """The classes of the target column. One that holds measurements or names is refused."""
    classes = columns.categories(target)
    holes = HOLE_WORDS | HOLES_AMONG_NUMBERS - {"none"}
    numbers = [name for name in classes.names if name.casefold() not in holes]
    numeric = len(numbers) > 1 and all(map(is_number, numbers))
    # NA among words may be a class, but not among numbers or truth values.
    if numeric or {name.casefold() for name in numbers} == {"true", "false"}:
        classes = columns.categories(target, BLANKS | holes)
    counts = np.bincount(classes.codes[classes.codes != UNLABELLED])
    fractional = numeric and not all(name.lstrip("-").isdecimal() for name in numbers)
    if len(counts) > 10 and (fractional or np.median(counts) < 3):
        raise TargetError(
            f"{origin}: the target column {target!r} has {len(counts):,} different values in "
            f"{counts.sum():,} rows, so it looks continuous.",
            "imbrun only classifies: name a column of classes with 'target'.",
        )
    return classes


def find_class(label: str, classes: Sequence[str]) -> int:
    """The place of the class that a config names."""
    number = parse_number(label, ".")
    same = [at for at, name in enumerate(classes) if category_key(name) == category_key(label)]
    # YAML has already turned 1.10 into 1.1.
    equal = [at for at, name in enumerate(classes) if number and parse_number(name, ".") == number]
    if not same and len(equal) != 1:
        raise InputError(f"There is no class {label!r}. {suggest(label, classes)}")
    return (same or equal)[0]


def cut_classes(dataset: Dataset, sizes: dict[str, int]) -> Dataset:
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


def choose_positive(dataset: Dataset, positive: list[str]) -> Dataset:
    """Set `positive` against the rest. Of two classes, the rarer is positive by default."""
    classes, counts = dataset.classes, dataset.class_counts
    if len(classes) < 2:
        found = f"only the class {classes[0]!r}" if classes else "no class"
        raise TargetError(f"The target column {dataset.target!r} has {found}.", "Check 'target'.")
    if not positive and len(classes) > 2:
        return dataset
    chosen = sorted({find_class(label, classes) for label in positive})
    chosen = chosen or [int(counts[1] <= counts[0])]
    others = [name for at, name in enumerate(classes) if at not in chosen]
    if not others:
        raise InputError("'positive' lists every class, which leaves no negative one.")
    return replace(
        dataset,
        y=np.where(dataset.y == UNLABELLED, UNLABELLED, np.isin(dataset.y, chosen)),
        classes=(others[0] if len(others) == 1 else REST, "+".join(classes[at] for at in chosen)),
    )
