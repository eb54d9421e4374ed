import shutil
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

LEVELS = {"A": 0.6, "B": 0.7, "C": 0.5}
TABLES = [{"name": kind, "kind": kind} for kind in ("ranks", "friedman", "wilcoxon")]


def cells(table):
    return [line.texts for line in table.text_rows()]


def test_ranks_are_over_data_sets_within_each_condition(staged, noisy, sets):
    report = staged(noisy(LEVELS, 0.3), "ABC", dataset=sets(5), label_ratio=[0.5, 1], tables=TABLES)
    summary = pd.DataFrame(report.summary)
    for at, ratio in enumerate([0.5, 1]):
        means = summary[summary["label_ratio"] == ratio].pivot(index="dataset", columns="method")
        expected = means["mean"].rank(axis=1, ascending=False).mean()
        assert [row[at].value for _, row in report.tables[0].rows[:4]] == [*expected, 5]
        chi_squared = stats.friedmanchisquare(*means["mean"].to_numpy().T).statistic
        assert report.tables[1].rows[at][1][2].value == pytest.approx(chi_squared)


def test_a_clear_order_is_significant_in_every_table(staged, noisy, sets):
    ranks, friedman, pairs = staged(noisy(LEVELS), "ABC", dataset=sets(8), tables=TABLES).tables
    assert cells(ranks)[:3] == [["A", "2.00"], ["B", "1.00 ↑"], ["C", "3.00 ↓"]]
    assert cells(friedman) == [["ROC AUC", "8", "3", "16.00", "n/a", "<0.001"]]
    assert cells(pairs)[0] == ["ROC AUC", "A", "", "0.023 ↓", "0.023 ↑"]


def test_when_all_methods_tie_a_sentence_says_so(staged, sets):
    figure = {"name": "f", "kind": "critical_difference"}
    report = staged(lambda *_: 0.5, "ABC", dataset=sets(8), tables=TABLES, figures=figure)
    assert [row[1] for row in cells(report.tables[0])] == ["2.00", "2.00", "2.00", "8", "n/a"]
    for table in report.tables:
        assert "All methods score the same on every data set, so there is no test." in table.notes
    assert not [p for p in Path("out/tables").iterdir() if "nan" in p.read_text("utf-8").lower()]


@pytest.mark.parametrize(("n", "mark"), [(1, ""), (5, ""), (6, " ↑")])
def test_two_methods_need_six_data_sets(staged, noisy, sets, n, mark):
    table = staged(noisy(LEVELS), dataset=sets(n), tables=TABLES).tables[0]
    assert cells(table)[1] == ["B", f"1.00{mark}"]
    assert any("needs 6 data sets" in note for note in table.notes) == (n < 6)


def test_a_method_that_lacks_a_trial_is_left_out_and_so_is_a_data_set_that_all_lack(
    staged, noisy, sets
):
    def outcome(axes, at):
        fails = axes["dataset"] == "d0" or (axes["dataset"], axes["method"]) == ("d1", "B")
        return None if fails and at == 0 else noisy(LEVELS)(axes, at)

    table = staged(outcome, "ABC", dataset=sets(3), tables=TABLES).tables[0]
    assert [row[1] for row in cells(table)[:4]] == ["1.00", "n/a", "2.00", "2"]
    assert "Not ranked, as trials or scores are missing: B." in table.notes
    assert "Not counted, as no method is complete on it: d0." in table.notes


def test_with_every_trial_failed_each_kind_is_still_written(staged, sets):
    Path("p.csv").write_text("method,value\nA,0.5")
    report = staged(
        lambda *_: None,
        dataset=sets(2),
        published="p.csv",
        verdict="B",
        tables=[*TABLES, {"name": "wins", "kind": "wins"}],
        figures=[
            {"name": k, "kind": k} for k in ("critical_difference", "distribution", "published")
        ],
    )
    assert (
        "There are no ranks: they need two methods with all their trials." in report.tables[0].notes
    )
    assert report.verdict[-2] == "No test of B against its rival (A) is possible."
    assert "B itself has failed or missing trials in 2 of its 2 cells" in report.verdict[-1]
    assert len(list(Path("out/figures").glob("*.pdf"))) == 3


def test_leaky_cells_are_ranked_apart(staged, noisy, sets):
    def outcome(axes, at):
        return noisy(LEVELS | {"A": 0.99} if axes["preprocess_before_split"] == "true" else LEVELS)(
            axes, at
        )

    protocol = {"folds": 2, "preprocess_before_split": [False, True]}
    table = staged(outcome, dataset=sets(2), protocol=protocol).tables[-1]
    assert table.columns == ["leak-free, ROC AUC", "leaky, ROC AUC"]
    assert cells(table)[0] == ["A", "2.00", "1.00§"]


def test_the_same_data_count_once_and_shared_rows_are_noted(staged, noisy, sets, save, blobs):
    names = sets(2)
    shutil.copy("d0.csv", "copy.csv")
    X, y = blobs(20, 10, seed=1)
    names += ["copy.csv", save(X[::-1], y[::-1], "reversed.csv"), save(X[::-1], y, "other.csv")]
    table = staged(noisy(LEVELS), dataset=names).tables[-1]
    assert cells(table)[2] == ["data sets", "3"]
    assert "The same data count once: copy repeats d0, reversed repeats d1." in table.notes
    assert any(note.endswith("suggests: d1 and other.") for note in table.notes)


def test_each_column_has_a_ranking_of_its_own_and_the_shortest_time_is_first(staged, sets):
    def outcome(axes, _):
        return {"fit_seconds": (axes["sampler"] == "smote") + (axes["classifier"] == "lda") * 5}

    steps = {"M": {"sampler": ["none", "smote"], "classifier": ["cart", "lda"]}}
    ranks = {"name": "t", "kind": "ranks", "rows": "sampler", "columns": "classifier"}
    report = staged(outcome, steps, dataset=sets(2), metrics="fit_seconds", tables=ranks)
    assert cells(report.tables[0])[:2] == [["none", "1.00", "1.00"], ["smote", "2.00", "2.00"]]


def test_a_mark_that_goes_against_the_ranks_is_explained(staged, sets):
    """B is just ahead of A on 31 sets, and far behind on 29, which weigh more in the test."""
    order = {}

    def outcome(axes, _):
        at = order.setdefault(axes["dataset"], len(order))
        return 0.5 if axes["method"] == "A" else 0.51 if at < 31 else 0.1

    [table] = staged(outcome, dataset=sets(60), tables=TABLES[:1]).tables
    assert cells(table)[:2] == [["A", "1.52"], ["B", "1.48 ↓"]]
    assert "can go against the ranks" in " ".join(table.notes)


def test_ranks_say_that_they_lack_a_reference_which_has_no_scores(staged, sets):
    spec = {"name": "t", "kind": "ranks", "reference": "A"}
    report = staged(
        lambda axes, _: None if axes["method"] == "A" else 0.5, "ABC", dataset=sets(2), tables=spec
    )
    assert any("No test of B; C where a ranking lacks A" in n for n in report.tables[0].notes)
