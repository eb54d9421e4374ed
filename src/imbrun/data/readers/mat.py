"""MATLAB files with a matrix `X` and a vector `y`, or with a struct array of folds.

One damaged byte can crash SciPy's reader, and the process with it, so it runs in one of its own.
"""

import os
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np

from imbrun.arrays import Floats, Labels
from imbrun.data.readers.files import reading
from imbrun.data.readers.folds import SavedFold, untested_places
from imbrun.data.sheet import Sheet, cell_text, texts
from imbrun.errors import InputError

_REAL = "biuf"
#: Some rows, and their classes.
_Part = tuple[Floats, Labels]


def read_mat(origin: str, content: bytes) -> Sheet:
    """A row for each row of `X` with its class from `y`, or each row of the folds once."""
    with reading(origin):
        arrays = _read_in_subprocess(origin, content)
    parts = [_checked(origin, *pair) for pair in zip(arrays[::2], arrays[1::2], strict=True)]
    return _sheet(origin, *parts[0]) if len(parts) == 1 else _join_folds(origin, parts)


def _checked(origin: str, named_X: tuple[str, Any], named_y: tuple[str, Any]) -> _Part:
    (X_name, X), (y_name, y) = named_X, named_y
    if X.ndim != 2 or X.dtype.kind not in _REAL:
        raise InputError(f"{origin}: {X_name} must be a matrix of real numbers.")
    if y.size != len(X) or y.size not in y.shape:
        raise InputError(
            f"{origin}: {X_name} has {len(X):,} rows, but {y_name} is "
            f"{' × '.join(map(str, y.shape))}. Save a row and one class for each example."
        )
    if y.dtype.kind in _REAL:
        return X, y.ravel()
    cells = list(map(np.asarray, y.ravel()))
    if any(cell.size > 1 or cell.dtype.kind not in _REAL + "U" for cell in cells):
        raise InputError(f"{origin}: {y_name} must hold numbers, or be a cell array of names.")
    return X, np.array([cell_text(c.item()) if c.size else "" for c in cells], dtype=object)


def _sheet(origin: str, X: Floats, y: Labels) -> Sheet:
    return Sheet.from_matrix(origin, X, texts(map(cell_text, y)) if y.dtype == object else y)


def _join_folds(origin: str, parts: list[_Part]) -> Sheet:
    """Each row once, with the fold that tests it or else -1. Training and test parts alternate."""
    if len({X.shape[1] for X, _ in parts}) > 1:
        raise InputError(f"{origin}: the parts of its folds differ in their number of columns.")
    trains, tests = parts[::2], parts[1::2]
    folds = [
        SavedFold(f"{origin}: the training part of fold {number}", _rows(*train), _rows(*test))
        for number, (train, test) in enumerate(zip(trains, tests, strict=True), start=1)
    ]
    untested = untested_places(folds, remedy="Save the table once, as X and y.")
    if len(folds) == 1 and set(folds[0].test) <= set(folds[0].train):
        raise InputError(f"{origin}: every test row is a training row too, so nothing is tested.")
    joined = [(trains[0][0][untested], trains[0][1][untested]), *tests]
    X, y = map(np.concatenate, zip(*joined, strict=True))
    fold_of = np.repeat(np.arange(-1, len(tests)), [len(labels) for _, labels in joined])
    return replace(_sheet(origin, X, y), folds=fold_of)


def _rows(X: Floats, y: Labels) -> list[tuple[bytes, str]]:
    rows = zip(X.astype(np.float64), y.tolist(), strict=True)
    return [(row.tobytes(), cell_text(label)) for row, label in rows]


def _read_in_subprocess(origin: str, content: bytes) -> list[Any]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("mat_process.py")), origin]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(sys.path),
        "OPENBLAS_NUM_THREADS": "1",  # Starting more would only delay it.
    }
    # For a large matrix, files are quicker than pipes.
    with TemporaryFile() as source, TemporaryFile() as output:
        source.write(content)
        source.seek(0)
        status = subprocess.call(
            command, env=environment, stdin=source, stdout=output, stderr=subprocess.DEVNULL
        )
        if status:
            raise ValueError("it is damaged")
        output.seek(0)
        answer = pickle.load(output)
    if isinstance(answer, InputError):
        raise answer
    return answer
