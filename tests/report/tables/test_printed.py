from html import unescape
from pathlib import Path

import pandas as pd
import pytest

PRINTED = """\
table,dataset,method,missing_rate,C,metric,value
1,haberman,Old,0.1,1,mcc,0.05
1,haberman,New,0.1,10,mcc,0.9
1,haberman,Old,0.2,1,mcc,-0.5
1,haberman,Old,0.1,1,brier,0.9
1,haberman,New,0.1,10,brier,0.01
2,,Old,,,nonlinear,0
2,,New,,,nonlinear,1
"""


@pytest.fixture
def run(study):
    Path("printed.csv").write_text(PRINTED)

    def with_keys(**keys):
        config = {
            "dataset": "haberman",
            "missing_rate": [{"rate": rate, "rows": ["train", "all"]} for rate in (0.1, 0.2, 0.3)],
            "methods": {
                "Old": {"classifier": {"name": "svm", "C": {"sweep": [1, 10]}}},
                "Mine": {"classifier": "lda"},
            },
            "metrics": ["mcc", "brier"],
            "published": "printed.csv",
            "figures": [],
        }
        return study(**config | keys)

    return with_keys


def best_printed(**keys):
    return {
        "name": "best",
        "kind": "best_printed",
        "where": {"method": "Mine", "rows": "all"},
    } | keys


def test_the_best_is_of_any_method_on_the_same_problem_and_the_lowest_for_a_loss(run):
    run(tables=[best_printed()])
    shown = pd.read_csv("out/tables/best.csv").query("figure == 'printed'")
    assert shown[["missing rate", "metric", "best printed by", "Mine"]].to_numpy().tolist() == [
        ["10%", "MCC", "New", 0.9],
        ["10%", "Brier score", "New", 0.01],
        ["20%", "MCC", "Old", -0.5],
    ]
    assert (
        "Mine is ahead of the best printed figure in 1 of 3 cases"
        in Path("out/tables/best.md").read_text()
    )


def test_among_limits_the_printed_figures_that_compete(run):
    run(tables=[best_printed(among={"C": 1})])
    assert "figure with C 1 in 3 of 3 cases" in Path("out/tables/best.md").read_text()


def test_a_printed_table_has_only_its_own_values(run):
    run(tables=[{"name": "table2", "kind": "printed"}, best_printed()])
    lines = Path("out/tables/table2.md").read_text().replace(" ", "").splitlines()
    assert [line for line in lines if line.startswith("|") and "--" not in line] == [
        "|method|nonlinear|",
        "|Old|no|",
        "|New|yes|",
    ]


def test_each_reading_has_the_verdict_of_a_study_of_it_alone(run):
    def sentence(out, opening):
        page = unescape(Path(out, "report.html").read_text(encoding="utf-8"))
        return page.partition(f"{opening}Mine ")[2].partition("<")[0]

    claim = {"method": "Mine", "metric": "mcc"}
    run(verdict=claim | {"each": "rows"})
    for rows, opening in [
        ("train", "With whole test rows: "),
        ("all", "With incomplete test rows: "),
    ]:
        run(out=rows, verdict=claim | {"where": {"rows": rows}})
        assert "of 6 comparisons" in sentence("out", opening)
        assert f"Mine {sentence('out', opening)}" in unescape(Path(rows, "report.html").read_text())


def test_a_printed_table_has_a_row_for_each_setting(run):
    run(tables=[{"name": "table1", "kind": "printed"}, {"name": "table7", "kind": "printed"}])
    shown = pd.read_csv("out/tables/table1.csv")
    assert shown["mcc"].astype(float).tolist() == [0.05, 0.9, -0.5]
    assert "No published value has 'table7'" in Path("out/tables/table7.md").read_text()
