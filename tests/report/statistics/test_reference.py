"""Which cell each cell is tested against, and what the notes call it."""

import numpy as np
import pytest

from imbrun import InputError

GRID = {"methods": None, "sampler": ["none", "smote"], "classifier": ["cart", "svm"]}
BY_STEPS = {"name": "t", "rows": "sampler", "columns": "classifier"}
#: SMOTE harms the SVM, which is still better than any CART.
LEVELS = {
    ("none", "cart"): 0.3,
    ("smote", "cart"): 0.5,
    ("none", "svm"): 0.9,
    ("smote", "svm"): 0.7,
}


def outcome(axes, trial):
    sampler = axes.get("sampler", "smote" if axes["method"] == "SMOTE" else "none")
    rng = np.random.default_rng([trial, *repr(axes).encode()])
    return LEVELS.get((sampler, axes["classifier"]), 0.1) + 0.01 * rng.normal()


def signs(table):
    return [[entry.sign for entry in row] for _, row in table.rows]


def notes(table):
    return " ".join(table.notes)


@pytest.mark.parametrize(
    ("reference", "expected", "name"),
    [
        (None, [[0, 0], [1, -1]], "sampler none, with the same classifier,"),
        ({"sampler": "none"}, [[0, 0], [1, -1]], "sampler none, with the same classifier,"),
        ({"sampler": None}, [[0, 0], [1, -1]], "sampler none, with the same classifier,"),
        ("smote", [[-1, 1], [0, 0]], "sampler smote, with the same classifier,"),
        ("svm", [[-1, 0], [-1, 0]], "classifier svm, with the same sampler,"),
        ({"method": "svm"}, [[-1, 0], [-1, -1]], "svm (sampler none, classifier svm)"),
        ("smote+cart", [[-1, 1], [0, 1]], "smote+cart (sampler smote, classifier cart)"),
    ],
)
def test_a_table_by_steps_tests_a_step_with_all_else_equal(staged, reference, expected, name):
    [table] = staged(outcome, **GRID, reference=reference, tables=BY_STEPS).tables
    assert signs(table) == expected
    assert f"worse than {name} by" in notes(table)


def test_the_word_none_alone_turns_the_tests_off(staged):
    [table] = staged(outcome, **GRID, reference="none", tables=BY_STEPS).tables
    assert signs(table) == [[0, 0], [0, 0]]


@pytest.mark.parametrize("reference", [None, "cart", {"sampler": "none"}])
def test_ranks_and_wins_by_steps_name_the_step_that_they_test_against(staged, sets, reference):
    tables = [BY_STEPS | {"name": kind, "kind": kind} for kind in ("ranks", "wins")]
    report = staged(outcome, **GRID, dataset=sets(6), reference=reference, tables=tables)
    ranks, wins = report.tables
    assert signs(ranks)[:2] == [[0, 0], [1, -1]]
    assert [line.texts for line in wins.text_rows()] == [["smote", "6/0/0 (100%)", "0/0/6 (0%)"]]
    for table in report.tables:
        assert "sampler none, with the same classifier," in notes(table)


def test_a_table_by_one_step_gets_the_other_step_and_not_the_methods_name(staged):
    [table] = staged(outcome, **GRID, tables={"name": "t", "columns": "sampler"}).tables
    assert table.label_headings == ["data set", "classifier"]
    assert signs(table) == [[0, 1], [0, -1]]


def test_ranks_test_each_setting_against_the_same_of_the_reference(staged, sets):
    methods = {"Plain": {}, "SMOTE": {"sampler": "smote"}}
    ranks = {"name": "t", "kind": "ranks"}
    report = staged(outcome, methods, classifier=["cart", "svm"], dataset=sets(8), tables=ranks)
    assert signs(report.tables[0])[:4] == [[0], [0], [1], [-1]]


def test_a_cell_whose_setting_the_reference_lacks_has_no_test(staged):
    methods = {"Plain": {"classifier": ["cart", "lda"]}, "SMOTE": {"classifier": ["cart", "svm"]}}
    where = {"classifier": ["cart", "svm"]}
    tables = [{"name": kind, "kind": kind, "where": where} for kind in ("scores", "wins")]
    scores, wins = staged(outcome, methods, tables=tables).tables
    assert signs(scores) == [[0, 1], [0, 0]]
    assert wins.text_rows()[-1].texts == ["SMOTE", "svm", "n/a (1 untested)"]
    assert "No test on haberman where the reference lacks a cell's settings." in scores.notes


def test_a_step_of_named_methods_is_tested_within_each(staged):
    methods = {"Plain": {}, "SMOTE": {"sampler": "smote"}, "Own": {"classifier": "lda"}}
    spec = {"name": "t", "rows": "method", "columns": "classifier", "reference": "svm"}
    [table] = staged(outcome, methods, classifier=["cart", "svm"], tables=spec).tables
    assert signs(table) == [[-1, 0, 0], [-1, 0, 0], [0, 0, 0]]
    assert "than classifier svm, with the same method," in notes(table)


def test_a_swept_value_can_be_the_reference(staged, noisy):
    swept = {"name": "cart", "max_depth": {"sweep": [1, 2, 3]}}
    spec = {"name": "t", "columns": "max_depth", "reference": {"max_depth": 2}}

    def by_depth(axes, at):
        return noisy({"A": axes["max_depth"] / 4})(axes, at)

    assert signs(staged(by_depth, "A", classifier=swept, tables=spec).tables[0]) == [[-1, 0, 1]]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"reference": {"samplr": "none"}}, "Did you mean 'sampler'"),
        ({"reference": {"sampler": "smot"}}, "Did you mean 'smote'"),
        ({"reference": {"dataset": "haberman"}}, "must be a method, a step or a swept value"),
        ({"reference": {"method": "cart", "sampler": "smote"}}, "no method meets all"),
        ({"reference": ["cart"]}, "name one method or step"),
        ({"reference": {}}, "name one method or step"),
        ({"reference": "fid", "imputer": ["em", "fid"], "sampler": ["none", "fid"]}, "Say which"),
        ({"tables": BY_STEPS | {"kind": "wins", "reference": "none"}}, "{sampler: none}"),
        (
            {"tables": BY_STEPS | {"kind": "ranks", "reference": {"classifier": "svm"}}},
            "a ranking of its own",
        ),
    ],
)
def test_a_reference_that_cannot_be_used_is_refused(staged, config, message):
    with pytest.raises(InputError, match=message):
        staged(outcome, **GRID | config)
