from pathlib import Path

import numpy as np
import pytest

from imbrun import InputError

HEADER = """@relation toy
@attribute a real [0, 99]
@attribute b {u, v}
@attribute Class {positive, negative}
@inputs a, b
@outputs Class
@data
"""
# Some rows are there twice, as happens in real sets.
ROWS = [
    f"{i // 2 if i < 20 else i}.5, {'uv'[i // 2 % 2]}, {'positive' if i < 10 else 'negative'}"
    for i in range(40)
]


def write(name, rows):
    Path(name).write_text(HEADER + "\n".join(rows))


@pytest.fixture(autouse=True)
def _ten_folds():
    Path("toy-10-fold").mkdir()
    write("toy-10-fold/toy.dat", ROWS)
    for k in range(10):
        write(f"toy-10-fold/toy-10-{k + 1}tst.dat", ROWS[k::10])
        write(f"toy-10-fold/toy-10-{k + 1}tra.dat", [r for i, r in enumerate(ROWS) if i % 10 != k])


def sizes(data, rows):
    return sorted(data.X[rows, 0].tolist())


def sizes_in(file):
    return sorted(float(line.split(",")[0]) for line in Path(file).read_text().splitlines()[7:])


@pytest.mark.parametrize(
    ("path", "name", "numbers"),
    [
        ("toy-10-fold", "toy-10-fold", range(1, 11)),
        ("toy-10-fold/toy-10-*.dat", "toy-10", range(1, 11)),
        ("toy-10-fold/*tra.dat", "toy-10-fold", range(1, 11)),
        ("toy-10-fold/toy-10-[24]t??.dat", "toy-10", [2, 4]),
        ("toy-10-fold/toy-10-3t*.dat", "toy-10-3t", [3]),
    ],
)
def test_each_fold_trains_and_tests_on_its_own_files(read, path, name, numbers):
    data = read(path=path)
    assert (data.name, data.class_counts, data.folds.max()) == (name, [30, 10], len(numbers) - 1)
    for fold, k in enumerate(numbers):
        assert sizes(data, data.folds == fold) == sizes_in(f"toy-10-fold/toy-10-{k}tst.dat")
        assert sizes(data, data.folds != fold) == sizes_in(f"toy-10-fold/toy-10-{k}tra.dat")


def test_the_real_pair_is_one_fixed_split(read, shared):
    data = read(path=str(shared / "formats/glass4-5-1t*.dat"))
    assert np.bincount(data.y[data.folds == -1]).tolist() == [161, 10]
    assert np.bincount(data.y[data.folds == 0]).tolist() == [40, 3]
    assert "glass4-5-1tst.dat tests (43)" in data.notes[0].text


def test_a_study_runs_on_the_folds_of_the_files(study):
    sets = [{"path": "toy-10-fold"}, {"path": "toy-10-fold/toy-10-1t*.dat"}]
    with pytest.warns(UserWarning, match="fold|split|leak"):
        summary = study(dataset=sets, metrics="mcc")
    assert (summary["trials"].tolist(), summary["failed"].sum()) == ([10, 1], 0)


def test_the_folds_can_be_turned_off(read):
    whole, alone = (read(path=f"toy-10-fold/{n}", fold="none") for n in ("", "toy-10-1tra.dat"))
    assert (len(whole.y), whole.folds, len(alone.y), alone.folds) == (40, None, 36, None)


def test_one_file_is_a_plain_table(read):
    data = read(path="toy-10-fold/toy-10-1tra.dat")
    assert (len(data.y), data.folds) == (36, None)
    assert "the path toy-10-*.dat takes KEEL's folds" in data.notes[0].text


def test_a_pair_that_tests_on_training_rows_throughout_is_refused(read):
    write("one-1tra.dat", ROWS)
    write("one-1tst.dat", ROWS[::20])
    with pytest.raises(InputError, match="is also in one-1tra"):
        read(path="one-*.dat")


def test_keels_word_for_a_hidden_label_is_no_class(read):
    write("ssl-1tra.dat", [*ROWS, "7.5, u, unlabeled"])
    write("ssl-1tst.dat", [*ROWS[::5], "0.25, u, positive"])
    data = read(path="ssl-*.dat")
    assert (data.classes, data.y[40]) == (("negative", "positive"), -1)


@pytest.mark.parametrize(
    ("file", "edit", "message"),
    [
        ("toy-10-2tra.dat", lambda text: text + "\n3.25, u, positive", "2tra.dat does not hold"),
        ("toy-10-2tra.dat", lambda text: text.rpartition("\n")[0], "2tra.dat does not hold"),
        ("toy-10-2tst.dat", lambda text: text.replace("e b", "e c"), "2tst.dat has other columns"),
        ("toy-10-2tst.dat", lambda text: text + "\n1, u", "2tst.dat, line 12: 2 cells"),
        ("toy-10-11tst.dat", lambda _: HEADER + ROWS[0], "11tra.dat cannot be read"),
        ("toy-5-1tra.dat", lambda _: HEADER, r"2 data sets.*toy-10-\*\.dat"),
    ],
)
def test_files_that_are_not_the_folds_of_one_table_are_refused(read, file, edit, message):
    (path := Path("toy-10-fold", file)).touch()
    path.write_text(edit(path.read_text()))
    with pytest.raises(InputError, match=message):
        read(path="toy-10-fold")


def test_a_bad_cell_is_found_in_its_own_file(read):
    write("toy-10-fold/toy-10-1tst.dat", [*ROWS[:2], "x, u, negative"])
    with pytest.raises(InputError, match=r"1tst\.dat, line 10: 'x' in column 'a'"):
        read(path="toy-10-fold/toy-10-1t*.dat")


@pytest.mark.parametrize("path", [".", "*.csv"])
def test_a_folder_or_pattern_of_other_files_is_refused(read, path):
    with pytest.raises(InputError, match="no KEEL folds"):
        read(path=path)
