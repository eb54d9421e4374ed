from collections import Counter
from pathlib import Path

import pytest

from imbrun.report.writers.formats import markdown
from imbrun.report.writers.latex import latex


def test_all_that_print_as_the_best_are_bold_and_incomplete_cells_never(table_of, scoring):
    table = table_of(
        {
            "A": scoring(0.9118),
            "B": scoring(0.9123),
            "C": scoring(-0.0001),
            "D": scoring(0.99, done=9, failed=Counter(["boom"])),
            "E": {"done": 0, "not_applicable": Counter({"no rows": 10})},
        }
    )
    row = r"| **0.912 ± 0.050** | **0.912 ± 0.050** | 0.000 ± 0.050 | 0.990 ± 0.050\* | n/a |"
    assert row in markdown(table)
    assert latex(table).count(r"\textbf{0.912 $\pm$ 0.050}") == 2
    assert "Failed in 1 of 10 trials of D on haberman: boom." in table.notes


def test_repeats_that_define_no_score_mark_the_cell(table_of, scoring):
    table = table_of({"A": scoring(0.9, undefined=3), "B": scoring(0.5), "C": scoring(0.4)})
    assert table.text_rows()[0].texts[1] == "0.900 ± 0.050*"
    assert table.text_rows()[0].bold == {2}
    assert "No score in 3 of 10 trials of A on haberman: one class was tested." in table.notes


def test_a_caveat_marks_its_data_set(study):
    study(dataset={"name": "haberman", "label": "mine", "note": "a guess"})
    text = Path("out/tables/mcc.md").read_text(encoding="utf-8")
    assert "| mine‡" in text
    assert "‡ mine: a guess." in text


def test_the_lowest_time_is_bold_with_digits_that_count_and_is_never_pooled(staged):
    def outcome(axes, at):
        seconds = {"A": 0.12, "B": 0.0012}[axes["method"]] * (1 + at) / 3
        return {"fit_seconds": seconds, "confusion": [[5, 0], [0, at]]}

    report = staged(outcome, metrics=["fit_seconds", "mcc"])
    [line] = report.tables[0].text_rows()
    assert (line.texts[1:], line.bold) == (["0.1200 ± 0.0632", "0.0012 ± 0.0006"], {2})
    assert [row["pooled"] for row in report.summary[:2]] == [False, True]
    header = Path("out/trials.csv").read_text().partition("\n")[0].split(",")
    assert len(set(header)) == len(header)


def test_seconds_count_a_slow_sampler_in_bold_ranks_and_marks(staged, sets):
    def outcome(axes, _):
        prepare, fit = {"Plain": (0.25, 0.5), "Sampled": (2, 0.125)}[axes["method"]]
        return {"prepare_seconds": prepare, "fit_seconds": fit, "predict_seconds": 9}

    tables = [{"name": "t", "metric": "seconds"}, {"name": "r", "kind": "ranks"}]
    metrics = ["seconds", "fit_seconds"]
    report = staged(outcome, ["Plain", "Sampled"], dataset=sets(6), metrics=metrics, tables=tables)
    times, ranks = report.tables
    assert [(e.value, e.best) for e in times.rows[0][1]] == [(0.75, True), (2.125, False)]
    assert ranks.columns == [
        "Seconds to scale, impute, sample, tune and fit",
        "Seconds to tune and fit the classifier",
    ]
    assert ranks.text_rows()[1].texts == ["Sampled", "2.00 ↓", "1.00 ↑"]


def level(*_):
    return 0.5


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
            "Mean ± standard deviation over 5 folds. The best for each condition is bold.",
        ),
    ],
)
def test_the_legend_explains_only_what_the_table_has(staged, config, legend):
    assert staged(level, **config).tables[0].notes[0] == legend
