"""Marks in tables of scores, and tables of wins."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

LEVELS = {"A": 0.7, "B": 0.9, "C": 0.5, "D": 0.7}


def entries(report, at=0):
    return report.tables[at].rows[0][1]


def notes(report, at=0):
    return " ".join(report.tables[at].notes)


def p_value(differences, ratio):
    n = len(differences)
    t = np.mean(differences) / np.sqrt((1 / n + ratio) * np.var(differences, ddof=1))
    return 2 * stats.t.sf(abs(t), n - 1)


@pytest.mark.parametrize(
    ("protocol", "ratio"),
    [({"folds": 4, "repeats": 2}, 1 / 3), ({"test_size": "30%", "repeats": 6}, 3 / 7)],
)
def test_the_p_value_pairs_the_trials_with_the_protocols_ratio(study, protocol, ratio):
    study(dataset="haberman", protocol=protocol, classifier=["cart", "lda"], metrics="mcc")
    trials = pd.read_csv("out/trials.csv").pivot(index=["repeat", "fold"], columns="method")["mcc"]
    table = pd.read_csv("out/tables/mcc.csv", index_col="figure")
    assert float(table["lda"]["p"]) == pytest.approx(p_value(trials["lda"] - trials["cart"], ratio))


def test_marks_point_away_from_the_reference(staged, noisy):
    report = staged(noisy(LEVELS), "BCAD", reference="A")
    assert [entry.text()[13:] for entry in entries(report)] == [" ↑", " ↓", "", ""]
    assert "↑ better and ↓ worse than A by the corrected resampled t-test" in notes(report)
    assert "significantly,better,worse,," in Path("out/tables/roc_auc.csv").read_text()
    assert "↑" not in notes(staged(noisy(LEVELS), "BCAD", reference="none"))


def test_repeats_of_fixed_folds_add_no_evidence(staged, noisy, save, blobs):
    data = {"path": save(*blobs(20, 10), part=np.arange(30) % 3), "fold": "part"}
    outcome = noisy(LEVELS, 0.1)
    once, often = (
        entries(staged(lambda axes, at: outcome(axes, at % 3), dataset=data, protocol=protocol))[
            1
        ].p
        for protocol in ({"repeats": 1}, {"repeats": 10})
    )
    assert once == pytest.approx(often)


def test_pooled_folds_have_no_test_but_their_roc_auc_does(staged, noisy):
    def outcome(axes, at):
        if at % 5 == 0:
            return {"confusion": [[6, 0], [0, 0]]}
        wrong = 3 * (axes["method"] == "A") + at % 2
        return {"confusion": [[5, wrong], [0, 2]], "roc_auc": noisy(LEVELS)(axes, at)}

    report = staged(outcome, metrics=["mcc", "roc_auc"], protocol={"folds": 5, "repeats": 3})
    assert [entries(report, at)[1].sign for at in (0, 1)] == [0, 1]
    assert "No test on haberman where the folds are pooled" in notes(report)


@pytest.mark.parametrize(
    ("config", "noise", "why"),
    [
        ({}, 0, "the difference is the same on every split"),
        ({"protocol": {"kind": "holdout", "repeats": 1}}, 0.01, "one split gives no variance"),
        ({"protocol": {"preprocess_before_split": True}}, 0.01, "leaky cells do not share"),
    ],
)
def test_a_sentence_says_why_there_is_no_test(staged, noisy, config, noise, why):
    report = staged(noisy(LEVELS, noise), **config)
    assert np.isnan(entries(report)[1].p)
    assert f"No test on haberman where {why}" in notes(report)


def test_a_cell_meets_the_setting_of_the_reference_that_it_shares(staged, noisy):
    def outcome(axes, at):
        return noisy({"A": 0.1, "B": 0.2, "C": 0.2})(axes, at) + axes.get("max_depth", 0) / 4

    swept = {"classifier": {"name": "cart", "max_depth": {"sweep": [1, 2]}}}
    report = staged(outcome, {"A": swept, "B": swept, "C": {}})
    signs = [[entry.sign for entry in row] for _, row in report.tables[0].rows]
    assert signs == [[0, 1, 0], [0, 1, 0], [0, 0, 0]]
    assert "no one setting of the reference matches" in notes(report)


def test_wins_count_data_sets_within_each_condition(staged, noisy, sets):
    def outcome(axes, at):
        if (axes["dataset"], axes["method"], at) == ("d2", "C", 0):
            return None
        flipped = axes["dataset"] == "d0" and axes["label_ratio"] == 1
        return noisy(LEVELS | {"B": 0.2} if flipped else LEVELS)(axes, at)

    report = staged(outcome, "ABC", dataset=sets(3), label_ratio=[0.5, 1], reference="A")
    assert [line.texts for line in report.tables[-1].text_rows()] == [
        ["B", "3/0/0 (100%)", "2/0/1 (67%)"],
        ["C", "0/0/2 (0%, 1 untested)", "0/0/2 (0%, 1 untested)"],
    ]
    assert "B,losses,0,1\n" in Path("out/tables/wins.csv").read_text()
