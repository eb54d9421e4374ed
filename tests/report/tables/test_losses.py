"""Metrics for which lower is better, and which one method may lack."""

import re
from pathlib import Path

import pytest

KINDS = ("scores", "wins", "ranks", "leaderboard")


@pytest.fixture
def report(staged, noisy, sets):
    """B has the lowest loss and the lowest ROC AUC, and C gives no probabilities."""
    level = noisy({"A": 0.8, "B": 0.2, "C": 0.5})

    def outcome(axes, trial):
        value = level(axes, trial)
        if axes["method"] == "C":
            return {"scores": {"roc_auc": value}, "undefined": {"brier": "no probabilities"}}
        return {"scores": {"roc_auc": value, "brier": value / 1000}}

    return staged(
        outcome,
        "ABC",
        dataset=sets(7),
        metrics=["brier", "roc_auc"],
        tables=[{"name": kind, "kind": kind} for kind in KINDS]
        + [{"name": "means", "metric": "brier", "mean_row": True}],
        verdict={"method": "B", "rivals": "A", "metric": "brier"},
    )


def test_the_lowest_loss_wins_everywhere_and_a_method_without_one_disturbs_nothing(report):
    scores, wins, ranks, board, means = report.tables
    loss, area = ([(e.best, e.sign) for e in entries] for _, entries in scores.rows[:2])
    assert loss == [(False, 0), (True, 1), (False, 0)]
    assert area == [(True, 0), (False, -1), (False, -1)]
    assert [row.texts for row in wins.text_rows()] == [
        ["B", "7/0/0 (100%)", "0/0/7 (0%)"],
        ["C", "n/a (7 untested)", "0/0/7 (0%)"],
    ]
    assert [row.texts for row in ranks.text_rows()[:3]] == [
        ["A", "2.00", "1.00"],
        ["B", "1.00 ↑", "3.00 ↓"],
        ["C", "n/a", "2.00 ↓"],
    ]
    assert [names for names, _ in board.rows[:3]] == [
        ["d0", "1", "B"],
        ["d0", "2", "A"],
        ["d0", "–", "C"],
    ]
    assert means.text_rows()[-1][:2] == (["mean", "0.00080", "0.00020", "n/a"], {2})
    assert "B mostly beats its rival (A)" in report.verdict[0]
    assert "It has the better mean in 7, and wins 100% of the splits." in report.verdict[0]
    for table in report.tables:
        assert "Brier score is not given for C: no probabilities." in table.notes


def test_no_output_for_readers_calls_a_test_that_shows_nothing_a_tie(staged, sets):
    def outcome(axes, trial):
        return [0.6, 0.6, 0.6, 0.5, 0.3][trial] if axes["method"] == "B" else 0.5

    tables = [{"name": kind, "kind": kind} for kind in KINDS]
    report = staged(outcome, dataset=sets(2), tables=tables, verdict={"method": "B"})
    assert report.tables[1].text_rows()[0].texts == ["B", "0/2/0 (70%)"]
    assert "with equal scores as half: B (70%)." in " ".join(report.tables[0].notes)
    assert report.verdict[0].startswith("B is mostly not shown to differ from its rival (A)")
    for path in [*Path("out/tables").glob("*.md"), Path("out/report.html")]:
        text = path.read_text(encoding="utf-8")
        assert "no difference shown" in text
        assert not re.search(r"\btie[sd]?\b|told apart", text)


def test_a_mean_over_only_some_splits_is_marked_and_never_the_best(staged):
    def outcome(axes, trial):
        if axes["method"] == "A":
            return 0.5
        return {"scores": {"roc_auc": 0.9 if trial else None}}

    scores, board = staged(outcome).tables
    assert scores.text_rows()[0][:2] == (["haberman", "0.500 ± 0.000", "0.900 ± 0.000*"], set())
    assert board.rows[-1][0] == ["–", "B"]


def test_a_metrics_parameters_give_a_tidy_file_name(staged):
    cost = {"name": "cost", "false_negative": 5, "false_positive": 1}
    table = staged(lambda *_: 0.5, metrics=cost).tables[0]
    assert table.file_stem == "cost_false_negative_5_false_positive_1"
