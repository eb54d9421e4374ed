"""MATLAB files with a matrix `X` and a vector `y`.

One damaged byte can crash SciPy's reader, and the process with it, so it runs in one of its own.
"""

import math
from io import BytesIO
from typing import Any

import numpy as np

from imbrun.data.limits import check_table
from imbrun.data.readers.files import reading
from imbrun.data.sheet import Sheet, cell_text, texts
from imbrun.errors import InputError

_REAL = "biuf"


def read_mat(origin: str, content: bytes) -> Sheet:
    """A row for each row of `X`, which may be sparse, with its class from `y`."""
    from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

    quiet = {"PYTHONFAULTHANDLER": ""}
    with reading(origin), ProcessPoolExecutor(1, env=quiet) as process:
        try:
            X, y = process.submit(_load, origin, content).result()
        except BrokenProcessPool:
            raise ValueError("it is damaged") from None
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


def _load(origin: str, content: bytes) -> list[Any]:
    from scipy.io import matlab
    from scipy.sparse import issparse

    if matlab.matfile_version(file := BytesIO(content))[0] == 2:
        raise InputError(
            f"{origin} is a MAT-file of version 7.3, which imbrun does not read. In MATLAB, "
            "save it again with save(FILE, 'X', 'y', '-v7')."
        )
    shapes, found = {name: shape for name, shape, _ in matlab.whosmat(file)}, []
    for wanted in "Xy":
        if (name := wanted if wanted in shapes else wanted.swapcase()) not in shapes:
            raise InputError(
                f"{origin} has no variable {wanted}, only {', '.join(shapes) or 'none'}. Save the "
                "features as X, a row for each example, and the classes as y."
            )
        size = math.prod(shapes[name])
        n_rows = shapes[name][0] if wanted == "X" else size
        check_table(f"{origin}: {name}", n_rows, size // max(n_rows, 1))
        if issparse(matrix := matlab.loadmat(file, variable_names=[name])[name]):
            matrix = matrix.tocsc()
            matrix.check_format(full_check=True)  # A damaged index would write to another cell.
            matrix = matrix.toarray()
        found.append(matrix)
    return found
