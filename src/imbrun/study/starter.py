"""A first config for a data file, with comments that say what was found and what to try next."""

import os
import re
import textwrap
from pathlib import Path

import numpy as np
import yaml

from imbrun.data.classes import TargetError
from imbrun.data.dataset import Dataset
from imbrun.data.load import at_home, expand, load
from imbrun.data.spec import DataSpec
from imbrun.errors import InputError
from imbrun.words import some

_FOLDS = 5
#: Up to this many rows the folds are repeated, because one round says little.
_FEW_ROWS, _REPEATS = 2000, 3
#: Above this many cells the first comparison leaves out the forest, to stay quick.
_MANY_CELLS = 1_000_000

_NEXT_STEPS = """\
# Next steps. Put a line in place of the one above with the same key, or else add it.
#
# Your own sampler, a class with fit_resample(X, y) in a file beside this one:
# sampler: [none, smote, "my_method.py:MySampler"]
#
# Hide most of the training labels, or remove cells:
# label_ratio: [10%, 100%]
# missing_rate: [0, 20%]
#
# Choose a parameter by cross-validation within the training rows:
# classifier: [logistic_regression, {name: cart, max_depth: {tune: [3, 6, 12]}}]
#
# `imbrun list methods` and `imbrun list metrics` show what else there is.
"""


def starter_config(data: Path, config: Path, target: str | None) -> str:
    """The text of a config for `data`, to be saved as `config`."""
    try:
        [spec] = expand(DataSpec(path=str(data), target=target))
        dataset = load(spec)
    except TargetError as error:
        raise InputError(
            f"{error.cause} Give --target with the column of the classes: its name, first, last "
            "or its number from 1."
        ) from error
    sections = [
        _found(dataset),
        _dataset(dataset, _relative(at_home(str(data)), config.parent)),
        _protocol(dataset),
        _methods(dataset),
    ]
    return "".join("\n".join(lines) + "\n\n" for lines in sections) + _NEXT_STEPS


def _found(dataset: Dataset) -> list[str]:
    n_rows, n_features = dataset.X.shape
    counts = sorted(zip(dataset.classes, dataset.class_counts, strict=True), key=lambda c: -c[1])
    worded = [dataset.features[j] for j in np.flatnonzero(dataset.categorical)]
    facts = [
        f"rows: {n_rows:,}",
        f"features: {n_features:,}"
        + f", with categories in {some(map(repr, worded))}" * bool(worded),
        f"target: {dataset.target!r}",
        f"classes: {some(f'{name!r} ({count:,})' for name, count in counts)}",
        f"holes: {dataset.n_holes:,}",
        *dataset.notes,
    ]
    return [
        *_comment(f"What imbrun found in {Path(dataset.source).name or dataset.source}:"),
        *(line for fact in facts for line in _comment(fact, "  ")),
    ]


def _dataset(dataset: Dataset, path: str) -> list[str]:
    rarest = dataset.classes[-1 - int(np.argmin(dataset.class_counts[::-1]))]
    if len(dataset.classes) == 2:
        positive = f"positive: {_text(rarest)}  # the class that the scores are about"
    else:
        positive = f"# positive: {_text(rarest)}  # one class against the rest"
    lines = ["dataset:", f"  path: {_text(path)}  # relative to this file"]
    if dataset.groups is not None:  # Only protein profiles come with groups, and have no columns.
        return lines
    return [
        *lines,
        f"  target: {_text(dataset.target)}",
        f"  {positive}",
        "  # drop: []  # columns that are no features, or that give the class away",
        "  # categorical: []  # columns of numbers that are codes",
    ]


def _protocol(dataset: Dataset) -> list[str]:
    if dataset.folds is not None:
        return ["protocol: {kind: kfold}  # with the folds of the files"]
    smallest = min(dataset.class_counts)
    if dataset.groups is not None:
        smallest = min(len(np.unique(dataset.groups[dataset.y == label])) for label in (0, 1))
    folds = max(2, min(_FOLDS, smallest))
    repeats = _REPEATS if len(dataset.y) <= _FEW_ROWS else 1
    why = "  # the smallest class allows no more"
    return [
        f"protocol: {{kind: kfold, folds: {folds}, repeats: {repeats}}}" + why * (folds < _FOLDS)
    ]


def _methods(dataset: Dataset) -> list[str]:
    classifiers = ["logistic_regression", "cart", "random_forest"]
    return [
        "# Every combination is one method. Each step is fitted on the training rows alone.",
        *["imputer: median  # fills the holes"] * bool(dataset.n_holes),
        "sampler: [none, smote]",
        f"classifier: [{', '.join(classifiers[: 2 if dataset.X.size > _MANY_CELLS else 3])}]",
        "metrics: [f_value, g_mean, mcc]",
    ]


def _relative(data: Path, folder: Path) -> str:
    # The system follows a link before it goes up, so `..` must start from the real folder.
    file = data.parent.resolve() / data.name if data.name else data.resolve()
    try:
        path = Path(os.path.relpath(file, folder.resolve())).as_posix()
    except ValueError:  # On Windows, another drive.
        return file.as_posix()
    return f"./{path}" if path.startswith("~") else path


def _text(value: str) -> str:
    """A name as YAML that reads back as this very text, on one line."""
    if (
        re.fullmatch(r"(\.\./)*[A-Za-z_][\w./-]*", value, re.ASCII)
        and yaml.safe_load(value) == value
    ):
        return value
    return yaml.safe_dump(value, default_style='"', allow_unicode=True, width=2**30).strip()


def _comment(text: str, indent: str = "") -> list[str]:
    """Text that stays in its comment, whatever line breaks a name in it has."""
    shown = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    start = f"# {indent}"
    return textwrap.wrap(
        shown, 100, initial_indent=start, subsequent_indent=f"{start}  ", break_on_hyphens=False
    )
