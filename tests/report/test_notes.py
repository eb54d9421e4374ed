"""Each note is true of the table above it."""

import re
from pathlib import Path

import pytest

from imbrun.cli.terminal import show_report

MIXED, MAJORITY = [[5, 1], [1, 2]], [[6, 0], [3, 0]]


def notes(report, at=0):
    return " ".join(report.tables[at].notes)


def level(*_):
    return 0.5


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        (
            {
                "methods": {"S": {"sampler": "smote"}},
                "classifier": ["cart", {"name": "svm", "C": 3}],
            },
            ["S = smote+(cart or svm(C=3))."],
        ),
        ({"classifier": ["lda", {"name": "lda", "threshold": 0.9}]}, []),
        ({"classifier": {"name": "lda", "threshold": 0.9}}, ["lda = lda(threshold=0.9)."]),
        ({"classifier": {"name": "lda", "threshold": "tune"}}, ["lda = lda(threshold=tune)."]),
        ({"classifier": {"name": "lda", "threshold": {"sweep": [0.1, 0.9]}}}, []),
        ({"classifier": [{"name": "svm", "C": 1.0}, {"name": "svm", "C": 2}]}, []),
        ({"scaler": ["minmax", "none"]}, []),
        ({"methods": {"A": {}, "B": {"scaler": "none"}}}, ["A = minmax+cart; B = cart."]),
    ],
)
def test_a_name_is_equated_with_its_real_steps(staged, config, expected):
    report = staged(level, **{"methods": None} | config)
    assert [note for note in report.tables[0].notes if " = " in note] == expected


def test_trials_that_predict_one_class_are_counted_under_every_table(staged, sets):
    def outcome(axes, at):
        constant = (axes["dataset"], axes["method"], axes["classifier"]) == ("d1", "B", "svm")
        return {"roc_auc": 0.5, "confusion": MAJORITY if constant and at < 3 else MIXED}

    tables = [{"name": kind, "kind": kind} for kind in ("scores", "ranks", "wins", "test")]
    tables.append({"name": "other", "where": {"classifier": "cart"}})
    report = staged(outcome, dataset=sets(2), classifier=["cart", "svm"], tables=tables)
    note = "One class was predicted for all test rows in 3 of 5 trials of B (classifier svm) on d1."
    assert [note in table.notes for table in report.tables] == [True] * 4 + [False]
    assert note in Path("out/report.html").read_text(encoding="utf-8")


def test_a_single_test_row_is_no_sign_of_a_constant_model(staged):
    report = staged(lambda _, at: {"confusion": [[at % 2, 0], [0, 1 - at % 2]]}, metrics="mcc")
    assert "One class was predicted" not in notes(report)


def test_failures_are_counted_among_all_trials_that_the_note_names(staged):
    def outcome(axes, at):
        return None if (axes["method"], axes["label_ratio"], at) == ("B", 1, 0) else 0.5

    report = staged(outcome, label_ratio=[0.5, 1], tables={"name": "t"})
    assert "Failed in 1 of 10 trials of B on haberman: boom." in report.tables[0].notes


def test_an_area_is_not_said_to_be_pooled(staged):
    def outcome(_, at):
        return {"roc_auc": 0.5} if at else {"confusion": [[5, 1], [0, 0]]}

    report = staged(outcome, metrics=["roc_auc", "mcc"])
    assert ["pooled, which gives" in notes(report, at) for at in (0, 1)] == [False, True]


@pytest.mark.parametrize(
    ("config", "legend"),
    [
        ({"methods": "A"}, "Mean ± standard deviation over 5 folds."),
        (
            {"protocol": {"kind": "holdout", "repeats": 1}},
            "Scores on 1 hold-out of 50%. The best is bold.",
        ),
        (
            {"label_ratio": [0.5, 1], "tables": {"name": "t"}},
            "Mean ± standard deviation over 5 folds. The best for each label ratio is bold.",
        ),
    ],
)
def test_the_legend_explains_only_what_the_table_has(staged, config, legend):
    assert staged(level, **config).tables[0].notes[0] == legend


def test_labelled_rows_that_differ_between_cells_are_all_given(staged):
    def outcome(axes, _):
        return {"roc_auc": 0.5, "labelled": [10, 4] if axes["pollution"] else [9, 3]}

    report = staged(outcome, label_ratio=0.1, pollution=[0, 0.1], tables={"name": "t"})
    assert "at 10%: haberman 9/3 or 10/4." in notes(report)


def test_a_title_says_which_step_is_none(staged):
    spec = {"name": "t", "where": {"sampler": "none"}}
    report = staged(level, None, sampler=["none", "smote"], tables=spec)
    assert report.tables[0].title == "ROC AUC, sampler none"


def test_the_terminal_names_the_reference_whenever_it_changes(staged, noisy, capsys):
    tables = [{"name": str(at), "reference": name} for at, name in enumerate("ABA")]
    show_report(staged(noisy({"A": 0.1, "B": 0.9}), tables=tables))
    assert re.findall(r"worse than (\w)", capsys.readouterr().out) == ["A", "B", "A"]
