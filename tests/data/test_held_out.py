from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from imbrun import InputError

TRAIN = """id;price;opened;town;class
r1;1.200,5;26/01/1970;Bern;ok
r2;7,25;02/01/1970;Oslo;ok
r3;536;03/01/1970;Bern;Fraud
"""


@pytest.fixture
def pair(read):
    def load(train, test, **spec):
        Path("test.txt").write_text(test)
        return read(train, test="test.txt", **spec)

    return load


def held_out(data):
    rows = data.folds == 0
    return data.X[rows], data.y[rows].tolist(), data.row_numbers[rows].tolist()


def test_the_training_file_decides_kinds_categories_and_the_positive_class(read, pair, said):
    test = "CLASS;town;more;opened;price\nFRAUD;Rome;x;04/01/1970;1.500\n;Oslo;y;;1\n"
    test += "fraud.;NA;z;;?\nok;oslo;w;05/01/1970;2\n"
    data, alone = pair(TRAIN, test, drop="id"), read(TRAIN, drop="id")
    assert (data.columns, data.classes) == (alone.columns, ("ok", "Fraud"))
    np.testing.assert_array_equal(data.X[:3], alone.X)
    X, y, numbers = held_out(data)
    np.testing.assert_array_equal(X, [[1500, 3, 2], [np.nan] * 3, [2, 4, 1]])
    assert (y, numbers) == ([1, 1, 0], [0, 2, 3])
    assert "rows of test.txt without a class, not scored: 1" in said(data)
    assert "a category that no training row has: 1 in 'town'" in said(data)


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_a_test_file_may_have_any_format(read, ending):
    frame = pd.DataFrame({"class": [1, 0], "flag": [True, False], "code": [7, 20], "x": [0.5, 9]})
    options = {"index": False}
    getattr(frame, {"xlsx": "to_excel"}.get(ending, f"to_{ending}"))(f"test.{ending}", **options)
    train = "x,code,flag,class\n1,007,TRUE,0\n2,20,FALSE,0\n3,7,TRUE,1\n"
    X, y, _ = held_out(read(train, test=f"test.{ending}", categorical=["flag"]))
    assert (X.tolist(), y) == ([[0.5, 7, 1], [9, 20, 0]], [1, 0])


@pytest.mark.parametrize(
    ("train", "test", "expected"),
    [
        ("1 1:1 3:2\n-1 2:1\n-1 2:3\n", "1 2:5\n-1 1:4\n", [[0, 5, 0], [4, 0, 0]]),
        ("1 0:1 2:2\n-1 1:1\n-1 1:3\n", "1 1:5\n-1 2:4 7:1\n", [[0, 5, 0], [0, 0, 4]]),
        ("1 1:1 3:2\n-1 2:1\n-1 2:3\n", "1 0:9 2:5\n-1 1:4\n", [[0, 5, 0], [4, 0, 0]]),
    ],
)
def test_a_sparse_test_file_may_lack_its_first_or_last_feature(pair, train, test, expected):
    X, y, _ = held_out(pair(train, test))
    assert (X.tolist(), y) == (expected, [1, 0])


def test_files_without_a_header_are_matched_by_position(pair):
    train = "a,1,2\na,3,4\nb,5,6\n"
    X, y, _ = held_out(pair(train, "b,7,\na,9,\n", target="first"))
    np.testing.assert_array_equal(X, [[7, np.nan], [9, np.nan]])
    assert y == [1, 0]
    with pytest.raises(InputError, match="has 4 columns and no header"):
        pair(train, "b,0,7,8\na,0,9,1\n", target="first")


def test_columns_of_one_name_are_matched_in_order_if_both_files_have_them(pair):
    data = pair("x,x,class\n1,5,a\n4,2,b\n3,9,a\n", "class,x,x\na,7,8\n")
    assert held_out(data)[0].tolist() == [[7, 8]]


def test_whole_numbers_take_the_decimal_mark_of_the_other_training_columns(pair):
    data = pair("n;rate;class\n536;0,5;a\n12;1,25;b\n70;2;a\n", "n\trate\tclass\n1.500\t3\ta\n")
    assert held_out(data)[0].tolist() == [[1500, 3]]


def test_a_unit_is_known_from_the_training_file(pair, table):
    train = table(weight=[f"{n}.5 kg" for n in range(20)], **{"class": "aaab" * 5})
    assert held_out(pair(train, "weight,class\n70 kg,a\n80kg,b\n"))[0].tolist() == [[70], [80]]


THREE = "x,class\n1,a\n2,a\n3,b\n4,b\n5,c\n"


@pytest.mark.parametrize(
    ("spec", "y", "remark"),
    [
        ({"positive": "c"}, [0, 1, 0, 0], "of a new class, scored as 'rest': 1"),
        ({"class_sizes": {"a": 2, "c": 1}}, [0, 1], "not in 'class_sizes', not scored: 2"),
    ],
)
def test_a_new_class_is_among_the_rest_or_left_out_as_asked(pair, said, spec, y, remark):
    data = pair(THREE, "x,class\n6,a\n7,c\n8,d\n9,b\n", **spec)
    assert held_out(data)[1] == y
    assert remark in said(data)


@pytest.mark.parametrize(
    ("test", "spec", "message"),
    [
        ("x,class\n6,a\n7,d\n", {}, "line 3: 'd' in column 'class' is no class of the training"),
        ("z,w\n6,a\n", {}, "lacks the columns 'x', 'class'"),
        ("x,class\n6,\n7,?\n", {}, "has no class in 'class' to score against"),
        ("x,class,x\n6,a,7\n", {}, "has several columns named 'x', and the training"),
        ("x,class\nsix,a\n", {}, "'six' in column 'x' is not a number"),
    ],
)
def test_a_test_file_that_cannot_be_scored_is_refused(pair, test, spec, message):
    with pytest.raises(InputError, match=message):
        pair(THREE, test, **spec)


def test_test_rows_of_a_group_that_trains_are_not_scored(pair):
    train = "who,x,class\nann,1,a\nbob,2,a\ncy,3,b\n"
    data = pair(train, "x,who,class\n4,bob,a\n5,di,b\n6,ed,a\n7,di,a\n", group="who")
    assert held_out(data)[2] == [1, 2, 3]
    assert data.groups.tolist() == [0, 1, 2, 3, 4, 3]
    assert data.caveats == ("rows of test.txt whose group also trains, not scored: 1",)
    with pytest.raises(InputError, match="of a group that also trains"):
        pair(train, train, group="who")


def test_test_rows_that_copy_a_training_row_are_not_scored_unless_asked(read, save, blobs):
    (X, y), (new, _) = blobs(30, 10), blobs(30, 10, seed=1)
    new[[0, 35]], new[2] = X[[5, 36]], new[1]
    files = {"path": save(X, y), "test": save(new, y, "test.csv")}
    data = read(**files)
    assert set(range(40)) - set(held_out(data)[2]) == {0, 35}
    assert data.caveats == ("rows of test.csv that copy a training row, not scored: 2",)
    assert len(set(data.copies[:40])) == 40
    assert data.copies[40] == data.copies[41] != data.copies[42]

    by_row = read(**files, group="none")
    assert (len(by_row.y), by_row.copies) == (80, None)
    assert by_row.caveats == ("rows of test.csv that copy a training row, yet are scored: 2",)
    with pytest.raises(InputError, match="also a training row, so nothing is tested"):
        read(path="data.csv", test="data.csv")


def test_a_test_file_that_is_not_later_than_the_training_rows_is_marked(pair):
    train = "day,x,class\n1,1,a\n5,2,a\n3,3,b\n"
    data = pair(train, "day,x,class\n5,4,a\n6,5,b\n", time="day")
    assert data.features == ("x",)
    assert data.caveats == ("rows of test.txt that are not after all training rows: 1",)


def test_a_quick_run_cuts_each_file_on_its_own(read, save, blobs):
    path, test = save(*blobs(150, 50)), save(*blobs(10, 290, seed=1), "test.csv")
    both, alone = read(path=path, test=test).thinned(60, 5), read(path=path).thinned(60, 5)
    np.testing.assert_array_equal(both.X[both.folds < 0], alone.X)
    assert np.bincount(held_out(both)[1]).tolist() == [5, 58]
