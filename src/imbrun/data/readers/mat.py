"""MATLAB files with a matrix `X` and a vector `y`."""

import os
import pickle
import sys
from pathlib import Path

from imbrun.data import arrow
from imbrun.data.sheet import Sheet
from imbrun.errors import InputError


def read_mat(path: Path) -> Sheet:
    """A row for each row of `X`, which may be sparse, with its class from `y`."""
    import subprocess

    done = subprocess.run(
        [sys.executable, "-P", "-m", "imbrun.data.matfile", path],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
    )
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "it is damaged"
        raise InputError(f"{path} cannot be read: {cause}. Save it again.")
    if isinstance(found := pickle.loads(done.stdout), InputError):
        raise found
    X, y = found
    return Sheet.from_matrix(str(path), X, arrow.texts(y) if isinstance(y, list) else y)
