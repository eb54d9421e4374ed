import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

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
