"""Finished trials in SQLite. No result is ever deleted, and only the parent process writes."""

import errno
import json
import math
import sqlite3
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Literal, NamedTuple
from zlib import crc32

from pydantic import TypeAdapter

from imbrun.errors import InputError

FILE_NAME = "store.sqlite"
FORMAT = 1
_LOCK_NAME = ".lock"
#: The first entry of a stored outcome: a checksum of the others, and of the trial's place.
_CHECKSUM = b'{"crc": "%08x", '
_CHECKSUM_LENGTH = len(_CHECKSUM % 0)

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
    #: The metrics that need the test rows' scores, by name.
    scores: dict[str, float] = field(default_factory=dict)
    #: Where a store of imbrun 0.2 has two of those.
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
    #: For each class of the user's, the files that it loaded and that its cell's identity lacks.
    loaded: dict[str, list[tuple[str, str, str]]] = field(default_factory=dict)

    def value(self, name: str) -> float | None:
        """A stored score or time."""
        return self.scores.get(name, getattr(self, name, None))


class Trial(NamedTuple):
    """One method on one fold under one condition."""

    cell: str
    repeat: int
    fold: int
    status: Status
    outcome: Outcome


_TRIAL = TypeAdapter(tuple[int, int, Status])
_OUTCOME = TypeAdapter(Outcome)


def _checksum(place: Sequence[object], entries: bytes) -> bytes:
    return _CHECKSUM % crc32(entries, crc32(repr(place).encode()))


def _encoded(trial: Trial) -> str:
    entries = json.dumps(vars(trial.outcome)).encode().removeprefix(b"{")
    return (_checksum(trial[1:4], entries) + entries).decode()


def _is_whole(place: Sequence[object], text: bytes) -> bool:
    """Whether a trial's repeat, fold, status and outcome are as they were stored."""
    if b'"crc"' in text[:_CHECKSUM_LENGTH]:
        return text.startswith(_checksum(place, text[_CHECKSUM_LENGTH:]))
    # Early stores have no checksums.
    try:
        status, outcome = _TRIAL.validate_python(place)[2], _OUTCOME.validate_json(text)
        Outcome(**json.loads(text))  # pydantic passes over a misspelt key.
    except (ValueError, TypeError):
        return False
    counts = outcome.confusion or [[]]
    is_square = all(len(row) == len(counts) for row in [*counts, outcome.labelled or []])
    return status != "done" or is_square


class Store:
    """The trials of one results folder, and a record of each run."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        #: How many trials of each cell were left out of what has been read, since they are damaged.
        self.damaged: Counter[str] = Counter()

    def add(self, trials: Iterable[Trial]) -> None:
        """Keep these trials, all or none. Each replaces an earlier failure of itself."""
        rows = [(*trial[:4], _encoded(trial)) for trial in trials]
        with self._db:
            self._db.executemany("REPLACE INTO trials VALUES (?, ?, ?, ?, ?)", rows)

    def statuses(self, cell: str) -> dict[tuple[int, int], Status]:
        """How each stored trial of a cell ended, by repeat and fold."""
        return {(repeat, fold): status for repeat, fold, status, _ in self._rows(cell)}

    def trials(self, cell: str, repeats: float = math.inf) -> list[Trial]:
        """The stored trials of a cell's first `repeats` repeats, in order."""
        return [
            Trial(cell, repeat, fold, status, _OUTCOME.validate_json(text))
            for repeat, fold, status, text in self._rows(cell)
            if repeat < repeats
        ]

    def _rows(self, cell: str) -> list[tuple[int, int, Status, bytes]]:
        rows = self._db.execute(
            "SELECT repeat, fold, status, CAST(ifnull(outcome, '') AS BLOB) FROM trials"
            " WHERE cell = ? ORDER BY repeat, fold",
            (cell,),
        ).fetchall()
        whole = [row for row in rows if _is_whole(row[:3], row[3])]
        self.damaged[cell] = len(rows) - len(whole)
        return whole

    def shelve(self, trials: list[Trial]) -> None:
        """Take trials out of their cells, and keep them by the files that they loaded."""
        self.add(
            trial._replace(cell=f"{trial.cell}/{crc32(repr(trial.outcome.loaded).encode())}")
            for trial in trials
        )
        with self._db:
            self._db.executemany(
                "DELETE FROM trials WHERE cell = ? AND repeat = ? AND fold = ?",
                [trial[:3] for trial in trials],
            )

    def shelved(self, cell: str) -> list[Trial]:
        """The trials that were ever taken out of a cell."""
        shelves = self._db.execute(
            "SELECT DISTINCT cell FROM trials WHERE cell GLOB ?", (f"{cell}/*",)
        ).fetchall()
        return [trial._replace(cell=cell) for (shelf,) in shelves for trial in self.trials(shelf)]

    def failing_cells(self) -> set[str]:
        """The cells that have a failed trial."""
        rows = self._db.execute("SELECT DISTINCT cell FROM trials WHERE status = 'failed'")
        return {cell for (cell,) in rows}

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

    def outputs(self) -> set[tuple[str, str]]:
        """The name and digest of each version of each file that was written from this store."""
        if not self._db.execute("SELECT 1 FROM sqlite_master WHERE name = 'outputs'").fetchone():
            return set()
        return set(self._db.execute("SELECT name, digest FROM outputs"))

    def add_outputs(self, versions: Iterable[tuple[str, str]]) -> None:
        """Note the names and digests of files that are about to be written."""
        with self._db:
            self._db.execute(
                "CREATE TABLE IF NOT EXISTS outputs (name, digest, UNIQUE (name, digest))"
            )
            self._db.executemany("INSERT OR IGNORE INTO outputs VALUES (?, ?)", versions)

    def forget_outputs(self, names: Iterable[str]) -> None:
        """Give up the names of files that are no longer written."""
        with self._db:
            self._db.executemany("DELETE FROM outputs WHERE name = ?", [(name,) for name in names])


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of `folder`. The system frees the lock however this process ends."""
    _check_locks(folder)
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
    if folder:
        _check_locks(folder)
    try:
        # SQLite's default journal, unlike its write-ahead log, also works on network drives.
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            connection.text_factory = lambda text: text.decode(errors="replace")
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


def existing_store(folder: Path) -> AbstractContextManager[Store]:
    """The store in `folder` or, if it has none, an empty one in memory."""
    return open_store(folder if (folder / FILE_NAME).is_file() else None)


def _check_locks(folder: Path) -> None:
    """Refuse a drive without file locks, which SQLite reports as a busy store or a failing disk."""
    if sys.platform == "win32":
        return
    import fcntl

    try:
        with TemporaryFile(dir=folder) as file:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        if error.errno in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP):
            raise InputError(
                f"{folder} is on a drive without file locks ({error.strerror}), and the store "
                "needs them. Choose a folder on another drive with --out, or have this one "
                "mounted with locks: the option flock on Lustre, local_lock=all on NFS."
            ) from error


def _unusable(path: object, error: sqlite3.Error) -> InputError:
    return InputError(
        f"{path} cannot be used as a store: {error}. What was stored before is kept. "
        "Check the file and the free space, or choose another folder with --out."
    )
