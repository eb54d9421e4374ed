import pandas as pd
import pytest


def test_tuned_values_are_in_the_trials_and_under_the_table(staged):
    report = staged(
        lambda _, at: {"roc_auc": 0.5, "tuned": {"C": 10 if at else 1, "threshold": at / 10}},
        "A",
        protocol={"folds": 10},
    )
    assert pd.read_csv("out/trials.csv")["tuned"][1] == '{"C": 10, "threshold": 0.1}'
    assert (
        "Chosen by inner cross-validation, for MCC. C of A: 10 in 90%, 1 in 10%; "
        "threshold of A: 0 to 0.9, median 0.45."
    ) in report.tables[0].notes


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


def test_the_choice_of_a_single_trial_has_no_share_and_is_under_the_leaderboard_too(staged):
    outcome = {"roc_auc": 0.5, "tuned": {"threshold": 0.123712}}
    report = staged(lambda *_: outcome, "A", protocol={"kind": "holdout", "repeats": 1})
    note = "Chosen by inner cross-validation, for MCC. threshold of A: 0.1237."
    assert [note in table.notes for table in report.tables] == [True, True]
