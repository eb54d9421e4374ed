"""The program that reads a MAT-file for `mat.py`. It imports little, so that it starts quickly.

Its argument is the file's name and its input is the file's content. Its output is a pickle of
what `read_variables` gives, or of an `InputError`.
"""

import gc
import math
import pickle
import sys
from io import BytesIO
from typing import Any

from scipy.io import matlab
from scipy.sparse import issparse

from imbrun.data.limits import check_table
from imbrun.errors import InputError, unreadable

#: The fields of a fold, as MATLAB toolboxes for imbalanced data save it.
_FOLD_FIELDS = ("train", "trainlabel", "test", "testlabel")


def read_variables(origin: str, file: BytesIO) -> list[tuple[str, Any]]:
    """Names with their dense arrays: `X` and `y`, in either case, or each fold's four fields."""
    if matlab.matfile_version(file)[0] == 2:
        raise InputError(
            f"{origin} is a MAT-file of version 7.3, which imbrun does not read. In MATLAB, "
            "save it again with save(FILE, 'X', 'y', '-v7')."
        )
    variables = matlab.whosmat(file)
    shapes = {name: shape for name, shape, _ in variables}
    structs = [name for name, _, kind in variables if kind == "struct"]
    if len(structs) == 1 and not shapes.keys() & {"X", "x"}:
        return _read_folds(origin, file, structs[0])
    arrays = []
    for wanted in ("X", "y"):
        name = wanted if wanted in shapes else wanted.swapcase()
        if name not in shapes:
            raise InputError(
                f"{origin} has no variable {wanted}, only {', '.join(shapes) or 'none'}. Save the "
                "features as X, a row for each example, and the classes as y; or "
                "save folds as the file's only struct."
            )
        size = math.prod(shapes[name])
        n_rows = shapes[name][0] if wanted == "X" else size
        check_table(f"{origin}: {name}", n_rows, size // max(n_rows, 1))
        arrays.append((wanted, _dense(matlab.loadmat(file, variable_names=[name])[name])))
    return arrays


def _read_folds(origin: str, file: BytesIO, name: str) -> list[tuple[str, Any]]:
    folds = matlab.loadmat(file, variable_names=[name])[name].ravel()
    fields = {field.lower(): field for field in folds.dtype.names or ()}
    if not len(folds) or not fields.keys() >= set(_FOLD_FIELDS):
        raise InputError(
            f"{origin}: the struct {name} holds no folds, which have the fields "
            f"{', '.join(_FOLD_FIELDS)}. Save those, or the features as X and the classes as y."
        )
    arrays = []
    for number, fold in enumerate(folds, start=1):
        for field in map(fields.get, _FOLD_FIELDS):
            part, shape = f"{name}({number}).{field}", fold[field].shape
            check_table(f"{origin}: {part}", shape[0], math.prod(shape[1:]))
            arrays.append((part, _dense(fold[field])))
    return arrays


def _dense(matrix: Any) -> Any:
    if not issparse(matrix):
        return matrix
    matrix = matrix.tocsc()
    matrix.check_format(full_check=True)  # A damaged index would write to another cell.
    return matrix.toarray()


def main(origin: str) -> None:
    """Answer with the arrays, or with the reason why there are none."""
    answer: list[Any] | InputError
    try:
        answer = read_variables(origin, BytesIO(sys.stdin.buffer.read()))
    except InputError as error:
        answer = error
    except Exception as error:
        answer = unreadable(origin, error)
    pickle.dump(answer, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)


if __name__ == "__main__":
    main(sys.argv[1])
    gc.freeze()  # Skips the garbage collection at exit.
