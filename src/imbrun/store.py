"""Finished trials in SQLite. Nothing is ever deleted, and only the parent process writes."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import Any, Literal, NamedTuple

from imbrun.errors import InputError

FILE_NAME = "store.sqlite"
FORMAT = 1
_LOCK_NAME = ".lock"

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS cells (
    key TEXT PRIMARY KEY, dataset TEXT, settings TEXT, data TEXT, code TEXT, libraries TEXT
);
CREATE INDEX IF NOT EXISTS cells_by_settings ON cells (settings);
CREATE TABLE IF NOT EXISTS trials (
    cell TEXT, repeat INTEGER, fold INTEGER, status TEXT, outcome TEXT,
    PRIMARY KEY (cell, repeat, fold)
);
CREATE TABLE IF NOT EXISTS runs (number INTEGER PRIMARY KEY, record TEXT);
PRAGMA user_version = {FORMAT};
COMMIT;
"""

Status = Literal["done", "not applicable", "failed"]


class Identity(NamedTuple):
    """All that a cell's numbers depend on. A trial is reused only if every part is the same."""

    settings: str
    data: str
    code: str
    libraries: str

    @property
    def key(self) -> str:
        """The cell's name in the store."""
        return blake2b("\n".join(self).encode(), digest_size=12).hexdigest()


@dataclass
class Outcome:
    """What is kept of a trial. A new field needs a default, so that older stores still open."""

    #: Why the trial failed or was not applicable.
    reason: str | None = None
    confusion: list[list[int]] | None = None
    roc_auc: float | None = None
    pr_auc: float | None = None
    #: The labelled training rows of each class, before and after sampling.
    labelled: list[int] | None = None
    sampled: list[int] | None = None
    #: Encoding, scaling, imputing and sampling, in full even where trials share them.
    prepare_seconds: float | None = None
    fit_seconds: float | None = None
    predict_seconds: float | None = None
    fallbacks: list[str] = field(default_factory=list)
    #: The value that inner cross-validation chose for each tuned parameter.
    tuned: dict[str, Any] = field(default_factory=dict)
    traceback: str | None = None


class Trial(NamedTuple):
    """One method on one fold under one condition."""

    cell: str
    repeat: int
    fold: int
    status: Status
    outcome: Outcome


class Store:
    """The trials of one results folder, and a record of each run."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def add(self, trials: Iterable[Trial]) -> None:
        """Keep these trials, all or none. Each replaces an earlier failure of itself."""
        rows = [(*trial[:4], json.dumps(vars(trial.outcome))) for trial in trials]
        with self._db:
            self._db.executemany("REPLACE INTO trials VALUES (?, ?, ?, ?, ?)", rows)

    def statuses(self, cell: str) -> dict[tuple[int, int], Status]:
        """How each stored trial of a cell ended, by repeat and fold."""
        rows = self._db.execute("SELECT repeat, fold, status FROM trials WHERE cell = ?", (cell,))
        return {(repeat, fold): status for repeat, fold, status in rows}

    def trials(self, cell: str, repeats: int) -> list[Trial]:
        """The stored trials of a cell's first `repeats` repeats, in order."""
        rows = self._db.execute(
            "SELECT repeat, fold, status, outcome FROM trials"
            " WHERE cell = ? AND repeat < ? ORDER BY repeat, fold",
            (cell, repeats),
        ).fetchall()
        return [Trial(cell, r, f, status, Outcome(**json.loads(o))) for r, f, status, o in rows]

    def forerunner(self, dataset: str, identity: Identity) -> Identity | None:
        """The latest other cell with trials that has these settings, on this data or name."""
        row = self._db.execute(
            "SELECT settings, data, code, libraries FROM cells"
            " WHERE settings = ? AND (data = ? OR dataset = ?) AND key != ?"
            " AND EXISTS (SELECT 1 FROM trials WHERE cell = key) ORDER BY rowid DESC",
            (identity.settings, identity.data, dataset, identity.key),
        ).fetchone()
        return Identity(*row) if row else None

    def begin_run(self, record: str, cells: Iterable[tuple[str, Identity]]) -> None:
        """Note what is about to run, with each cell's data set name and identity."""
        with self._db:
            self._db.executemany(
                "INSERT OR IGNORE INTO cells VALUES (?, ?, ?, ?, ?, ?)",
                [(identity.key, dataset, *identity) for dataset, identity in cells],
            )
            if record != self.last_run():
                self._db.execute("INSERT INTO runs (record) VALUES (?)", (record,))

    def last_run(self) -> str | None:
        """The record of the latest run."""
        row = self._db.execute("SELECT record FROM runs ORDER BY number DESC LIMIT 1").fetchone()
        return row[0] if row else None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of `folder`. The system frees the lock however this process ends."""
    with ExitStack() as stack:
        try:
            lock = stack.enter_context(closing(sqlite3.connect(folder / _LOCK_NAME, timeout=1)))
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise _unusable(folder, error) from error
            raise InputError(
                f"Another run is using {folder}. Wait for it to end, or choose another folder "
                "with --out."
            ) from None
        yield


@contextmanager
def open_store(folder: Path | None) -> Iterator[Store]:
    """The store in `folder`, made if there is none. Without a folder it is kept in memory."""
    path = folder / FILE_NAME if folder else ":memory:"
    try:
        # SQLite's default journal, unlike its write-ahead log, also works on network drives.
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise InputError(
                    f"{path} has format {version}, and this imbrun reads up to {FORMAT}. "
                    "Upgrade imbrun, or choose another folder with --out."
                )
            if not version:
                connection.executescript(_SCHEMA)
            yield Store(connection)
    except sqlite3.Error as error:
        raise _unusable(path, error) from error


def _unusable(path: object, error: sqlite3.Error) -> InputError:
    return InputError(
        f"{path} cannot be used as a store: {error}. What was stored before is kept. "
        "Check the file and the free space, or choose another folder with --out."
    )
