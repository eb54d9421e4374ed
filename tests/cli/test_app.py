import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from imbrun.cli.app import app
from imbrun.data.catalogue import catalogue
from imbrun.methods import S2MAID
from imbrun.methods.registry import REGISTRY
from imbrun.metrics.table import METRICS

IMPORT = "from imbrun.cli.app import app"


def imbrun(*arguments):
    return CliRunner().invoke(app, list(arguments), catch_exceptions=False)


def modules_after(*arguments):
    code = f"import sys; {IMPORT}; app(standalone_mode=False); print(*sys.modules)"
    return subprocess.check_output([sys.executable, "-c", code, *arguments], text=True).split()


def test_run_prints_tables_and_report_prints_them_again():
    Path("mine.yaml").write_text("dataset: haberman\nclassifier: [cart, lda]")
    first = imbrun("run", "mine.yaml")
    assert first.exit_code == 0
    assert "haberman: 306 rows, 3 features" in first.stderr
    assert "G-mean" in first.stdout
    assert "Trials to run: 0. Already stored: 20." in imbrun("run", "mine.yaml").stderr
    assert imbrun("report", "results/mine").stdout == first.stdout
    assert not {"sklearn", "numba"} & set(modules_after("report", "results/mine"))


def test_help_imports_no_numeric_library():
    assert not {"numpy", "pandas", "pydantic"} & set(modules_after("--help"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "bad.yaml"], "bad.yaml, line 2: unknown key 'clasifier'"),
        (["run", "gone.yaml"], "gone.yaml cannot be read"),
        (["run", "good.yaml", "--out", "bad.yaml"], "cannot be written"),
        (["report", "."], "no stored run"),
        (["tables", "s2mad"], "Did you mean 's2maid'?"),
    ],
)
def test_bad_input_exits_with_2_and_leaves_nothing(arguments, message):
    Path("bad.yaml").write_text("dataset: wine\nclasifier: cart")
    Path("good.yaml").write_text("dataset: wine\nclassifier: cart")
    result = imbrun(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert len(list(Path().iterdir())) == 2


def test_failed_trials_exit_with_1_and_the_tables_are_written():
    Path("c.yaml").write_text("dataset: wine\nclassifier: [cart, {name: lda, n_components: 9}]")
    result = imbrun("run", "c.yaml")
    assert result.exit_code == 1
    assert "Failed in 10 of 10 trials of lda on wine: ValueError" in result.stderr
    assert "failed" in Path("results/c/tables/mcc.md").read_text(encoding="utf-8")


def test_fail_fast_shows_the_first_traceback(own):
    Path("c.yaml").write_text(f"dataset: wine\nclassifier: {own('1 / 0')}")
    result = imbrun("run", "c.yaml", "--fail-fast")
    assert result.exit_code == 1
    assert result.stderr.count("ZeroDivisionError") == 1
    assert 'mine.py", line' in result.stderr
    assert "first trial to fail: dataset wine" in result.stderr


def test_a_dry_run_counts_the_trials_and_writes_nothing():
    Path("c.yaml").write_text("dataset: wine\nclassifier: lda")
    assert "Trials to run: 10. Already stored: 0." in imbrun("run", "c.yaml", "--dry-run").stderr
    assert not Path("results").exists()
    imbrun("run", "c.yaml")
    before = {path: path.read_bytes() for path in Path("results").rglob("*.*")}
    Path("c.yaml").write_text("dataset: wine\nclassifier: [lda, knn, cart]")
    assert "Trials to run: 20. Already stored: 10." in imbrun("run", "c.yaml", "--dry-run").stderr
    assert {path: path.read_bytes() for path in Path("results").rglob("*.*")} == before


def test_init_writes_a_config_that_runs_and_replaces_none(save, blobs):
    save(*blobs(60, 20), name="my data.csv")
    assert "imbrun run 'my data.yaml'" in imbrun("init", "my data.csv").stdout
    assert imbrun("run", "my data.yaml", "--quick").exit_code == 0
    Path("my data.yaml").write_text("mine")
    assert imbrun("init", "my data.csv").exit_code == 2
    assert Path("my data.yaml").read_text() == "mine"


def test_tables_quick_sets_a_printed_figure_beside_each_of_the_papers_cells():
    assert imbrun("tables", "s2maid", "--quick").exit_code == 0
    folder = Path("results/quick/s2maid")
    assert sorted(path.stem for path in folder.glob("tables/*.tex")) == [
        "best_printed",
        *(f"table{n}" for n in "1345678"),
    ]
    summary = pd.read_csv(folder / "summary.csv")
    summary = summary[~summary.method.isin(["SVM", "Auto (ours)"]) & (summary.metric != "mcc")]
    assert summary["difference"].count() == len(summary) == 120


@pytest.mark.parametrize(
    ("topic", "names"),
    [
        ("datasets", list(catalogue())),
        ("methods", [name for entries in REGISTRY.values() for name in entries]),
        ("metrics", list(METRICS)),
        ("papers", ["mmpcc", "multi_imbalance", "s2maid", "ssc_rifid"]),
    ],
)
def test_list_names_everything(topic, names):
    assert set(names) <= set(imbrun("list", topic).stdout.split())


@pytest.mark.parametrize("role", REGISTRY)
def test_a_method_is_shown_with_the_parameters_that_a_config_can_set(role):
    for name, registered in REGISTRY[role].items():
        shown = imbrun("list", "methods", name).stdout.partition(f"{role}: {name}")[2]
        assert shown
        assert all(f"\n{parameter} :" in shown for parameter in registered.defaults())
        assert not any(f"\n{parameter} :" in shown for parameter in registered.fixed or ())


def test_a_method_is_shown_with_every_word_of_its_docstring():
    shown = iter(imbrun("list", "methods", "S2MAID").stdout.split())
    assert all(word in shown for word in S2MAID.__doc__.split() if word.strip("-"))


def test_a_name_in_two_roles_shows_both_and_a_class_name_shows_one():
    both, one = (imbrun("list", "methods", name).stdout for name in ("knn", "KNNImputer"))
    assert "imputer: knn" in one
    assert "classifier: knn" not in one
    assert both.startswith(one)
    assert "classifier: knn" in both


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["methods", "s2mad"], "There is no method 's2mad'. Did you mean 's2maid'?"),
        (["metrics", "mcc"], "Only methods can be shown by name"),
    ],
)
def test_list_refuses_a_name_that_it_cannot_show(arguments, message):
    result = imbrun("list", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr
