import pytest


def categories(read, table, cells, **spec):
    return read(table(c=cells * 2, label="ab" * len(cells)), **spec).columns[0].categories


@pytest.mark.parametrize(
    "cells",
    [
        ["AA", "Aa", "aa"],
        ["hid", "hId", "had", "HAD"],
        ["AAA", "Aaa", "AA", "Aa"],
        ["mW", "MW"],
        ["a", "A"],
        ["aabb", "AaBb", "AABB"],
    ],
)
def test_codes_that_differ_by_case_stay_apart(read, table, cells):
    assert sorted(categories(read, table, cells)) == sorted(cells)


def test_plain_spellings_of_a_word_are_one_unless_the_column_is_called_categorical(read, table):
    cells = ["no", "No", "NO", "new york", "New York", "NEW  YORK", "New york", "US"]
    assert categories(read, table, cells) == ("new york", "no", "US")
    assert len(categories(read, table, cells, categorical="c")) == 8


def test_classes_keep_odd_names_and_join_their_spellings(read, table, said):
    data = read(table(x=[0.5] * 16, y=["None", "NA", "yes", "Yes ", "YES", "yes", "010", "10"] * 2))
    assert data.classes == ("010", "10", "NA", "None", "yes")
    assert "'yes' = 'Yes' = 'YES'" in said(data)


def test_classes_that_differ_by_case_can_each_be_named(read, table):
    text = table(x=[0.5] * 6, y=["hid", "hId", "hod"] * 2)
    assert read(text).classes == ("hId", "hid", "hod")
    assert [read(text, positive=name).y[:3].argmax() for name in ("hid", "hId", "HOD")] == [0, 1, 2]


def test_groups_are_never_merged(read, table):
    text = table(x=[0.5] * 4, g=["abc", "ABC", "Abc", "abc"], y="abab")
    assert len(set(read(text, group="g").groups)) == 3


@pytest.mark.filterwarnings("ignore:.*may be a leak")
def test_a_genotype_that_tells_the_class_gives_a_perfect_score(save, blobs, study):
    X, y = blobs(60, 20, apart=0)
    path = save(X, y, snp=["AA", "Aa"] * 30 + ["aa"] * 20)
    assert study(dataset=path, metrics="mcc")["mean"].item() == 1
