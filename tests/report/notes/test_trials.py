from pathlib import Path

MIXED, MAJORITY = [[5, 1], [1, 2]], [[6, 0], [3, 0]]


def notes(report, at=0):
    return " ".join(report.tables[at].notes)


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
