"""MATLAB files with a matrix `X` and a vector `y`.

One damaged byte can crash SciPy's reader, and the process with it, so it runs in one of its own.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np

from imbrun.data.readers.files import reading
from imbrun.data.sheet import Sheet, cell_text, texts
from imbrun.errors import InputError

_REAL = "biuf"


def read_mat(origin: str, content: bytes) -> Sheet:
    """A row for each row of `X`, which may be sparse, with its class from `y`."""
    with reading(origin):
        X, y = _read_in_subprocess(origin, content)
    if X.ndim != 2 or X.dtype.kind not in _REAL:
        raise InputError(f"{origin}: X must be a matrix of real numbers.")
    if y.size != len(X) or y.size not in y.shape:
        raise InputError(
            f"{origin}: X has {len(X):,} rows, but y is {' × '.join(map(str, y.shape))}. Save a "
            "row and one class for each example."
        )
    if y.dtype.kind in _REAL:
        return Sheet.from_matrix(origin, X, y.ravel())
    cells = list(map(np.asarray, y.ravel()))
    if any(cell.size > 1 or cell.dtype.kind not in _REAL + "U" for cell in cells):
        raise InputError(f"{origin}: y must hold numbers, or be a cell array of names.")
    return Sheet.from_matrix(origin, X, texts(cell_text(c.item()) if c.size else "" for c in cells))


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
