from pathlib import Path

import pytest

from imbrun import InputError

ROWS = "# Made by hand\n-1\n+1 1:0.5 3:2 # A remark\n\n-1 2:1e1\n"


def test_a_row_names_only_what_is_not_zero(read):
    data = read(ROWS, "toy")
    assert data.X.tolist() == [[0, 0, 0], [0.5, 0, 2], [0, 10, 0]]
    assert (data.classes, data.y.tolist()) == (("-1", "1"), [0, 1, 0])


@pytest.mark.parametrize(
    "row", ["1 3:1 2:1", "1 2:x", "1 2", "yes 1:1", "1,2 1:1", "1 99999999999:1"]
)
def test_a_bad_row_is_named_by_its_line(read, row):
    with pytest.raises(InputError, match=f"line 6: '{row}' is not a row of LIBSVM"):
        read(f"{ROWS}{row}\n{ROWS}", "toy")


def test_a_table_with_times_of_day_is_not_taken_for_it(read):
    assert read("1 12:30 a\n2 13:30 b\n" * 3, target="last").classes == ("a", "b")


def test_nor_is_one_whose_first_row_ends_in_one(read):
    with Path("t.csv").open("w") as file:
        file.writelines(f"{'ab'[i % 2]},0.{i},2020-01-01 12:3{i % 3}\n" for i in range(30))
    assert read(path="t.csv", target="first").X.shape == (30, 2)
