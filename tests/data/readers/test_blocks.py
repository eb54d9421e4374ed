import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from imbrun import InputError
from imbrun.data.readers import arff, blocks, delimited
from imbrun.data.sheet import Sheet

CELLS = [
    "1",
    "2.5",
    "",
    "a b",
    " x ",
    '"q"',
    '"a,b"',
    ' "a,b"',
    '"a\nb"',
    '5"',
    '"',
    "é\u00a0",
    "\t1",
]
CELLS += ['"a""b"', '" p "', "%", "'s'"]
ROWS = st.lists(st.sampled_from(CELLS + ["7"] * 20), min_size=3, max_size=3) | st.sampled_from(
    [[], ["  "], ["", "", ""], ["1", "2"], ["1", "2", "3"]]
)


def outcome(read_file, text):
    try:
        sheet: Sheet = read_file("file", text)
    except InputError as error:
        return str(error)
    return sheet.lines.tolist(), {name: sheet.text(name) for name in sheet.columns}


@pytest.mark.parametrize("kind", [",", "\t", " ", "arff"])
@settings(max_examples=100)
@given(rows=st.lists(ROWS, max_size=6), end=st.sampled_from(["", "\n"]), size=st.integers(1, 60))
def test_arrow_cuts_a_table_as_the_line_by_line_reader_does(kind, rows, end, size):
    separator = "," if kind == "arff" else kind
    top = [["a", "b", "class"], *[["1", "2", "3"]] * 8]
    text = "\n".join(map(separator.join, top + rows)) + end
    read_file = delimited.read_delimited
    if kind == "arff":
        text, read_file = "@attribute a real\n" * 3 + f"@data\n{text}", arff.read_arff
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "_BLOCK_CHARACTERS", size)
        patch.setattr(blocks, "_BLOCK_CHARACTERS_A_COLUMN", 0)
        fast = outcome(read_file, text)
        patch.setattr(blocks, "_cut", lambda *_: None)
        assert fast == outcome(read_file, text)


@pytest.mark.parametrize("cores", [1, 3])
def test_a_fault_far_down_a_long_file_has_its_line(read, monkeypatch, cores):
    monkeypatch.setattr("pyarrow.cpu_count", lambda: cores)
    rows = "a,b,class\n" + f"0.{'1' * 30},2,x\n\n0.5,3,y\n" * 60_000
    assert read(rows).X.tolist() == [[1 / 9, 2], [0.5, 3]] * 60_000
    for row, message in [("1,2", "2 cells"), ("1,two,x", "'two' in column 'b'")]:
        with pytest.raises(InputError, match=f"line 180002: {message}"):
            read(rows + row)
