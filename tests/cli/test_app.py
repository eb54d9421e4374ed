import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from imbrun.cli.app import app
from imbrun.data.catalogue import catalogue
from imbrun.methods.registry import REGISTRY
from imbrun.metrics.scores import METRICS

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


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_exits_with_130_and_keeps_what_was_finished(jobs):
    def stored():
        with (
            suppress(sqlite3.Error),
            closing(sqlite3.connect("file:out/store.sqlite?mode=ro", uri=True)) as db,
        ):
            return db.execute("SELECT count(*) FROM trials").fetchone()[0]

    Path("c.yaml").write_text("dataset: wine\nclassifier: lda\nprotocol: {repeats: 100000}")
    # A shell that runs the tests in the background has them ignore Ctrl-C.
    code = f"import signal; signal.signal(2, signal.default_int_handler); {IMPORT}; app()"
    command = [sys.executable, "-c", code, "run", "c.yaml", "--out", "out", "--jobs", jobs]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            deadline = time.monotonic() + 120
            while not (before := stored()) and time.monotonic() < deadline:
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert stored() >= before > 0
    assert "Trials are missing" in imbrun("report", "out").stdout


def test_tables_quick_sets_a_printed_figure_beside_each_of_the_papers_cells():
    assert imbrun("tables", "s2maid", "--quick").exit_code == 0
    folder = Path("results/quick/s2maid")
    assert sorted(path.stem for path in folder.glob("tables/*.tex")) == [
        f"table{n}" for n in "1345678"
    ]
    summary = pd.read_csv(folder / "summary.csv").query("method != 'SVM' and metric != 'mcc'")
    assert summary["difference"].count() == len(summary) == 120


@pytest.mark.parametrize(
    ("topic", "names"),
    [
        ("datasets", list(catalogue())),
        ("methods", [name for entries in REGISTRY.values() for name in entries]),
        ("metrics", list(METRICS)),
    ],
)
def test_list_names_everything(topic, names):
    assert set(names) <= set(imbrun("list", topic).stdout.split())
