"""A first config for a data file, with comments that say what was found and what to try next."""

import os
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml

from imbrun.data.columns.numbers import MANY
from imbrun.data.dataset import Dataset
from imbrun.data.load import at_home, expand, load
from imbrun.data.notes import Note, TableError
from imbrun.data.spec import DataSpec
from imbrun.data.target import guess, in_words, likeliest
from imbrun.errors import InputError
from imbrun.study.reading import ReadingLine, headline, printable, reading, target_line

#: Asks the user for the target, given a remark to show first and the likeliest column.
Ask = Callable[[str, str], str]

_FOLDS = 5
#: Up to this many rows the folds are repeated, because one round says little.
_FEW_ROWS, _REPEATS = 2000, 3
#: Above this many values the first comparison leaves out the forest, to stay quick.
_MANY_CELLS = 1_000_000
#: Above this many features, columns of a few whole numbers are not offered as codes.
_WIDE = 100

_KEYS = {
    "decimal": "switch on one of the two",
    "day_first": "switch on one of the two",
    "numeric": "numbers, although the file declares them as text",
    "group": "its rows then stay on one side of every split",
    "fold": "in place of the protocol's folds",
}
_LISTS = {
    "keep": "columns to use although they were left out",
    "drop": "columns that are no features, or that give the class away",
    "categorical": "numbers that are codes, and words to take exactly as written",
}

_NEXT_STEPS = """\
# Next steps. Under 'methods', your own sampler: a class with fit_resample(X, y) in a file beside
# this one. Or a parameter that cross-validation chooses within the training rows:
#   Mine: {sampler: "my_method.py:MySampler", classifier: cart}
#   Tuned tree: {classifier: {name: cart, max_depth: {tune: [3, 6, 12]}}}
#
# Hide most of the training labels, or remove values:
# label_ratio: [10%, 100%]
# missing_rate: [0, 20%]
#
# `imbrun list methods` and `imbrun list metrics` show what else there is.
"""


class Starter(NamedTuple):
    """A config's text, and how its data were read."""

    text: str
    title: str
    reading: list[ReadingLine]
    can_run: bool


@dataclass
class _Attempt:
    """The data set as far as it can be read, and what it took to get there."""

    spec: DataSpec
    dataset: Dataset | None = None
    #: The other candidates, if the target is our guess.
    guess: list[str] | None = None
    #: The columns that could not be read, and what only the user can settle.
    unreadable: tuple[Note, ...] = ()
    open: tuple[Note, ...] = ()


def start(data: Path, config: Path, target: str | None, ask: Ask | None = None) -> Starter:
    """A config for `data`, to be saved as `config`. Any file that splits into cells gets one."""
    [spec] = expand(DataSpec(path=str(data), target=target))
    found = _read(spec, ask)
    title, lines = _describe(found)
    comments = _comment(f"What imbrun found in {title}")
    comments += [part for topic, text in lines for part in _comment(text, f"  {topic:12}")]
    sections = [comments, _dataset(found, _relative(at_home(str(data)), config.parent))]
    sections += [_protocol(found.dataset), _methods(found.dataset)]
    text = "".join("\n".join(section) + "\n\n" for section in sections) + _NEXT_STEPS
    return Starter(text, title, lines, can_run=not found.open)


def _read(spec: DataSpec, ask: Ask | None) -> _Attempt:
    """Load the data again and again, each time with a way round what stopped the last."""
    found = _Attempt(spec)
    while True:
        try:
            found.dataset = load(found.spec)
            doubts = [note for note in found.dataset.notes if note.key == "target"]
        except TableError as error:
            if spec.target and error.doubts[0].key == "target":
                raise  # The user's own word, which she can mend at once.
            found.dataset, doubts = None, error.doubts
        before = found.spec
        for doubt in doubts:
            found.spec = found.spec.model_copy(update=_way_round(doubt, found, ask))
        if found.spec == before:
            return found


def _way_round(doubt: Note, found: _Attempt, ask: Ask | None) -> dict[str, object]:
    if doubt.key == "target" and not found.spec.target and (ask or doubt.choices):
        best = likeliest(doubt.choices) if doubt.choices else ""
        if ask:
            return {"target": _asked_target(found.spec, ask, in_words(doubt.choices), best)}
        found.guess = [name for name in doubt.choices if name != best]
        return {"target": best}
    if doubt.key == "drop":
        found.unreadable += (doubt,)
        return {"drop": [*found.spec.drop, *doubt.choices]}
    found.open += (doubt,)
    # Either answer lets the rest be read. Neither is written.
    return {doubt.key: doubt.choices[0]} if doubt.key in ("decimal", "day_first") else {}


def _asked_target(spec: DataSpec, ask: Ask, candidates: str, best: str) -> str:
    """Ask until the answer is a column of classes."""
    remark = f"The classes may be in {candidates}." if candidates else ""
    while True:
        answer = ask(printable(remark), best)
        try:
            load(spec.model_copy(update={"target": answer}))
        except InputError as error:
            if not isinstance(error, TableError) or error.doubts[0].key == "target":
                remark = str(error)
                continue
        return answer


def _describe(found: _Attempt) -> tuple[str, list[ReadingLine]]:
    title, lines = str(found.spec.name), []
    if dataset := found.dataset:
        n_groups = None if dataset.groups is None else len(np.unique(dataset.groups))
        title = headline(dataset.name, len(dataset.y), len(dataset.columns), n_groups)
        classes = zip(dataset.classes, dataset.class_counts, strict=True)
        lines = [("target", target_line(dataset.target, classes))]
        lines += [line for line in reading(dataset) if line[0] != "as asked"]
    lines += [("left out", doubt.text) for doubt in found.unreadable]
    if found.guess is not None:
        lines.append(("guess", guess(str(found.spec.target), found.guess).text))
    return title, lines + [("open", doubt.text) for doubt in found.open]


def _dataset(found: _Attempt, path: str) -> list[str]:
    lines, dataset = [f"path: {_text(path)}  # relative to this file"], found.dataset
    if dataset is None or dataset.groups is None:  # Only proteins come with groups, and no columns.
        lines += _target(found) + _split_switches(dataset) + _switches(found)
    return ["dataset:", *(f"  {line}" for line in lines)]


def _target(found: _Attempt) -> list[str]:
    dataset = found.dataset
    target = dataset.target if dataset else found.spec.target
    lines = [
        f"target: {_text(target)}" if target else "# target: last  # a column's name or number"
    ]
    if found.guess is not None:
        remark = _text(guess(str(target), found.guess).text)
        lines.append(f"note: {remark}  # check it, and then delete this line")
    if dataset is None:
        return lines
    rarest = _text(dataset.classes[-1 - int(np.argmin(dataset.class_counts[::-1]))])
    if len(dataset.classes) == 2:
        return [*lines, f"positive: {rarest}  # the class that the scores are about"]
    return [*lines, f"# positive: {rarest}  # one class against the rest"]


def _split_switches(dataset: Dataset | None) -> list[str]:
    """The other ways to split this table, as comments."""
    if dataset is None or dataset.folds is not None:
        return []
    lines = [
        f"# time: {_text(name)}  # to test on later rows than train, with the protocol below"
        for name in _dates(dataset)
    ]
    return [
        *lines,
        "# test: test.csv  # a second file to score on, in place of the protocol's folds",
    ]


def _dates(dataset: Dataset) -> list[str]:
    return [column.name for column in dataset.columns if column.kind == "date"]


def _switches(found: _Attempt) -> list[str]:
    """The doubtful columns under the keys that would change how they are read, as comments."""
    notes = [*found.open, *(found.dataset.notes if found.dataset else ())]
    offered: dict[str, dict[object, None]] = {}
    for note in [*notes, Note("guess", "", "categorical", _may_be_codes(found.dataset))]:
        offered.setdefault(note.key, {}).update(dict.fromkeys(note.choices))
    lines = []
    for key, meaning in _KEYS.items():
        lines += [f"# {key}: {_text(choice)}  # {meaning}" for choice in offered.get(key, ())]
    lines.append("# missing: [unknown, -999]  # further cells that stand for a missing value")
    for key, meaning in _LISTS.items():
        lines.append(f"{key}:  # {meaning}")
        if key == "drop":
            lines += [f"  - {_text(name)}  # cannot be read: see above" for name in found.spec.drop]
        lines += [f"  # - {_text(name)}" for name in offered.get(key, ())]
    return lines


def _may_be_codes(dataset: Dataset | None) -> tuple[str, ...]:
    """The columns of a few whole numbers, unless the table is too wide for that to be a hint."""
    if dataset is None or len(dataset.columns) > _WIDE:
        return ()
    found = []
    for column, values in zip(dataset.columns, dataset.X[:5000].T, strict=True):
        levels = np.unique(values[~np.isnan(values)])
        if column.kind == "number" and 2 < len(levels) <= MANY and not (levels % 1).any():
            found.append(column.name)
    return tuple(found)


def _protocol(dataset: Dataset | None) -> list[str]:
    if dataset is None:
        return [f"protocol: {{kind: kfold, folds: {_FOLDS}}}"]
    if dataset.folds is not None:
        return ["protocol: {kind: kfold}  # with the folds of the files"]
    smallest = min(dataset.class_counts)
    if (units := dataset.copies if dataset.groups is None else dataset.groups) is not None:
        smallest = min(len(np.unique(units[dataset.y == k])) for k in range(len(dataset.classes)))
    folds = max(2, min(_FOLDS, smallest))
    repeats = _REPEATS if len(dataset.y) <= _FEW_ROWS else 1
    why = "  # the smallest class allows no more" if folds < _FOLDS else ""
    lines = [f"protocol: {{kind: kfold, folds: {folds}, repeats: {repeats}}}{why}"]
    if _dates(dataset):
        lines += [
            "# Random folds flatter a method that is to predict later rows. For that, switch on a",
            "# 'time' above, and put this in place of the protocol:",
            f"# protocol: {{kind: time, folds: {folds}}}",
        ]
    return lines


def _methods(dataset: Dataset | None) -> list[str]:
    lines = ["# Each step of a method is fitted on the training rows alone."]
    auto = "classifier: auto"
    if dataset and dataset.n_missing:
        lines.append("imputer: median  # fills the missing values")
        auto += ", imputer: none"
    classifiers = {"Logistic": "logistic_regression", "Tree": "cart"}
    if dataset and dataset.encoded_size <= _MANY_CELLS:
        classifiers["Forest"] = "random_forest"
    lines += ["methods:", f"  Auto: {{{auto}}}  # nothing to tune: the baseline to beat"]
    for name, classifier in classifiers.items():
        lines.append(f"  {name}: {{classifier: {classifier}}}")
        lines.append(f"  {name} with SMOTE: {{sampler: smote, classifier: {classifier}}}")
    return [*lines, "metrics: [f_value, g_mean, mcc]"]


def _relative(data: Path, folder: Path) -> str:
    # The system follows a link before it goes up, so `..` must start from the real folder.
    file = data.parent.resolve() / data.name if data.name else data.resolve()
    try:
        path = Path(os.path.relpath(file, folder.resolve())).as_posix()
    except ValueError:  # On Windows, another drive.
        return file.as_posix()
    return f"./{path}" if path.startswith("~") else path


def _text(value: object) -> str:
    """A name as YAML that reads back as this very text, on one line."""
    if not isinstance(value, str):
        return str(value).lower()
    if (
        re.fullmatch(r"(\.\./)*[A-Za-z_][\w./-]*", value, re.ASCII)
        and yaml.safe_load(value) == value
    ):
        return value
    return yaml.safe_dump(value, default_style='"', allow_unicode=True, width=2**30).strip()


def _comment(text: str, start: str = "") -> list[str]:
    wrapper = textwrap.TextWrapper(100, f"# {start}", f"# {' ' * len(start)}")
    wrapper.break_on_hyphens = False
    return wrapper.wrap(printable(text))
