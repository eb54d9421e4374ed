"""How a data set was read, in lines that a user can check at a glance."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.data.dataset import Dataset
from imbrun.words import listed, some

#: A topic and its text.
ReadingLine = tuple[str, str]

_TOPICS = {"number": "numbers", "date": "dates", "category": "categories"}
#: The doubts come last, where they catch the eye.
_ORDER = ["as asked", "note", "copies", "left out", "guess", "leak?"]
#: A list of columns beyond so many characters is told by what the other lists leave.
_LONGEST_LIST = 1500


def headline(name: str, n_rows: int, n_features: int, n_groups: int | None) -> str:
    """A data set's name and size."""
    groups = f", {n_groups:,} groups" if n_groups else ""
    features = "1 feature" if n_features == 1 else f"{n_features:,} features"
    return f"{name}: {n_rows:,} rows, {features}{groups}"


def target_line(target: str, classes: Iterable[tuple[str, int]]) -> str:
    """The target with the rows of every class.

    >>> target_line("paid", [("yes", 90), ("no", 10)])
    "'paid' (yes: 90, no: 10 as the positive class)"
    """
    counts = [f"{name}: {count:,}" for name, count in classes]
    if len(counts) == 2 and not counts[1].startswith("positive:"):
        counts[1] += " as the positive class"
    return f"{target!r} ({', '.join(counts)})"


def by_class(classes: Sequence[str], y: Ints) -> str:
    """How many of these rows each class has.

    >>> by_class(["yes", "no"], np.array([0, 0, -1]))
    'yes: 2, no: 0'
    """
    counts = np.bincount(y[y >= 0], minlength=len(classes))
    return some(f"{name}: {count:,}" for name, count in zip(classes, counts, strict=True))


def reading(dataset: Dataset) -> list[ReadingLine]:
    """The kind of each column of a user's own table, and the notes on any data set."""
    lines = [] if dataset.citation else _kinds(dataset) + missing_lines(dataset.features, dataset.X)
    notes = sorted(dataset.notes, key=lambda note: _ORDER.index(note.topic))
    for topic, alike in groupby(notes, lambda note: note.topic):
        if topic == "as asked":
            lines.append((topic, "; ".join(map(str, alike))))
        else:
            lines += [(topic, str(note)) for note in alike]
    return lines


def _kinds(dataset: Dataset) -> list[ReadingLine]:
    lists = {}
    for kind, topic in _TOPICS.items():
        if not (columns := [column for column in dataset.columns if column.kind == kind]):
            continue
        if kind == "category" and len(columns) <= 50:
            lists[topic] = ", ".join(f"{c.name!r} ({len(c.categories):,})" for c in columns)
        else:
            lists[topic] = listed(column.name for column in columns)
        if kind == "date":
            lists[topic] += ", as numbers of days"
    longest = max(lists, key=lambda topic: len(lists[topic]))
    if len(lists[longest]) > _LONGEST_LIST:
        lists[longest] = "all the other features" if len(lists) > 1 else "all the features"
    return list(lists.items())


def missing_lines(features: Iterable[str], X: Floats) -> list[ReadingLine]:
    """The missing values of each feature, if there are any."""
    is_missing = np.isnan(X)
    if not is_missing.any():
        return []
    counts = zip(features, is_missing.sum(axis=0).tolist(), strict=True)
    parts = [f"{count:,} in {name!r}" for name, count in counts if count]
    if len(text := ", ".join(parts)) > _LONGEST_LIST / 4:
        text = f"{is_missing.sum():,} values in {len(parts):,} features"
    return [("missing", text)]


def printable(text: str) -> str:
    """Text that stays on its line, whatever line breaks or control codes a name in it has."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
