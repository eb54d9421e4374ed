import errno
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from imbrun import InputError
from imbrun.cli.app import app
from imbrun.report.outputs import rebuild
from imbrun.store import FORMAT


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_store_of_every_format_opens_whole(root, version):
    with closing(sqlite3.connect("store.sqlite")) as db:
        db.executescript((root / f"tests/stores/format_{version}.sql").read_text(encoding="utf-8"))
    assert rebuild(Path()).tables
    then = pd.read_csv(root / f"tests/stores/format_{version}_trials.csv")
    assert set(then["status"]) == {"done", "not applicable", "failed"}
    pd.testing.assert_frame_equal(pd.read_csv("trials.csv")[then.columns], then)


def test_the_predictions_of_format_2_read_as_they_did(root):
    with closing(sqlite3.connect("store.sqlite")) as db:
        db.executescript((root / "tests/stores/format_2.sql").read_text(encoding="utf-8"))
    rebuild(Path(), predictions=True)
    then = pd.read_csv(root / "tests/stores/format_2_predictions.csv")
    pd.testing.assert_frame_equal(pd.read_csv("predictions.csv")[then.columns], then)


@pytest.mark.parametrize("wrong", ['"confusion": [[1], [', '"confusion": [["', '"confusoin": [['])
def test_a_damaged_trial_without_a_checksum_is_left_out(root, wrong):
    dump = (root / "tests/stores/format_1.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect("store.sqlite")) as db:
        db.executescript(dump.replace('"confusion": [[', wrong, 1))
    assert "damaged, and left out: 1" in rebuild(Path()).remarks[-1]


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS])
def test_a_drive_without_locks_is_named_as_the_cause(study, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    study(dataset="haberman", classifier="lda")
    monkeypatch.setattr(pytest.importorskip("fcntl"), "lockf", refuse)
    for use in (lambda: study("new", dataset="haberman"), lambda: rebuild(Path("out"))):
        with pytest.raises(InputError, match=f"without file locks .{os.strerror(code)}.*--out"):
            use()


def test_a_run_says_why_it_reuses_nothing_of_format_1(root):
    Path("out").mkdir()
    with closing(sqlite3.connect("out/store.sqlite")) as db:
        db.executescript((root / "tests/stores/format_1.sql").read_text(encoding="utf-8"))
    Path("study.yaml").write_text("dataset: haberman\nclassifier: lda\n")
    said = CliRunner().invoke(app, ["run", "study.yaml", "--out", "out", "--dry-run"]).output
    assert "Running 10 again, because the stored trials are of imbrun 0.2" in said


def test_a_run_migrates_format_1_and_loses_nothing(root, study):
    Path("out").mkdir()
    with closing(sqlite3.connect("out/store.sqlite")) as db:
        db.executescript((root / "tests/stores/format_1.sql").read_text(encoding="utf-8"))
        before = db.execute("SELECT * FROM trials").fetchall()
        assert (
            "A new metric or a curve needs its trials run again" in rebuild(Path("out")).remarks[0]
        )
        assert db.execute("PRAGMA user_version").fetchone() == (1,)
        old_summary = Path("out/summary.csv").read_text()

        assert study(dataset="haberman", metrics="brier")["mean"].notna().all()
        assert db.execute("PRAGMA user_version").fetchone() == (FORMAT,)
        assert {(*row, None) for row in before} < set(db.execute("SELECT * FROM trials"))
        with db:
            db.execute("DELETE FROM runs WHERE number = (SELECT max(number) FROM runs)")
    rebuild(Path("out"))
    assert Path("out/summary.csv").read_text() == old_summary
