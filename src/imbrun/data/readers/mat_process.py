"""The program that reads a MAT-file for `mat.py`. It imports little, so that it starts quickly.

Its argument is the file's name and its input is the file's content. Its output is a pickle of `X`
and `y`, or of an `InputError`.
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


def read_variables(origin: str, file: BytesIO) -> list[Any]:
    """The dense arrays `X` and `y`, whose names may have either case."""
    if matlab.matfile_version(file)[0] == 2:
        raise InputError(
            f"{origin} is a MAT-file of version 7.3, which imbrun does not read. In MATLAB, "
            "save it again with save(FILE, 'X', 'y', '-v7')."
        )
    shapes = {name: shape for name, shape, _ in matlab.whosmat(file)}
    arrays = []
    for wanted in ("X", "y"):
        name = wanted if wanted in shapes else wanted.swapcase()
        if name not in shapes:
            raise InputError(
                f"{origin} has no variable {wanted}, only {', '.join(shapes) or 'none'}. Save the "
                "features as X, a row for each example, and the classes as y."
            )
        size = math.prod(shapes[name])
        n_rows = shapes[name][0] if wanted == "X" else size
        check_table(f"{origin}: {name}", n_rows, size // max(n_rows, 1))
        matrix = matlab.loadmat(file, variable_names=[name])[name]
        if issparse(matrix):
            matrix = matrix.tocsc()
            matrix.check_format(full_check=True)  # A damaged index would write to another cell.
            matrix = matrix.toarray()
        arrays.append(matrix)
    return arrays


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
