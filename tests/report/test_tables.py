import csv
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from markdown_it import MarkdownIt
from scipy.stats import mannwhitneyu

from imbrun import InputError
from imbrun.methods import RandomOver
from imbrun.report.cells import CellResult
from imbrun.report.published import Published
from imbrun.report.tables.scores import score_table
from imbrun.report.writers.formats import markdown, table_csv
from imbrun.report.writers.latex import latex
from imbrun.study.describe import describe
from imbrun.study.plan import make_plan


def table_of(cells, **config):
    """The first table of a study on one data set whose methods have these results."""
    methods = {name: {} for name in cells}
    base = {"dataset": "haberman", "classifier": "cart", "metrics": "mcc", "methods": methods}
    record = describe(make_plan(base | config), ["key"] * len(cells))
    results = [
        CellResult(cell.axes, **({"planned": 10, "done": 10} | fields))
        for cell, fields in zip(record.cells, cells.values(), strict=True)
    ]
    return score_table(record, record.tables[0], results, Published(record.published))


def scoring(mean, **fields):
    return {"scores": {"mcc": (mean, 0.05)}, **fields}


def test_all_that_print_as_the_best_are_bold_and_incomplete_cells_never():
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


def test_a_published_figure_stands_under_ours_with_the_difference():
    Path("p.csv").write_text(
        "Method;Value;label_ratio;note\nA;0,8152;;a guess\nB;0,5;100%;\nB;0,1;5%;\n"
    )
    table = table_of({"A": scoring(0.7), "B": scoring(0.6), "C": scoring(0.1)}, published="p.csv")
    assert [line.texts[1:] for line in table.text_rows()[1:]] == [
        ["printed", "0.8152", "0.500", ""],
        ["difference", "-0.115", "+0.100", ""],
    ]
    assert "haberman,difference,-0.1152,0.1,\n" in table_csv(table)
    assert any("a guess" in note for note in table.notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("methd,value\nA,1", "Did you mean 'method'"),
        ("method,mcc\nA,1", "no axis"),
        ("method,value\nA,high", "line 2"),
        ("method,value\nA,1\nA,0.5", "line 3: a second value"),
    ],
)
def test_a_bad_published_file_is_refused(text, message):
    Path("p.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        table_of({"A": scoring(0)}, published="p.csv")


def test_published_figures_may_be_stored_as_numbers():
    pd.DataFrame({"label_ratio": [0.5, 1], "value": [0.1, 0.25]}).to_parquet("p.parquet")
    assert table_of({"A": scoring(0)}, published="p.parquet").rows[0][1][0].printed == 0.25


def test_a_figure_that_a_whole_row_shares_is_printed_once():
    Path("p.csv").write_text("dataset,value\nhaberman,0.53")
    table = table_of({"A": scoring(0.6), "B": scoring(0.28)}, published="p.csv")
    assert table.header() == ["data set", "printed", "A", "B"]
    [line] = table.text_rows()
    assert line.texts[1:] == ["0.530", "0.600 ± 0.050 (+0.070)", "0.280 ± 0.050 (-0.250)"]


def test_published_figures_that_match_nothing_are_reported(study):
    Path("p.csv").write_text("method,value\ncart,0.5\ncarts,0.6")
    with pytest.warns(UserWarning, match="match no cell: 1.*carts"):
        assert set(study(dataset="haberman", published="p.csv")["published"]) == {0.5}


def test_a_users_names_stay_text():
    names = ["a&b_5%", "<b>", "a|b", "=1+1", "*x* _y_ [z](u)", "\\input{x}"]
    table = table_of({name: scoring(0.5) for name in names})
    tokens = MarkdownIt().enable("table").parse(markdown(table))
    headers = [
        tokens[at + 1].children for at, token in enumerate(tokens) if token.type == "th_open"
    ]
    assert [[(t.type, t.content) for t in h] for h in headers[1:]] == [[("text", n)] for n in names]
    assert r"a\&b\_5\% & \textless{}b\textgreater{} & a\textbar{}b" in latex(table)
    assert r"\input" not in latex(table)
    assert "'=1+1" in next(csv.reader(table_csv(table).splitlines()))


def test_names_cannot_lead_out_of_the_folder():
    import imbrun

    config = {
        "dataset": "haberman",
        "classifier": "lda",
        "name": "../x",
        "tables": {"name": "../../t"},
    }
    imbrun.run(config, jobs=1)
    assert {path.parts[:3] for path in Path().rglob("*.tex")} == {("results", "_._x", "tables")}


def test_an_axis_that_a_table_does_not_place_joins_its_rows(study):
    summary = study(
        dataset="haberman",
        label_ratio=[0.5, 1],
        sampler={"name": "smote", "percentage": {"sweep": ["10%", "50%"]}},
        tables={"name": "t", "metric": ["mcc", "accuracy"], "columns": "metric"},
    )
    table = pd.read_csv("out/tables/t.csv").query("figure == 'value'")
    assert table[["label ratio", "percentage"]].to_numpy().tolist() == [
        ["50%", "10%"],
        ["50%", "50%"],
        ["100%", "10%"],
        ["100%", "50%"],
    ]
    assert table["MCC"].tolist() == pytest.approx(summary.query("metric == 'mcc'")["mean"].tolist())


def test_steps_are_axes_and_where_holds_for_every_method(study):
    grid = {"dataset": "haberman", "sampler": ["none", "smote"], "classifier": ["knn", "lda"]}
    study(**grid, tables={"name": "t", "metric": "mcc", "rows": "sampler", "columns": "classifier"})
    assert list(pd.read_csv("out/tables/t.csv").columns) == ["sampler", "figure", "knn", "lda"]
    methods = {"A": {"classifier": ["lda", "knn"]}, "B": {"classifier": "lda"}}
    study(dataset="haberman", methods=methods, tables={"name": "t", "where": {"classifier": "knn"}})
    assert "B" not in pd.read_csv("out/tables/t.csv")


def test_a_method_off_an_axis_keeps_a_place_of_its_own(study):
    swept = {"name": "smote", "percentage": {"sweep": ["10%"]}}
    study(dataset="haberman", sampler=["smote", swept], metrics="mcc")
    assert len(pd.read_csv("out/tables/mcc.csv").query("figure == 'value'")) == 2


def test_repeats_that_define_no_score_mark_the_cell():
    table = table_of({"A": scoring(0.9, undefined=3), "B": scoring(0.5), "C": scoring(0.4)})
    assert table.text_rows()[0].texts[1] == "0.900 ± 0.050*"
    assert table.text_rows()[0].bold == {2}
    assert "No score in 3 of 10 trials of A on haberman: one class was tested." in table.notes


def test_a_caveat_marks_its_data_set(study):
    study(dataset={"name": "haberman", "label": "mine", "note": "a guess"})
    text = Path("out/tables/mcc.md").read_text(encoding="utf-8")
    assert "| mine‡" in text
    assert "‡ mine: a guess." in text


def test_p_values_are_those_of_scipy_on_the_trials(study):
    Path("p.csv").write_text("method,against,missing_rate,value\nlda,cart,0.1,0.04")
    study(
        dataset=["wine", "haberman"],
        missing_rate=[0, 0.1],
        classifier=["lda", "cart", "cosnet"],
        metrics="mcc",
        published="p.csv",
        tables={"name": "t", "kind": "test", "columns": "missing_rate"},
    )
    table = pd.read_csv("out/tables/t.csv").set_index(["method", "figure"])["10% missing"]
    scores = pd.read_csv("out/trials.csv").query("missing_rate == 0.1").groupby("method")["mcc"]
    lda, cart, cosnet = map(scores.get_group, ("lda", "cart", "cosnet"))
    assert float(table["lda vs cart", "value"]) == pytest.approx(mannwhitneyu(lda, cart).pvalue)
    assert float(table["lda vs cart", "lead"]) == pytest.approx(lda.mean() - cart.mean())
    assert float(table["lda vs cart", "printed"]) == 0.04
    on_haberman = mannwhitneyu(lda[3:], cosnet[3:]).pvalue
    assert float(table["lda vs cosnet†", "value"]) == pytest.approx(on_haberman)
    assert table["lda vs cosnet†", "mark"] == "trials are missing"
    assert pd.read_csv("out/summary.csv")["published"].isna().all()


def test_a_baseline_is_tested_against_each_setting_of_a_sweep(study):
    swept = {"name": "random_over", "percentage": {"sweep": ["10%", "50%"]}}
    study(
        dataset="haberman",
        sampler=["none", swept],
        metrics="mcc",
        tables={"name": "t", "kind": "test"},
    )
    table = pd.read_csv("out/tables/t.csv")
    assert table.query("figure == 'value'")["percentage"].tolist() == ["10%", "50%"]
    assert "mark" not in set(table["figure"])


def test_one_pooled_score_gives_no_p_value(study):
    tables = {"name": "t", "kind": "test"}
    study(
        dataset="glass",
        protocol={"folds": 10},
        classifier=["lda", "cart"],
        metrics="mcc",
        tables=tables,
    )
    text = Path("out/tables/t.md").read_text(encoding="utf-8")
    assert "| lda vs cart | n/a |" in text
    assert "one score a repeat" in text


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


def test_tuned_values_are_in_the_trials_and_under_the_table(staged):
    report = staged(
        lambda _, at: {"roc_auc": 0.5, "tuned": {"C": 10 if at else 1, "threshold": at / 10}},
        "A",
        protocol={"folds": 10},
    )
    assert pd.read_csv("out/trials.csv")["tuned"][1] == '{"C": 10, "threshold": 0.1}'
    assert (
        "Chosen by inner cross-validation. C of A: 10 in 90%, 1 in 10%; "
        "threshold of A: 0 to 0.9, median 0.45."
    ) in report.tables[0].notes


def test_a_table_of_data_sets(study):
    study(dataset=["wine", "haberman"], tables={"name": "t", "kind": "datasets"})
    assert Path("out/tables/t.csv").read_text().splitlines()[1:] == [
        "wine,value,178,13,3,48,71,1.47916666667",
        "haberman,value,306,3,2,81,225,2.77777777778",
    ]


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


@pytest.mark.parametrize(
    ("more", "samples"),
    [
        ({"classifier": ["lda", "naive_bayes"]}, 1),
        ({"protocol": {"folds": 3, "preprocess_before_split": True}}, 1),
        # Three inner folds, whose samples both candidates share, and the final one.
        (
            {
                "classifier": {"name": "knn", "n_neighbors": {"tune": [1, 3]}},
                "tuning": {"folds": 3},
            },
            4,
        ),
    ],
)
def test_each_trial_counts_every_sample_that_it_needs_once(
    study, register, monkeypatch, more, samples
):
    clock = [0.0]

    class Slow(RandomOver):
        def fit_resample(self, X, y):
            clock[0] += 1
            return X, y

    register("sampler", Slow)
    for module in ("pipeline", "trial"):
        monkeypatch.setattr(f"imbrun.engine.{module}.perf_counter", lambda: clock[0])
    study(dataset="haberman", sampler="spy", metrics="seconds", **more)
    assert set(pd.read_csv("out/trials.csv")["seconds"]) == {samples}


@pytest.mark.parametrize("cells", ["all", "shown"])
@pytest.mark.parametrize(
    ("naming", "labels"),
    [
        ({"where": {"classifier": "svm", "method": ["A", "Own"]}}, ["A", "Own"]),
        ({"where": {"classifier": "svm"}, "reference": "Own"}, ["A", "Own"]),
        ({"where": {"method": "A", "classifier": "svm"}, "reference": "Own"}, ["A", "Own"]),
        ({"where": {"classifier": "svm"}, "kind": "test", "pairs": [["A", "Own"]]}, ["A vs Own"]),
    ],
)
def test_a_method_that_a_table_names_is_shown_with_its_own_classifier(
    staged, cells, naming, labels
):
    methods = {"A": {"sampler": "smote"}, "Own": {"classifier": "cart"}}
    spec = {"name": "t", "rows": "method", "columns": "metric"} | naming
    report = staged(lambda *_: 0.5, methods, classifier=["cart", "svm"], tables=spec, cells=cells)
    [table] = report.tables
    assert [row for row, _ in table.rows] == [[label] for label in labels]
    assert "A = smote+svm; Own = cart." in table.notes


def test_a_method_that_a_figure_names_is_drawn_with_its_own_classifier(staged, drawn):
    where = {"classifier": "svm", "method": ["A", "Own"]}
    figure = {"name": "f", "kind": "distribution", "where": where}
    methods = {"A": {}, "Own": {"classifier": "cart"}}
    staged(lambda *_: 0.5, methods, classifier=["cart", "svm"], figures=figure)
    assert [label.get_text() for label in drawn[0].axes[0].get_yticklabels()] == ["A", "Own"]
