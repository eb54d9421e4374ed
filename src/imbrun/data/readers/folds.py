"""Folds that are saved as a training part and a test part each."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from imbrun.errors import InputError


class SavedFold(NamedTuple):
    """The rows of one fold. Equal rows compare equal."""

    #: The training part, as an error names it.
    origin: str
    train: Sequence[Hashable]
    test: Sequence[Hashable]


def untested_places(folds: list[SavedFold], remedy: str) -> list[int]:
    """The rows that only train, by their places in the first training part.

    Besides them, a fold must train on just what the others test.
    """
    all_tested = Counter(row for fold in folds for row in fold.test)
    found: list[dict[int, Hashable]] = []
    for fold in folds:
        due, untested = all_tested - Counter(fold.test), {}
        for place, row in enumerate(fold.train):
            if due[row]:
                due[row] -= 1
            else:
                untested[place] = row
        found.append(untested)
        if due.total() or Counter(untested.values()) != Counter(found[0].values()):
            raise InputError(
                f"{fold.origin} does not hold the rows that the other folds test, so these are "
                "not the folds of one table: they may be resampled, or have noise or hidden "
                f"labels. {remedy}"
            )
    return list(found[0])
