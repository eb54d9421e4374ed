import shutil
from pathlib import Path

import pytest

from imbrun.engine.dispatch.execution import Observer, Options
from imbrun.report.outputs import rebuild
from imbrun.runner import run_plan
from imbrun.study.plan import make_plan


def outputs(folder="out"):
    files = [
        *Path(folder).glob("*.csv"),
        Path(folder, "manifest.json"),
        Path(folder, "report.html"),
        *Path(folder).glob("tables/*"),
    ]
    return {path: path.read_bytes() for path in files}


@pytest.mark.filterwarnings("ignore:Failed in")
@pytest.mark.parametrize(
    ("others", "line", "change"),
    [
        ([], "1 / 0", {}),
        ([], "1 / 0", {"dataset": "wine"}),
        (["lda"], "1 / 0", {}),
        (["lda"], "1 / (len(y) - 229)", {}),
        (["lda"], "1 / 0", {"sampler": ["none", "smote"]}),
    ],
)
def test_good_tables_stay_when_their_trials_fail_on_a_rerun(study, own, others, line, change):
    config = {"dataset": "haberman", "protocol": {"folds": 4}, "classifier": [*others, own()]}
    study(**config)
    before = outputs()
    own(line)
    with pytest.warns(UserWarning, match="scores of trials that fail now, and stay"):
        study(**config | change)
    assert rebuild(Path("out")).folder == Path("out/partial")
    assert outputs() == before
    Path("out/summary.csv").unlink()
    assert rebuild(Path("out")).folder == Path("out")


def test_a_new_method_that_fails_does_not_hold_up_the_tables(study, own):
    study(dataset="haberman", classifier="lda")
    with pytest.warns(UserWarning, match="Failed in 3 of 3"):
        study(dataset="haberman", classifier=["lda", own("1 / 0")])
    assert "Mine" in Path("out/tables/mcc.md").read_text(encoding="utf-8")


def test_a_quick_run_is_marked_and_never_replaces_a_full_one(study):
    config = {"dataset": "yeast", "protocol": {"kind": "holdout", "repeats": 5}}
    study(**config)
    before = outputs()
    with pytest.warns(UserWarning, match="full run|quick run"):
        assert set(study(quick=True, **config)["trials"]) == {3}
    assert outputs() == before
    assert all(
        "quick run" in path.read_text("utf-8") for path in Path("out/quick/tables").iterdir()
    )


def test_a_run_that_lacks_a_data_set_writes_beside_tables_that_have_it(save, blobs, monkeypatch):
    def run(folder):
        config = {"dataset": ["haberman", "snp"], "classifier": "lda"}
        return run_plan(
            make_plan(config, skip_unavailable=True), Path(folder), Options(1), Observer()
        )

    monkeypatch.setenv("IMBRUN_DATA", ".")
    save(*blobs(2891, 183, features=25), "snp.csv")
    run("out")
    before = outputs()
    Path("snp.csv").unlink()
    shutil.copytree("out", "clone", ignore=shutil.ignore_patterns("store.sqlite"))
    assert run("clone").folder == Path("clone/partial")
    assert "snp" in run("out").remarks[0]
    assert rebuild(Path("out")).folder == Path("out/partial")
    assert outputs() == before
    text = Path("out/partial/tables/mcc.md").read_text(encoding="utf-8")
    assert "| no data" in text
    assert "snp cannot be had" in text
