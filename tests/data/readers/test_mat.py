from pathlib import Path

import numpy as np
import psutil
import pytest
from scipy.io import savemat

from imbrun import InputError

X = np.arange(12, dtype=np.uint8).reshape(4, 3) ** 2


@pytest.mark.parametrize("kind", [object, str])
def test_classes_may_be_a_cell_array_or_a_character_matrix(read, kind):
    savemat("a.mat", {"X": X, "y": np.array(["well", "ill", "well", "well"], dtype=kind)})
    data = read(path="a.mat")
    assert (data.X.tolist(), data.classes) == (X.tolist(), ("well", "ill"))


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"fea": X, "gnd": [0, 1, 0, 1]}, "no variable X, only fea, gnd"),
        ({"X": X.T, "y": [0, 1, 0, 1]}, "X has 3 rows, but y is 1 × 4"),
        ({"X": X, "y": np.eye(2)}, "y is 2 × 2"),
        ({"X": X * 1j, "y": [0, 1, 0, 1]}, "real numbers"),
        ({"X": X + np.array([[0], [np.inf], [0], [0]]), "y": [0, 1, 0, 1]}, "row 2: 'inf'"),
    ],
)
def test_other_contents_are_refused(read, variables, message):
    savemat("a.mat", variables)
    with pytest.raises(InputError, match=message):
        read(path="a.mat")


def test_version_7_3_is_refused_with_the_way_to_save_it(read):
    header = b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM"
    with pytest.raises(InputError, match=r"version 7\.3.*'-v7'"):
        read(header.ljust(512, b"\0") + b"\x89HDF\r\n\x1a\n", "a.mat")


def test_damage_that_crashes_scipy_is_a_quiet_error_and_leaves_no_process(read, capfd):
    children = psutil.Process().children()
    savemat("a.mat", {"X": X, "y": [0, 1, 0, 1]})
    content = bytearray(Path("a.mat").read_bytes())
    content[176] = 0  # The type of the numbers in X.
    with pytest.raises(InputError, match=r"a\.mat cannot be read"):
        read(bytes(content), "a.mat")
    assert capfd.readouterr().err == ""
    assert set(psutil.Process().children()) <= set(children)
