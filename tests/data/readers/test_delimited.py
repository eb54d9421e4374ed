import csv
import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbrun import InputError
from imbrun.data.readers.delimited import split_table

TOWNS = ["Köln", "Zürich", "San José"]
CLEAN = "size,price,town,class\n" + "".join(
    f"{i % 7}.5,{1200 + 37 * (i % 9)},{TOWNS[i % 3]},{['no', 'yes'][i % 4 == 0]}\n"
    for i in range(24)
)
SEMICOLONS = CLEAN.replace(",", ";")
VARIANTS = {
    "semicolons": SEMICOLONS,
    "decimal commas": SEMICOLONS.replace(".", ","),
    "thousands dots": SEMICOLONS.replace(".", ",").replace(";1", ";1."),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "padding": CLEAN.replace(",", " , "),
    "quotes": "\n".join('"' + line.replace(",", '","') + '"' for line in CLEAN.splitlines()),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace(",1", ",€1").encode("cp1252"),
    "R's row names": "".join(
        f"{f'{i},' if i else ''}{x}\n" for i, x in enumerate(CLEAN.splitlines())
    ),
    "UTF-16": CLEAN.encode("utf-16"),
    "upper case": CLEAN.upper(),
    "full stops": CLEAN.replace("no\n", "no.\n", 5).replace("Köln", "Köln.", 1),
    "wide letters": CLEAN.replace("yes", "ｙｅｓ", 1).replace("1.5", "１．５", 1),
    "a title": "Prices, 2026\n\n" + CLEAN,
    "a padded title": "Prices,,,\n,,,\n" + CLEAN,
    "sep line": "sep=;\n" + SEMICOLONS,
    "empty rows": CLEAN.replace("yes\n", "yes\n\n,,,\n  \n"),
    "a row of dashes": CLEAN.replace("class\n", "class\n-,-,,\n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "a saved index": "".join(
        f"{i - 1 if i else ''},{x}\n" for i, x in enumerate(CLEAN.splitlines())
    ),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_file_as_people_save_it_gives_the_clean_result(read, variant):
    clean = read(CLEAN)
    assert (clean.X[1].tolist(), clean.class_counts) == ([1.5, 1237, 2], [18, 6])
    assert read(VARIANTS[variant]).content_digest == clean.digest


def test_features_may_share_a_name(read):
    assert read(CLEAN.replace("price", "size")).features == ("size", "size.1", "town")


def test_numbers_as_accountants_write_them(read):
    text = 'a,class\n"$1,200.50",x\n(3.5),y\n4-,x\n12%,y\n'
    assert read(text).X.ravel().tolist() == [1200.5, -3.5, -4, 0.12]


def test_a_workbook_with_a_cover_sheet(read):
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"About": ["Prices"]}).to_excel(book, sheet_name="cover")
        pd.read_csv(io.StringIO(CLEAN)).to_excel(book, sheet_name="rows", startrow=2)
    data = read(path="book.xlsx")
    assert data.digest == read(CLEAN).digest
    assert "'rows'" in data.notes[0].text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("word", ["año", "µg", "größe", "défaut"])
def test_names_keep_their_letters(read, word, encoding):
    assert read(CLEAN.replace("size", word).encode(encoding)).features[0] == word


def test_gzip(read):
    data = read(gzip.compress(CLEAN.encode()), "prices.csv.gz")
    assert (data.name, data.digest) == ("prices", read(CLEAN).digest)


def test_numbers_come_back_to_the_last_bit(read, save):
    X = np.random.default_rng(0).normal(size=(30000, 8)) * 10.0 ** np.arange(-12, 12, 3)
    np.testing.assert_array_equal(read(path=save(X, np.arange(30000) % 2)).X, X)


def test_a_file_without_a_header_must_name_its_target_by_position(read):
    body = CLEAN.partition("\n")[2]
    with pytest.raises(InputError, match="no header"):
        read(body)
    assert read(body, target="last").digest == read(body, target=4).digest == read(CLEAN).digest


def test_a_header_of_numbers_can_be_declared(read):
    assert len(read("400,410,420\n" + "1,2,0\n3,4,1\n" * 3, header=True).y) == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a,class\n", "no rows"),
        ("a\n1\n2\n", "only one column"),
        (CLEAN.replace(",no", ',"no', 1), "line 3: a quote opens here"),
        (CLEAN + "1,2\n", "line 26: 2 cells, where the table has 4"),
        (CLEAN.replace("\n2.5", "\n2.5.1", 1), "line 4: '2.5.1' in column 'size'"),
        (CLEAN.replace("\n2.5", "\ninf", 1), "line 4: 'inf'"),
        (CLEAN.replace("price", "class"), "two columns are named 'class'"),
        ("a;class\n1,234;x\n5,678;y\n", "line 2: '1,234' in column 'a' could be 1234 or 1.234"),
        (bytes(range(256)) * 9, "not a text file"),
    ],
)
def test_a_bad_file_names_its_fault(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_decimal_settles_an_ambiguous_comma(read):
    text = "a;class\n1,234;x\n5,678;y\n"
    assert [read(text, decimal=mark).X[0, 0] for mark in ".,"] == [1234, 1.234]


@given(st.integers(0, len(CLEAN)), st.integers(0, 200), st.text(',;"\n\t ?x1.\0', max_size=6))
def test_damage_gives_a_data_set_or_a_clear_error(read, at, length, text):
    try:
        data = read(CLEAN[:at] + text + CLEAN[at + length :])
    except InputError:
        return
    assert len(data.X) == len(data.y) >= 2


CELLS = ["1", "2.5", "", "a b", "x", "a,b", "a;b", "a\nb", '5"', '"q"', "é", "%", "'s'"]


@pytest.mark.parametrize("separator", ",;\t ")
@given(rows=st.lists(st.lists(st.sampled_from(CELLS), min_size=3, max_size=3), max_size=8))
def test_cells_and_lines_are_those_that_the_csv_module_wrote(separator, rows):
    writer, lines = csv.writer(file := io.StringIO(), delimiter=separator, lineterminator="\n"), []
    rows = [["1", "2", "3"], *filter(any, rows)]
    for row in rows:
        lines.append(file.getvalue().count("\n") + 1)
        writer.writerow([cell or "?" for cell in row])
    columns, found = split_table("file", file.getvalue(), separator, 3)
    cells = [list(row) for row in zip(*(column.to_pylist() for column in columns), strict=True)]
    assert (cells, found.tolist()) == ([[cell or "?" for cell in row] for row in rows], lines)


def test_a_fault_far_down_a_long_file_has_its_line(read):
    rows = "a,b,class\n" + f"0.{'1' * 30},2,x\n\n0.5,3,y\n" * 120_000
    assert read(rows, keep=["a", "b"]).X.tolist() == [[1 / 9, 2], [0.5, 3]] * 120_000
    for row, message in [("1,2", "2 cells"), ("1,two,x", "'two' in column 'b'")]:
        with pytest.raises(InputError, match=f"line 360002: {message}"):
            read(rows + row)
    with pytest.raises(InputError, match="line 302: a quote opens"):
        read(rows.replace("x", "z", 100).replace(",x", ',"x', 1))


def test_a_cell_may_run_over_lines_and_hold_separators(read):
    data = read(CLEAN.replace("Köln", '"Köln, Deutz, Ost\nNRW, DE"'))
    assert data.digest == read(CLEAN).digest


@pytest.mark.parametrize("sign", ["€", "£", "₹", "−"])
@pytest.mark.parametrize("n_rows", [3, 300])
def test_valid_utf_8_is_read_as_utf_8(read, sign, n_rows):
    rows = "".join(f"{sign}{2553 + 7 * i},{'≥65' if i % 2 else 'α'}\n" for i in range(n_rows))
    data = read("price,class\n" + rows)
    assert (abs(data.X[0, 0]), set(data.classes)) == (2553, {"≥65", "α"})


@pytest.mark.parametrize("encoding", ["cp1251", "shift_jis", "gbk", "cp866"])
def test_another_code_page_keeps_its_rows_and_numbers(read, encoding):
    text = CLEAN.replace("Köln", "Москва").replace("Zürich", "Омск").replace("San José", "Тверь")
    np.testing.assert_array_equal(read(text.encode(encoding)).X[:, :2], read(CLEAN).X[:, :2])


@pytest.mark.parametrize(
    "top",
    [
        "size,price,town,class,\n",
        "size,price,town,class,,,\n",
        "X1,X2,X3,Y\nsize,price,town,class\n",
        "measured,,other,\nsize,price,town,class\n",
        "size,price,town,class\nm,EUR,,\n",
        "Prices\n\nsize,price,town,class\n(m),(EUR),name,kind\n",
    ],
)
def test_headers_as_people_type_them(read, top):
    data = read(top + CLEAN.partition("\n")[2])
    assert (data.features, data.digest) == (("size", "price", "town"), read(CLEAN).digest)


def test_rows_that_end_in_a_separator_under_a_header_that_does_not(read):
    data = read(CLEAN.replace("\n", ",\n").replace("class,", "class"))
    assert (data.features, data.digest) == (("size", "price", "town"), read(CLEAN).digest)


def test_a_first_row_of_missing_values_or_with_a_typo_is_no_second_header(read):
    assert len(read(CLEAN.replace("class\n", "class\nNA,?,Bern,no\n")).y) == 25
    with pytest.raises(InputError, match="line 2: 'big'"):
        read(CLEAN.replace("class\n", "class\nbig,1200,Bern,maybe\n"))


def zipped(**files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def test_a_zip_of_one_table_is_read_past_its_documentation(read):
    files = {"Index": "", "a/x.names": "About", "README.txt": "", "__MACOSX/a/._x.data": "?"}
    data = read(zipped(**files, **{"a/x.data": CLEAN}), "prices.zip")
    assert (data.name, data.digest) == ("prices", read(CLEAN).digest)


def test_a_zip_of_several_tables_lists_them_and_one_can_be_named(read):
    with pytest.raises(InputError, match=r"holds a\.csv, b\.csv\. Name one, as in two\.zip/a\.csv"):
        read(zipped(**{"a.csv": "", "b.csv": CLEAN}), "two.zip")
    assert read(path="two.zip/b.csv").digest == read(CLEAN).digest
