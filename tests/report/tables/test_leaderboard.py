from pathlib import Path

import pytest

from imbrun.cli.terminal import show_report
from imbrun.errors import InputError
from imbrun.report.statistics.hypothesis_tests import LEVEL

SCORES = {
    "A": [0.5, 0.52, 0.48, 0.51, 0.49],
    "B": [0.9, 0.7, 0.8, 0.8, 0.8],
    "C": [0.7, 0.9, 0.8, 0.7, 0.7],
}


def by_split(axes, trial):
    return SCORES[axes["method"]][trial]


def test_methods_are_ranked_and_set_against_the_best(staged):
    board = staged(by_split, "ABC").tables[-1]
    assert board.header() == ["rank", "method", "ROC AUC", "behind the best", "splits won"]
    # For C, s = 0.1517 and the margin is 2.776 s √(1/5 + 1/4). It wins one split, and one is equal.
    assert [row.texts for row in board.text_rows()] == [
        ["1", "B", "0.800 [0.668, 0.932]", "", ""],
        ["2", "C", "0.760 [0.593, 0.927]", "0.040 [-0.242, 0.322]", "30%"],
        ["3", "A", "0.500 [0.471, 0.529]", "0.300 [0.153, 0.447] ↓", "0%"],
    ]
    assert board.summary.startswith(
        "B ranks first by ROC AUC; no difference from it was shown for C. The best of several is "
        "flattered by being chosen"
    )
    assert "**0.800 [0.668, 0.932]**" in Path("out/tables/leaderboard.md").read_text("utf-8")
    for ending in ("md", "tex"):
        assert "flattered" in Path(f"out/tables/leaderboard.{ending}").read_text(encoding="utf-8")


def test_it_opens_the_terminal_and_the_tables_of_scores_are_still_written(staged, capsys):
    show_report(staged(by_split, "ABC"))
    assert capsys.readouterr().out.startswith("\nLeaderboard: ROC AUC, haberman\nB ranks first")
    assert {path.stem for path in Path("out/tables").iterdir()} == {"leaderboard", "roc_auc"}


def test_of_many_methods_a_mark_stands_exactly_where_the_interval_leaves_out_zero(staged, noisy):
    levels = {f"m{at}": 0.5 + at / 1000 for at in range(100)}
    board = staged(noisy(levels, 0.02), list(levels)).tables[-1]
    behind = [entries[1] for _, entries in board.rows[1:]]
    marked = [entry.sign == -1 for entry in behind]
    assert marked == [e.interval.low > 0 for e in behind] == [e.p < LEVEL for e in behind]
    assert 8 < marked.count(False) < 90
    assert f"and {marked.count(False) - 8} more." in board.summary


def test_a_method_that_lacks_a_trial_has_no_rank_however_high_its_mean(staged):
    def outcome(axes, trial):
        return None if (axes["method"], trial) == ("B", 1) else by_split(axes, trial)

    board = staged(outcome, "ABC").tables[-1]
    assert board.text_rows()[-1].texts == ["–", "B", "0.825*", "", ""]
    assert "C ranks first by ROC AUC, and every method tested against it was shown" in board.summary
    assert "Not ranked, as scores are missing: B." in board.summary


def test_each_condition_and_protocol_has_its_own_ranking(staged):
    def outcome(axes, trial):
        return by_split(axes, trial) * (-1 if axes["label_ratio"] < 1 else 1)

    protocol = {"folds": 5, "preprocess_before_split": [False, True]}
    board = staged(outcome, label_ratio=[1, 0.5], protocol=protocol).tables[-1]
    assert [names[-1] for names, _ in board.rows] == list("BABAABAB")
    assert board.ruled == {2, 4, 6}
    assert board.summary.count("leaky scores do not estimate performance") == 2
    assert [entries[1].sign for _, entries in board.rows[1::2]] == [-1, 0, -1, 0]


def test_of_many_conditions_the_default_shows_the_first_without_a_leak(staged):
    protocol = {"folds": 5, "preprocess_before_split": [True, False]}
    board = staged(by_split, label_ratio=[0.2, 0.5, 1], protocol=protocol).tables[-1]
    assert board.title == "Leaderboard: ROC AUC, haberman, 20% labelled"
    assert len(board.rows) == 2


@pytest.mark.parametrize(
    ("outcome", "methods", "summary"),
    [
        (by_split, "A", "Only A is ranked, so nothing is compared."),
        (lambda *_: None, "AB", "No method has all its scores for ROC AUC, so none is ranked."),
    ],
)
def test_without_two_methods_to_rank_nothing_is_compared(staged, outcome, methods, summary):
    board = staged(outcome, methods).tables[-1]
    assert (board.summary, board.columns) == (summary, ["ROC AUC"])


def test_equal_scores_share_a_rank(staged):
    board = staged(lambda axes, trial: 0.4 if axes["method"] == "A" else trial, "ABC").tables[-1]
    assert [names for names, _ in board.rows] == [["1", "B"], ["1", "C"], ["3", "A"]]
    assert board.summary.startswith("B shares the first rank")


def test_its_columns_cannot_be_set(staged):
    with pytest.raises(InputError, match="columns are its metrics"):
        staged(by_split, tables={"name": "t", "kind": "leaderboard", "columns": "dataset"})


def test_its_uneven_columns_are_cut_into_as_few_parts_as_fit(staged):
    board = staged(by_split, "ABC").tables[-1]
    assert board.parts([1, 1, 20, 20, 5], room=30) == [[0, 1, 2], [0, 1, 3, 4]]
    assert board.parts([1, 1, 20, 20, 5], room=10) == [[0, 1, 2], [0, 1, 3], [0, 1, 4]]


def test_each_setting_of_a_sweep_is_ranked_and_named(staged):
    def outcome(axes, trial):
        return SCORES["ABC"[axes["max_depth"] - 1]][trial]

    classifier = {"name": "cart", "max_depth": {"sweep": [1, 2, 3]}}
    board = staged(outcome, None, classifier=classifier).tables[-1]
    assert board.rows[0][0] == ["1", "cart", "2"]
    assert board.summary.startswith("cart (max_depth 2) ranks first")


def test_a_finding_that_holds_under_several_conditions_is_said_once(staged):
    board = staged(by_split, "ABC", missing_rate=[0, 0.2]).tables[-1]
    assert board.summary.startswith("0% missing; 20% missing: B ranks first")
    assert board.summary.count("ranks first") == 1


def test_the_step_none_is_named_with_its_axis(staged):
    spec = {"name": "t", "kind": "leaderboard", "rows": "sampler"}
    report = staged(
        lambda axes, at: SCORES["B" if axes["sampler"] == "none" else "A"][at],
        None,
        sampler=["none", "smote"],
        tables=spec,
    )
    assert report.tables[0].summary.startswith("sampler none ranks first")


def test_it_says_how_many_labels_the_methods_met(staged):
    board = staged(by_split, "AB", labels_per_class=1).tables[-1]
    assert "Labelled training rows by class at 1 label per class: haberman 9/3." in board.notes
