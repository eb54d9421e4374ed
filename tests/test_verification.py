import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from imbrun.cli.app import app


def verify(*arguments, folder="lab/out"):
    result = CliRunner().invoke(app, ["verify", folder, "-j0", *arguments], catch_exceptions=False)
    return result.exit_code, " ".join((result.stdout + result.stderr).split())


@pytest.fixture(autouse=True)
def _results(study, save, blobs, own):
    """A study of a user's data and method, moved elsewhere and without its store."""
    sampler = ["none", {"name": "smote", "percentage": {"sweep": ["50%", "100%"]}}]
    Path("printed.csv").write_text("metric,value\nmcc,0.5")
    study(
        dataset={"path": save(*blobs(60, 30, apart=0.5)), "name": "=mine"},
        protocol={"folds": 3, "preprocess_before_split": [False, True]},
        sampler=sampler,
        published="printed.csv",
        verdict={"method": "Mine", "baseline": "cart"},
        figures={"name": "printed", "kind": "published", "metric": "mcc"},
        classifier=["cart", own()],
        metrics=["mcc", {"name": "f_value", "beta": 2}, "fit_seconds"],
    )
    Path("out/store.sqlite").unlink()
    Path("lab").mkdir()
    for name in ("out", "data.csv", "mine.py"):
        shutil.move(name, "lab")


def shift(standard_errors):
    summary = pd.read_csv("lab/out/summary.csv")
    summary.loc[0, "mean"] += standard_errors * summary["std"][0] / 3**0.5
    summary.to_csv("lab/out/summary.csv", index=False)


def test_an_untouched_folder_agrees_exactly_and_stays_untouched():
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    status, said = verify("--cells", "99")
    assert (status, "12 of 12 cells were run again. All 24 scores agree exactly." in said) == (
        0,
        True,
    )
    assert "1 of 12 cells" in verify("--cells", "1")[1]
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_on_the_same_platform_any_difference_disagrees():
    shift(1e-6)
    status, said = verify("--cells", "99")
    assert (status, "1 of 24 scores disagree" in said) == (1, True)


@pytest.mark.parametrize(("standard_errors", "status"), [(0.9, 0), (1.1, 1)])
def test_on_another_platform_a_standard_error_is_allowed(standard_errors, status):
    manifest = json.loads(Path("lab/out/manifest.json").read_text())
    manifest["versions"]["numpy"] = "1.0"
    Path("lab/out/manifest.json").write_text(json.dumps(manifest))
    shift(standard_errors)
    found, said = verify("--cells", "99")
    assert (found, "numpy 1.0, now" in said) == (status, True)


def test_changed_data_or_code_is_found(own):
    own("1 / 0")
    shutil.move("mine.py", "lab/mine.py")
    with Path("lab/data.csv").open("a") as file:
        file.write("1,2,3,4,1\n")
    status, said = verify()
    assert status == 1
    assert "=mine is not read or split as the manifest records" in said
    assert "0 trials are done, not 3" in said


def test_what_cannot_be_verified_is_an_error():
    assert verify(folder="lab")[0] == verify("--dataset", "wine")[0] == 2
    Path("lab/data.csv").unlink()
    assert "data.csv cannot be read" in verify()[1]
    Path("lab/out/summary.csv").write_text("a,b\n1,2")
    assert "not as imbrun wrote it" in verify()[1]


def test_conditions_with_options_and_words_as_levels_are_run_again(study):
    study(
        dataset="haberman",
        conditions="one_at_a_time",
        missing_rate=[0, {"rate": 0.2, "mechanism": ["mar", "mnar"], "rows": "train"}],
        imbalance=["none", 7.5],
        labels_per_class=["all", 5],
        label_noise=[0, 0.1],
        metrics="mcc",
        figures=[],
    )
    status, said = verify("--cells", "99", folder="out")
    assert status == 0
    assert "6 of 6 cells were run again. All 6 scores agree exactly." in said


def test_a_metric_that_a_method_lacks_is_not_counted_as_agreeing(study):
    study("svm", dataset="haberman", classifier="svm", metrics=["mcc", "brier"])
    status, said = verify(folder="svm")
    assert (status, "mcc" in said, "brier" in said) == (0, True, False)
