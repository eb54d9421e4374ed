import gzip
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbrun import InputError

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
    assert read(VARIANTS[variant]).digest == clean.digest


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
    assert "'rows'" in data.notes[0]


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
