"""`X` and `y` from a MATLAB file, as a program of its own that writes them, or the error, pickled.

One damaged byte can crash SciPy's reader outright, and with it the process that it runs in.
"""

import math
import pickle
import sys
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import matlab
from scipy.sparse import issparse

from imbrun.data.guard import reading
from imbrun.data.limits import check_table
from imbrun.errors import InputError

_REAL = "biuf"


def _load(path: Path) -> tuple[Any, Any]:
    with reading(path), path.open("rb") as file:
        if matlab.matfile_version(file)[0] == 2:
            raise InputError(
                f"{path} is a MAT-file of version 7.3, which imbrun does not read. In MATLAB, "
                "save it again with save(FILE, 'X', 'y', '-v7')."
            )
        shapes = {name: shape for name, shape, _ in matlab.whosmat(file)}
        names = x_name, y_name = [_variable(path, wanted, shapes) for wanted in ("X", "y")]
        check_table(f"{path}: {x_name}", shapes[x_name][0], math.prod(shapes[x_name][1:]))
        check_table(f"{path}: {y_name}", math.prod(shapes[y_name]), 1)
        variables = matlab.loadmat(file, variable_names=names)
        X, y = (_dense(variables[name]) for name in names)
        if X.ndim != 2 or X.dtype.kind not in _REAL:
            raise InputError(f"{path}: {x_name} must be a matrix of real numbers.")
        if y.size != len(X) or y.size not in y.shape:
            raise InputError(
                f"{path}: {x_name} has {len(X):,} rows, but {y_name} is "
                f"{' × '.join(map(str, y.shape))}. Save a row and one class for each example."
            )
        return X, _classes(path, y.ravel())


def _variable(path: Path, wanted: str, shapes: dict[str, Any]) -> str:
    if found := [name for name in (wanted, wanted.swapcase()) if name in shapes]:
        return found[0]
    raise InputError(
        f"{path} has no variable {wanted}, only {', '.join(shapes) or 'none'}. Save the features "
        "as X, a row for each example, and the classes as y."
    )


def _dense(matrix: Any) -> Any:
    if not issparse(matrix):
        return matrix
    matrix = matrix.tocsc()
    matrix.check_format(full_check=True)  # A damaged index would write to another cell.
    return matrix.toarray()


def _classes(path: Path, y: Any) -> Any:
    """Numbers, or a list of the names in a character matrix or a cell array."""
    if y.dtype.kind in _REAL:
        return y
    cells = [np.asarray(cell) for cell in y]
    if any(cell.size > 1 or cell.dtype.kind not in _REAL + "U" for cell in cells):
        raise InputError(f"{path}: y must hold numbers, or be a cell array of names.")
    return [str(cell.item()) if cell.size else "" for cell in cells]


if __name__ == "__main__":
    try:
        pickle.dump(_load(Path(sys.argv[1])), sys.stdout.buffer, protocol=5)
    except InputError as error:
        pickle.dump(error, sys.stdout.buffer)
