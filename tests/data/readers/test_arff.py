import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbrun import InputError

KEEL = """@relation toy
@attribute Age integer[16,49]
@attribute Class{positive, negative}
@attribute Sex {M,F,I}
@attribute Size real [0.5, 2.0]
@inputs Age, Sex, Size
@output Class
@data
20, negative, M, 0.5
30, positive, F, <null>
40, negative, M, 2.0
""".replace("\n", "\r\n")

WEKA = """% A comment
@RELATION 'a toy'
@ATTRIBUTE 'the size' NUMERIC
@attribute code {0,2}
@attribute class {'a, b',"it's",unused}
@DATA
1.5,2,'a, b'
% Another
?, 0, "it's"
{0 3, 2 'it\\'s'}
{1 2}
"""


def test_a_keel_file(read):
    data = read(KEEL, "toy.dat")
    np.testing.assert_array_equal(data.X, [[20, 1, 0.5], [30, 0, np.nan], [40, 1, 2]])
    assert (data.y.tolist(), data.categorical.tolist()) == ([0, 1, 0], [False, True, False])


def test_quotes_comments_and_sparse_rows(read):
    data = read(WEKA, "toy.arff")
    np.testing.assert_array_equal(data.X, [[1.5, 1], [np.nan, 0], [3, 0], [0, 1]])
    assert (data.classes, data.y.tolist()) == (("a, b", "it's"), [0, 1, 1, 0])


@given(
    st.sampled_from([KEEL, WEKA]),
    st.integers(0, 220),
    st.integers(0, 60),
    st.text("@{},'\"\n 9", max_size=4),
)
def test_damage_gives_a_data_set_or_a_clear_error(read, clean, at, length, text):
    try:
        data = read(clean[:at] + text + clean[at + length :])
    except InputError:
        return
    assert len(data.X) == len(data.y) >= 2


def test_a_sparse_row_may_have_missing_values_and_no_entries(read):
    data = read(WEKA + "{0 ?, 1 ?}\n{}\n", "toy.arff")
    np.testing.assert_array_equal(data.X[-2:], [[np.nan, np.nan], [0, 0]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WEKA + "{3 1}", "line 12: a sparse row is pairs of a column"),
        (WEKA + "{0 1, 1", "line 12: the row has no closing brace"),
        (WEKA + "{0 x1}", "line 12: 'x1' in column 'the size'"),
        (WEKA + "1,2", "line 12: 2 cells"),
        (KEEL + "50, negative, M", "line 12: 3 cells"),
        (KEEL.replace("30,", "3O,"), "line 10: '3O' in column 'Age'"),
        (KEEL.replace("@inputs", "@in"), "line 6: expected '@attribute"),
        (KEEL.partition("20")[0], "no rows"),
    ],
)
def test_a_bad_file_names_its_fault(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, "toy.arff")


TOP = "@relation r\n@attribute a numeric\n@attribute b {NA,'?',x,X}\n"
TOP += "@attribute class {yes,no}\n@data\n"
AS_WEKA_ALLOWS = [
    "1,x,yes,{5}\n3,X,no,{1}\n",
    "1,x,yes {0.5}\n3,NA,no\n",
    "1,x,yes\n3,NA,no % checked, twice\n?,?,no% too\n",
    "1\tx\tyes\n3 X no\n4 X,no\n",
    "1,x,yes,\n3,NA,no,\n",
    "1,'?',yes\n2,?,no\n3,NA,no\n",
    "1,x,yes\n2,?,no\n3,X,no\n",
    "{0 1,2 no}, {5}\n{1 x} % none\n{0 ?, 1 '?'}\n",
]
WEKA_JAR = Path("/usr/share/java/weka.jar")


@pytest.mark.skipif(not WEKA_JAR.exists(), reason="Weka is not installed")
@pytest.mark.parametrize("rows", AS_WEKA_ALLOWS)
def test_rows_are_read_as_weka_reads_them(read, rows):
    data = read(TOP + rows, "a.arff")
    command = ["java", "-cp", WEKA_JAR, "weka.filters.unsupervised.instance.SparseToNonSparse"]
    written = subprocess.check_output([*command, "-i", "a.arff"], text=True)
    names = [name.replace("?", "'?'") for name in data.columns[1].categories]
    ours = [
        ["?" if np.isnan(a) else f"{a:g}", "?" if np.isnan(b) else names[int(b)], data.classes[y]]
        for (a, b), y in zip(data.X, data.y, strict=True)
    ]
    assert ours == [line.split(",")[:3] for line in written.partition("@data")[2].split()]


def test_row_weights_are_named_as_ignored(read, said):
    assert "weights of the rows are ignored" in said(read(TOP + AS_WEKA_ALLOWS[0], "a.arff"))


def test_declared_types_hold(read):
    header = "@attribute zip string\n@attribute n numeric\n@attribute c {1,1.0,yes,YES}\n"
    header += "@attribute d date \"dd/MM/yyyy'T'HH:mm\"\n@attribute class {a,b}\n@data\n"
    rows = "01234,1.500,1,01/02/1970T12:00,a\n99,536,1.0,02/01/1970T00:00,b\n"
    data = read(header + rows + "99,?,yes,?,a\n99,1,YES,?,b\n", "a.arff")
    assert [column.kind for column in data.columns] == ["category", "number", "category", "date"]
    np.testing.assert_array_equal(data.X[:2], [[1, 1.5, 0, 31.5], [0, 536, 1, 1]])
    assert data.columns[2].categories == ("1", "1.0", "YES", "yes")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TOP + "1,x,yes\n2,y,no\n", "line 7: 'y' in column 'b' is not among its declared values"),
        (TOP + "1,x,Yes\n2,x,no\n", "line 6: 'Yes' in column 'class'"),
        (TOP + "low,x,yes\nhigh,x,no\n", "line 6: 'low' in column 'a' is not a number"),
        (TOP.replace("numeric", "relational") + "1,x,no", "line 2: expected"),
        (TOP.replace("numeric", "date yyyy-MM") + "2020-13,x,no\n?,x,yes", "line 6: .* not a date"),
    ],
)
def test_what_goes_against_a_declaration_is_an_error(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, "a.arff")
