import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import imbrun
from imbrun.engine import classifying, identity
from imbrun.engine.dispatch.execution import Observer, Options
from imbrun.report.outputs import rebuild
from imbrun.runner import run_plan
from imbrun.study.plan import make_plan


@pytest.fixture
def rerun(save, blobs, monkeypatch):
    """Run a config in one folder. Return how many classifiers were fitted, and why again."""
    save(*blobs(40, 20))
    fit = classifying.fit_classifier

    def run(fail=(), **config):
        fits, reasons = [], {}

        def counting(*arguments):
            fits.append(1)
            if len(fits) in fail:
                raise fail[len(fits)]
            return fit(*arguments)

        class Listener(Observer):
            def begin(self, record, schedule):
                reasons.update(schedule.reasons)

        monkeypatch.setattr(classifying, "fit_classifier", counting)
        base = {"dataset": "data.csv", "protocol": {"folds": 3}, "classifier": ["cart", "lda"]}
        run_plan(make_plan(base | config), Path("out"), Options(0), Listener())
        return len(fits), reasons

    assert run() == (6, {})
    return run


def test_a_finished_study_fits_nothing_and_writes_the_same_files(rerun, monkeypatch):
    before = {path: path.read_bytes() for path in Path("out").rglob("*.*")}
    monkeypatch.setattr("imbrun.engine.dispatch.warm_up._run_on_toy_data", None)
    assert rerun() == (0, {})
    assert {path: path.read_bytes() for path in Path("out").rglob("*.*")} == before


def test_names_order_spelling_and_metrics_recompute_nothing(rerun):
    shutil.copy("data.csv", "moved.csv")
    methods = {
        "B": {"classifier": "LDA"},
        "A": {"classifier": {"name": "cart", "criterion": "gini"}},
    }
    assert rerun(dataset="moved.csv", methods=methods, metrics="roc_auc", name="new") == (0, {})


def test_more_repeats_or_methods_add_only_their_trials(rerun):
    assert rerun(protocol={"folds": 3, "repeats": 2}) == (6, {})
    assert rerun(classifier=["knn", "cart"]) == (3, {})
    assert set(pd.read_csv("out/summary.csv")["trials"]) == {3}


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"protocol": {"folds": 2}},
        {"scaler": "none"},
        {"label_ratio": 0.9},
        {"pollution": 0.1},
    ],
)
def test_other_settings_are_other_trials(rerun, change):
    assert rerun(**change)[0] >= 4


def test_a_data_set_can_have_its_own_repeats(rerun):
    twice = {"path": "data.csv", "name": "twice", "repeats": 2}
    assert rerun(dataset=["data.csv", twice]) == (6, {})
    assert pd.read_csv("out/summary.csv").groupby("dataset")["trials"].max().tolist() == [3, 6]


def test_edited_data_are_recomputed_and_the_old_trials_stay(rerun, save, blobs):
    save(*blobs(40, 20, seed=1))
    assert rerun() == (6, {"the data changed": 6})
    save(*blobs(40, 20))
    assert rerun() == (0, {})


def test_a_new_library_version_is_recomputed(rerun, monkeypatch):
    monkeypatch.setattr(identity, "_libraries", lambda: "numpy 9.9")
    assert rerun() == (6, {"a numeric library has another version": 6})


@pytest.mark.parametrize(
    ("file", "addition", "n_fits"),
    [
        ("methods/trees/grower.py", "EDITED = 1", 3),
        ("methods/trees/grower.py", "# A comment.", 0),
        ("protocol/splits.py", "EDITED = 1", 6),
        ("metrics/counts.py", "EDITED = 1", 6),
        ("methods/samplers/smote.py", "EDITED = 1", 0),
        ("methods/registry.py", "EDITED = 1", 0),
        ("report/cells.py", "EDITED = 1", 0),
        ("cli/app.py", "EDITED = 1", 0),
    ],
)
def test_edited_code_recomputes_exactly_what_it_can_affect(
    rerun, monkeypatch, file, addition, n_fits
):
    copy = Path("copy/imbrun")
    shutil.copytree(
        Path(imbrun.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__")
    )
    with (copy / file).open("a") as source:
        source.write(f"\n{addition}\n")
    monkeypatch.setattr(imbrun, "__file__", str(copy / "__init__.py"))
    for name in ("source_hash", "_read"):
        monkeypatch.setattr(identity, name, getattr(identity, name).__wrapped__)
    fits, reasons = rerun()
    assert fits == sum(reasons.values()) == n_fits


def test_failed_trials_are_tried_again(rerun):
    rerun(seed=1, fail={2: MemoryError()})
    assert rerun(seed=1) == (1, {"they failed before": 1})


@pytest.mark.parametrize(
    "damage",
    [
        "outcome = substr(outcome, 1, 40)",
        "outcome = NULL",
        "outcome = '[]'",
        "outcome = '{}'",
        "outcome = CAST(x'ff' || outcome AS TEXT)",
        "outcome = replace(outcome, '[[', '[[1')",
        "status = 'not applicable'",
        "status = CAST(x'ff' AS TEXT)",
        "fold = 'x'",
    ],
)
def test_a_damaged_trial_is_left_out_of_a_report_and_runs_again(rerun, damage):
    before = Path("out/summary.csv").read_text()
    with closing(sqlite3.connect("out/store.sqlite")) as db, db:
        db.execute(f"UPDATE trials SET {damage} WHERE rowid = 2")
    report = rebuild(Path("out"))
    assert sum(result.done for result in report.results) == 5
    assert "damaged, and left out: 1" in report.remarks[-1]
    assert rerun() == (1, {"their stored values are damaged": 1})
    assert Path("out/summary.csv").read_text() == before
    assert rerun() == (0, {})


def test_a_damaged_record_of_a_run_is_replaced_by_the_next(rerun):
    with closing(sqlite3.connect("out/store.sqlite")) as db, db:
        db.execute("UPDATE runs SET record = CAST(x'ff' || record AS TEXT)")
    with pytest.raises(imbrun.InputError, match=r"damaged\. Run the study again"):
        rebuild(Path("out"))
    assert rerun() == (0, {})
    assert rebuild(Path("out")).tables


def test_an_interrupted_study_resumes(rerun):
    with pytest.raises(KeyboardInterrupt):
        rerun(seed=1, fail={5: KeyboardInterrupt()})
    assert rerun(seed=1) == (2, {})


def test_a_store_of_a_later_format_or_of_none_is_refused_untouched(rerun):
    with closing(sqlite3.connect("out/store.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(imbrun.InputError, match="format 99"):
        rerun()
    Path("out/store.sqlite").write_text("my notes" * 50)
    with pytest.raises(imbrun.InputError, match="cannot be used as a store"):
        rerun()
    assert Path("out/store.sqlite").read_text() == "my notes" * 50
