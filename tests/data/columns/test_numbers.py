import numpy as np
import pandas as pd
import pytest

from imbrun import InputError

AMOUNTS = [2609, 536, 1510, *range(700, 2700, 100)]
LABELS = ("ab" * 20)[: len(AMOUNTS)]
DOTTED = [f"{amount:,}".replace(",", ".") for amount in AMOUNTS]


@pytest.mark.parametrize("separator", ";\t,")
@pytest.mark.parametrize("style", ["{}", "{} €"])
def test_a_dot_that_may_mark_thousands_asks_for_decimal(read, table, separator, style):
    text = table(separator, a=map(style.format, DOTTED), label=LABELS)
    with pytest.raises(InputError, match=r"line 2: .* could be 2\.609 or 2609.*decimal"):
        read(text)
    assert read(text, decimal=",").X.ravel().tolist() == AMOUNTS
    assert read(text, decimal=".").X[:2, 0].tolist() == [2.609, 536]


@pytest.mark.parametrize("other", ["0,5", "1.234.567"])
def test_another_column_settles_it(read, table, other):
    assert read(table(";", a=DOTTED, b=[1] * 22 + [other], label=LABELS)).X[0, 0] == 2609


def test_decimal_dots_elsewhere_settle_it_unless_the_column_itself_speaks_against_them(read, table):
    assert read(table(";", a=["2.609", "536"], b=[0.5, 1], label="ab")).X[0, 0] == 2.609
    with pytest.raises(InputError, match="decimal"):
        read(table(";", a=["2.600", "536"], b=[0.5, 1], label="ab"))


def test_one_cell_far_down_settles_its_own_column(read, table):
    text = table(";", a=["1.500", "536"] * 1000 + ["1.5", "2"], label="ab" * 1001)
    assert read(text).X[0, 0] == 1.5


def test_three_decimals_as_a_program_writes_them_are_not_in_doubt(read, table):
    assert read(table(a=["2.609", "1.510", "3.000"], label="aba")).X[1, 0] == 1.51


@pytest.mark.parametrize(
    "style", ["₩{}", "{} zł", "EUR {}", "R$ {}", "{} kg", "{}mm", "{}円", "{},- €", "{} руб."]
)
def test_a_currency_or_one_unit_is_no_part_of_the_number(read, table, style):
    assert (
        read(table(";", a=map(style.format, AMOUNTS), label=LABELS)).X.ravel().tolist() == AMOUNTS
    )


@pytest.mark.parametrize(
    "cells",
    [
        [f"PC {17500 + i}" if i % 4 == 0 else 113800 + 7 * i for i in range(30)],
        [f"{i}-B" if i % 9 == 0 else 100 + i for i in range(30)],
        [0, 1, 2, 0, 1, "3+"] * 5,
        [f"{400 + i}xx" for i in range(30)],
    ],
)
def test_codes_of_which_many_look_like_numbers_are_text(read, table, cells):
    assert read(table(c=cells * 2, label="aab" * 20)).categorical.tolist() == [True]


@pytest.mark.parametrize(
    "strays", [["oops"], ["unknown"] * 9, ["1O5"], ["<0.1", "<0.2", "<0.5", ">90"]]
)
def test_a_stray_word_among_numbers_is_an_error_with_its_line(read, table, strays):
    cells = [*AMOUNTS, *strays]
    text = table(c=cells, label=("ab" * 20)[: len(cells)])
    with pytest.raises(InputError, match=f"line 25: '{strays[0]}' in column 'c'"):
        read(text)
    assert np.isnan(read(text, missing=strays).X).sum() == len(strays)


def test_a_number_can_stand_for_a_missing_value(read, table):
    data = read(
        table(a=["-999.0", 1.5, -999], c=["x", "Unknown", "y"], y=[-999, 1, 1]),
        missing=[-999, "unknown"],
    )
    np.testing.assert_array_equal(data.X, [[np.nan, 0], [1.5, np.nan], [np.nan, 1]])
    assert data.class_counts == [2, 1]


def test_lists_of_codes_beside_it_do_not_turn_decimals_into_thousands(read, table):
    text = table(density=["1.013", "1.001"], chosen=['"2,3"', '"1,3"'], label="ab")
    assert read(text).X[0, 0] == 1.013


def test_a_workbooks_typed_numbers_stay_as_they_are_beside_words(read):
    frame = pd.DataFrame({"a": [1.031, "n/a", 2.5], "b": ["1,5", "2,5", "3"], "y": list("aba")})
    frame.to_excel("a.xlsx", index=False)
    np.testing.assert_array_equal(read(path="a.xlsx").X.T, [[1.031, np.nan, 2.5], [1.5, 2.5, 3]])


def test_digits_that_are_stored_as_text_are_codes_until_called_numeric(read, said):
    pd.DataFrame(
        {"zip": ["01234", "99", "7"] * 4, "y": list("aab") * 2 + list("bba") * 2}
    ).to_parquet("a.parquet")
    assert "'numeric' makes them numbers" in said(data := read(path="a.parquet"))
    assert data.columns[0].categories == ("7", "99", "01234")
    assert read(path="a.parquet", numeric="zip").X[:3, 0].tolist() == [1234, 99, 7]
