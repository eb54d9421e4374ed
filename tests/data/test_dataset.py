import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from imbrun import InputError
from imbrun.data.readers import read_sheet
from imbrun.data.readers.parquet import arrow_sheet

KNOWN = """price;opened;snp;town;code;class
1.200,5;26/01/1970;AA;Bern;1;a
7,25;02/01/1970;aa;Oslo;20;b
536;NA;Aa;NA;1;a
"""


@pytest.fixture
def known(read):
    return pickle.loads(pickle.dumps(read(KNOWN, categorical="code")))


def further(data, text):
    Path("new.csv").write_text(text)
    return data.read_rows(read_sheet(Path("new.csv"), header=True))


def test_a_data_set_keeps_its_category_names_and_reads_its_own_file_again(known):
    assert [column.categories for column in known.columns[2:]] == [
        ("AA", "Aa", "aa"),
        ("Bern", "Oslo"),
        ("1", "20"),
    ]
    np.testing.assert_array_equal(further(known, KNOWN), known.X)


def test_further_rows_may_differ_in_order_spelling_and_values(known):
    text = "code;more;TOWN;snp;opened;price\n20,0;x;OSLO;aA;03/01/1970;1.500\n7;y;Rome;aa;;?\n"
    np.testing.assert_array_equal(
        further(known, text), [[1500, 2, 3, 1, 1], [np.nan, np.nan, 2, 2, 2]]
    )


def test_further_rows_may_come_from_a_data_frame(known):
    frame = pd.DataFrame(
        {
            "price": [7.25],
            "opened": pd.Timestamp("1970-01-02"),
            "snp": "aa",
            "town": "Oslo",
            "code": 20,
        }
    )
    assert known.read_rows(arrow_sheet("rows", pa.table(frame))).tolist() == [known.X[1].tolist()]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("price,opened,snp,code\n1,,AA,1\n", "lacks the column 'town'"),
        ("price,opened,snp,town,code\ncheap,,AA,Bern,1\n", "line 2: 'cheap' in column 'price'"),
    ],
)
def test_further_rows_that_do_not_fit_are_refused(known, text, message):
    with pytest.raises(InputError, match=message):
        further(known, text)


GAPS = (
    'x,note,class\n,,\n0.5,u,a\n\n1.5,"v\nw",b\n,,\n,,\n?,?,\n2.5,u,c\n3.5,v,a\n4.5,u,b\n5.5,u,a\n'
)


@pytest.mark.parametrize("file", ["data.csv", "data.xlsx", "data.parquet"])
def test_rows_keep_the_numbers_that_pandas_gives_them(read, file):
    Path("data.csv").write_text(GAPS)
    frame = pd.read_csv("data.csv", na_values="?")
    frame.to_excel("data.xlsx", index=False)
    frame.to_parquet("data.parquet")
    data = read(path=file, class_sizes={"a": 2, "b": 2})
    assert data.row_numbers.tolist() == [1, 2, 7, 8]
    assert frame["x"][data.row_numbers].tolist() == data.X[:, 0].tolist()


def test_a_thinned_data_set_keeps_its_row_numbers(read):
    whole = read(name="haberman")
    thin = whole.thinned(50, 5)
    assert len(thin.y) < 60
    np.testing.assert_array_equal(whole.X[thin.row_numbers], thin.X)


def test_other_row_numbers_change_the_stored_trials_but_not_the_data(read):
    plain, shifted = read("x,class\n1,a\n2,b\n"), read("x,class\n1,a\n,\n2,b\n")
    assert plain.digest == plain.content_digest == shifted.content_digest != shifted.digest
