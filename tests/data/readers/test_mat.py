from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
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


def save_folds(X, y, fold_of, change=lambda fold: None):
    """As the Multi_Imbalance toolbox has its data."""
    fields = ["train", "trainlabel", "test", "testlabel"]
    data = np.empty((1, fold_of.max() + 1), [(field, object) for field in fields])
    for fold in range(data.size):
        held = fold_of == fold
        data[0, fold] = X[~held], y[~held, None], X[held], y[held, None]
    change(data[0, -1])
    savemat("a.mat", {"data": data})


def with_folds(data):
    return sorted(zip(data.X.tolist(), np.array(data.classes)[data.y], data.folds, strict=True))


@pytest.mark.parametrize("first_fold", [0, -1])
@pytest.mark.parametrize("names", [np.array([1, 2]), np.array(["well", "ill"], dtype=object)])
def test_a_struct_of_folds_gives_each_row_once_with_its_fold(read, blobs, first_fold, names):
    X, y = blobs(20, 10, apart=1)
    X[0, 0], X[3], y[3] = np.nan, X[4], y[4]
    fold_of = np.arange(30) % 3 + first_fold
    save_folds(X, names[y], fold_of)
    expected = sorted(zip(np.nan_to_num(X).tolist(), names[y].astype(str), fold_of, strict=True))
    data = read(path="a.mat")
    assert np.isnan(data.X).sum() == 1
    assert with_folds(replace(data, X=np.nan_to_num(data.X))) == expected
    assert read(path="a.mat", fold="none").folds is None


def oversample(fold):
    fold["train"], fold["trainlabel"] = (np.repeat(fold[f], 2, 0) for f in ("train", "trainlabel"))


def drop_a_column(fold):
    fold["test"] = fold["test"][:, 1:]


def drop_a_label(fold):
    fold["testlabel"] = fold["testlabel"][1:]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (oversample, "fold 3 does not hold the rows that the other folds test"),
        (drop_a_column, "differ in their number of columns"),
        (drop_a_label, r"data\(3\).test has 10 rows, but data\(3\).testlabel is 9 × 1"),
    ],
)
def test_parts_that_are_not_the_folds_of_one_table_are_refused(read, blobs, change, message):
    save_folds(*blobs(20, 10), np.arange(30) % 3, change)
    with pytest.raises(InputError, match=message):
        read(path="a.mat")


def test_a_struct_without_folds_is_refused(read):
    savemat("a.mat", {"data": {"features": X}})
    with pytest.raises(InputError, match="struct data holds no folds"):
        read(path="a.mat")


def test_the_toolbox_s_own_file_has_the_folds_of_its_table(read, shared):
    ours = read(path=str(shared / "formats/toolbox_wine.mat"))
    table = read(path=str(shared / "data/multi_imbalance/wine.csv"), target="class", fold="fold")
    assert with_folds(ours) == with_folds(table)


@pytest.mark.parametrize("name", ["thyroid.mat", "thyroid.csv", "multi_imbalance/thyroid.csv"])
def test_an_own_copy_of_thyroid_brings_its_folds(read, monkeypatch, name):
    X = np.random.default_rng(0).random((720, 21)).round(3)
    y, fold_of = np.repeat([1, 2, 3], [666, 37, 17]), np.arange(720) % 5
    Path("multi_imbalance").mkdir()
    if name.endswith(".mat"):
        save_folds(X, y, fold_of)
        Path("a.mat").rename(name)
    else:
        table = pd.DataFrame(X).add_prefix("x").assign(**{"class": y, "fold": fold_of})
        table.to_csv(name, index=False)
    monkeypatch.setenv("IMBRUN_DATA", str(Path.cwd()))
    expected = sorted(zip(X.tolist(), y.astype(str), fold_of, strict=True))
    assert with_folds(read(name="thyroid")) == expected
    by_chance = read(name="thyroid", fold="none")
    assert (by_chance.folds, by_chance.X.shape) == (None, (720, 21))
