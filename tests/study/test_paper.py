from html import unescape
from pathlib import Path

import pandas as pd
import pytest
import yaml
from typer.testing import CliRunner

import imbrun
from imbrun.cli.app import app
from imbrun.study.plan import make_plan
from imbrun.study.shipped import paper_configs

MINE = {"Mine": {"classifier": "lda"}}
GLASS = {"name": "glass", "positive": 7, "group": "none"}


def command(*arguments):
    return CliRunner().invoke(app, list(arguments), catch_exceptions=False)


def edited(paper, **changes):
    """The reader's copy of a paper's config, with these keys replaced."""
    assert command("init", paper).exit_code == 0
    path = Path(f"{paper}.yaml")
    config = yaml.safe_load(path.read_text(encoding="utf-8"))
    path.write_text(yaml.safe_dump(config | changes, sort_keys=False), encoding="utf-8")
    return path


def run_s2maid(**changes):
    """The summary and the page of a short copy of the S2MAID study, with her method alone."""
    protocol = {"kind": "holdout", "test_size": "50%", "repeats": 2}
    short = {"dataset": [GLASS], "methods": MINE, "protocol": protocol, "figures": []}
    summary = imbrun.run(edited("s2maid", **short | changes), out="out", jobs=0)
    return summary, unescape(Path("out/report.html").read_text(encoding="utf-8"))


def table(name):
    return pd.read_csv(f"out/tables/{name}.csv")


@pytest.mark.parametrize("paper", paper_configs([]))
def test_an_unedited_copy_is_the_paper_s_study_with_a_folder_of_its_own(paper):
    assert command("init", paper.upper()).exit_code == 0
    copy, shipped = make_plan(f"{paper}.yaml"), make_plan(paper_configs([paper])[paper])
    assert copy.config.name == f"my_{paper}"
    assert [cell.axes for cell in copy.cells] == [cell.axes for cell in shipped.cells]
    assert (copy.published, copy.claim) == (shipped.published, shipped.claim)
    assert copy.claim.method not in copy.claim.rivals
    assert "Auto (ours)" not in copy.claim.rivals
    against = copy.against_paper
    assert (against.not_run, against.departures, against.left_out) == ([], [], [])


def test_init_replaces_no_file_and_leaves_no_half_of_a_copy():
    Path("s2maid.csv").write_text("her own")
    result = command("init", "s2maid")
    assert (result.exit_code, Path("s2maid.csv").read_text()) == (2, "her own")
    assert not Path("s2maid.yaml").exists()


def test_two_copies_share_the_printed_figures():
    assert [command("init", "s2maid", "--out", f"{n}.yaml").exit_code for n in "ab"] == [0, 0]
    assert sorted(path.name for path in Path().glob("*.*")) == ["a.yaml", "b.yaml", "s2maid.csv"]


def test_a_misspelt_paper_is_named():
    assert "Did you mean 's2maid'?" in command("init", "s2mad").stderr
    with pytest.raises(imbrun.InputError, match="Did you mean 'mmpcc'"):
        make_plan({"paper": "mmpc", "dataset": "haberman", "classifier": "lda"})


@pytest.mark.parametrize("paper", paper_configs([]))
def test_her_method_joins_every_table_of_scores_but_not_the_rivals(paper):
    methods = yaml.safe_load(paper_configs([paper])[paper].read_text(encoding="utf-8"))["methods"]
    plan = make_plan(edited(paper, methods=methods | MINE))
    assert "Mine" not in plan.claim.rivals
    assert "Mine" in {cell.axes["method"] for cell in plan.cells}
    scores = [spec for spec in plan.tables if spec.kind in ("scores", "best_printed")]
    assert all("Mine" in spec.where.get("method", ["Mine"]) for spec in scores)


@pytest.mark.parametrize("paper", paper_configs([]))
def test_her_method_can_be_the_only_one(paper):
    plan = make_plan(edited(paper, methods=MINE))
    assert {cell.axes["method"] for cell in plan.cells} == {"Mine"}
    assert "best_printed" in [spec.name for spec in plan.tables]
    assert (plan.claim, plan.against_paper.departures) == (None, [])


def test_alone_it_stands_beside_the_printed_figures(root):
    summary, page = run_s2maid()
    printed = pd.read_csv(root / "configs/papers/s2maid.csv").query("dataset == 'glass'")
    best = printed.dropna(subset="method").groupby(["label_ratio", "metric"]).value.max()
    leads = summary.set_index(["label_ratio", "metric"])["mean"].reindex(best.index) - best
    assert f"Mine is ahead of the best printed figure in {(leads > 0).sum()} of 6 cases" in page
    assert f"runs from {leads.min():+.3f} to {leads.max():+.3f}" in page
    shown = table("table3").query("figure == 'printed'").iloc[0]
    assert shown[["A1", "A2", "A3", "S2MAID"]].astype(float).tolist() == [
        0.8217,
        0.8101,
        0.821,
        0.8224,
    ]
    assert "no longer compare" not in page
    assert "fewer repeats than the paper's on glass" in page
    assert "No test on" not in page
    assert command("verify", "out", "--jobs", "0").exit_code == 0


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"protocol": {"kind": "holdout", "test_size": "30%", "repeats": 2}}, "the splits"),
        ({"protocol": {"kind": "kfold", "folds": 2}}, "the splits"),
        ({"dataset": [GLASS | {"positive": 1}]}, "the data set glass"),
        ({"dataset": [GLASS | {"positive": 1, "label": "Glass"}]}, "the data set Glass"),
        ({"dataset": [GLASS | {"positive": 1}, GLASS]}, "the data set glass"),
        ({"missing_rate": "10%"}, "missing_rate"),
        ({"label_noise": "10%"}, "label_noise"),
        ({"label_ratio": "50%"}, "label_ratio"),
    ],
    ids=str,
)
def test_under_another_protocol_no_printed_score_is_shown(changes, cause):
    summary, page = run_s2maid(methods={"A1": {"classifier": "inno"}, **MINE}, **changes)
    assert "The printed figures no longer compare" in page
    assert f"departs from the paper's in {cause}." in page
    assert summary["published"].isna().all()
    assert "0.8217" not in page
    assert "ahead of the best printed" not in page


def test_the_cells_that_keep_the_protocol_keep_their_printed_figures():
    summary, page = run_s2maid(methods={"A1": {"classifier": "inno"}}, missing_rate=[0, "10%"])
    assert "no longer compare with 3 of 6 cells" in page
    assert summary.groupby("missing_rate")["published"].count().to_dict() == {0: 6, 0.1: 0}


def test_a_setting_of_a_method_leaves_the_protocol_as_it_is():
    summary, page = run_s2maid(methods={"A1": {"classifier": {"name": "inno", "n_neighbors": 5}}})
    assert summary["published"].count() == 6
    assert "no longer compare" not in page


def test_fewer_classifiers_and_levels_keep_the_axes_of_the_printed_figures():
    changes = {
        "dataset": ["wine"],
        "classifier": "c45",
        "missing_rate": {"rate": "20%", "rows": "train"},
        "pollution": {"rate": "5%", "sigma": 5},
        "methods": {"SSC-FID": {"imputer": "fid", "sampler": "fid"}},
    }
    summary = imbrun.run(edited("ssc_rifid", **changes, figures=[]), out="out", jobs=0)
    assert summary["published"].count() == len(summary) == 2
    names = {path.stem for path in Path("out/tables").iterdir()}
    assert names == {"table1", "table4", "table9"}


def test_a_fault_in_a_table_that_she_has_edited_is_an_error():
    with pytest.raises(imbrun.InputError, match="dataset is never 'glas'"):
        make_plan(edited("s2maid", tables=[{"name": "table3", "where": {"dataset": "glas"}}]))


def test_a_figure_without_data_is_not_written():
    datasets = ["haberman", {"name": "snp", "repeats": 1}]
    methods = {"MMPCC": {"sampler": {"name": "mmpcc", "percentage": {"sweep": ["0%", "10%"]}}}}
    figures = [{"name": n, "x": "percentage", "where": {"dataset": n}} for n in ("haberman", "snp")]
    path = edited("mmpcc", dataset=datasets, methods=methods, classifier="lda", figures=figures)
    result = command("run", str(path), "--out", "out", "--jobs", "0")
    assert "The figure 'snp' is not drawn" in result.stderr
    assert {path.stem for path in Path("out/figures").iterdir()} == {"haberman"}


def test_her_method_never_takes_the_printed_figures_of_a_namesake():
    summary, _ = run_s2maid(methods={"a1": {"classifier": "lda"}})
    assert summary["published"].isna().all()


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"classifier": ["c45", "lda"]}, "SSC-EMAD with the classifier lda"),
        ({"dataset": ["wine", "glass"]}, "the data set glass"),
        ({"pollution": [0, "10%"]}, "pollution 0.1"),
    ],
)
def test_an_addition_that_no_table_shows_is_not_dropped_in_silence(changes, named):
    with pytest.raises(imbrun.InputError, match=f"no table or figure shows {named}"):
        make_plan(edited("ssc_rifid", **{"dataset": ["wine"]} | changes))


def test_without_the_paper_s_outliers_the_other_cells_still_meet_the_printed_best():
    pollution = [0, {"rate": "5%", "sigma": 3}]
    plan = make_plan(edited("ssc_rifid", dataset=["wine"], pollution=pollution, methods=MINE))
    [best] = [spec for spec in plan.tables if spec.name == "best_printed"]
    assert best.where["pollution"] == [0]


def test_a_setting_that_the_paper_sweeps_stays_an_axis_and_her_method_is_named():
    methods = {"MMPCC": {"sampler": {"name": "mmpcc", "percentage": "30%"}}, **MINE}
    path = edited("mmpcc", dataset=["haberman"], methods=methods, classifier="lda", figures=[])
    summary = imbrun.run(path, out="out", jobs=0).query("method == 'MMPCC'")
    assert set(zip(summary.percentage, summary.redundancy, strict=True)) == {(0.3, "selected")}
    assert summary["published"].notna().all()
    assert set(table("table3")["method"].str.rstrip("†")) == {"MMPCC", "Mine"}


def test_the_paper_s_table_may_get_another_title():
    config = yaml.safe_load(paper_configs(["s2maid"])["s2maid"].read_text(encoding="utf-8"))
    tables = [spec | {"title": "Hers"} for spec in config["tables"]]
    plan = make_plan(edited("s2maid", dataset=[GLASS], methods=MINE, tables=tables))
    assert [spec.title for spec in plan.tables] == ["Hers"] * len(tables)


def test_if_none_of_the_paper_s_tables_of_scores_fits_the_usual_ones_are_made():
    changes = {"dataset": ["wine"], "missing_rate": "30%", "pollution": 0, "methods": MINE}
    plan = make_plan(edited("ssc_rifid", **changes))
    assert "table2" in plan.against_paper.left_out
    assert {"f_value", "g_mean_ovr"} <= {spec.name for spec in plan.tables}
