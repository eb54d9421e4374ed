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


def test_a_sparse_row_may_have_holes_and_no_entries(read):
    data = read(WEKA + "{0 ?, 1 ?}\n{}\n", "toy.arff")
    np.testing.assert_array_equal(data.X[-2:], [[np.nan, np.nan], [0, 0]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WEKA + "{3 1}", "line 12: '3 1' is not a column's number"),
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
