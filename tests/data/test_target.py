import pytest

from imbrun import InputError

X = [i * 7 % 5 + 0.5 for i in range(60)]
Y = ["a"] * 45 + ["b"] * 15
FLAG = [0, 1] * 30


def test_the_target_is_found_by_name_or_is_the_last_column(read, table):
    assert read(table(Label=Y, x=X)).target == "Label"
    assert read(table(x=X, outcome=Y, part=FLAG), fold="part").target == "outcome"
    with pytest.raises(InputError, match="Did you mean 'outcome'"):
        read(table(x=X, outcome=Y), target="outcom")
    with pytest.raises(InputError, match=r"several columns are named like.*'label', 'target'"):
        read(table(x=X, label=Y, target=Y))


def test_a_last_column_that_has_rivals_is_called_a_guess_and_they_are_all_named(read, table, said):
    rivals = dict.fromkeys("abcdefghijk", FLAG)
    text = table(x=X, **rivals, Survived=Y, port=["S", "C", "Q"] * 20)
    names = ", ".join(map(repr, ["Survived", *rivals]))
    assert f"'port' as the target is a guess, and it may be {names};" in said(read(text))
    assert not said(read(text, target="port"), "guess")


def test_a_last_column_with_no_rival_or_a_telling_name_is_no_guess(read, table):
    assert not read(table(x=X, kind=Y)).notes
    assert not read(table(x=X, sex=FLAG, Churned=Y)).notes


def test_a_measurement_in_whole_numbers_is_the_target_only_if_named(read, table):
    text = table(private=Y, x=X, pass_rate=[55 + i % 15 for i in range(60)])
    with pytest.raises(InputError, match=r"'pass_rate' has 15 different values.*may be 'private'"):
        read(text)
    assert len(read(text, target="pass_rate").classes) == 15


@pytest.mark.parametrize("values", [[i % 15 / 3 for i in range(60)], [i * i for i in range(60)]])
def test_a_continuous_target_is_refused_even_if_named(read, table, values):
    with pytest.raises(InputError, match=r"'price'.*continuous"):
        read(table(x=X, price=values), target="price")


def test_a_name_that_only_hints_or_a_class_in_the_middle_is_still_a_guess(read, table, said):
    assert "is a guess" in said(read(table(x=X, stroke=Y, test_result=FLAG)))
    assert "may be 'happy'" in said(read(table(x=X, Class=FLAG, z=X, happy=Y)))


def test_a_row_of_totals_is_no_class(read, table):
    with pytest.raises(InputError, match="line 62: 'Total' in column 'kind' is a row of totals"):
        read(table(kind=[*Y, "Total"], x=[*X, sum(X)]), target="kind")
