"""The SQLite file of a results folder: its tables, and the queries on them."""

import math
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from zlib import crc32

from imbrun.errors import InputError
from imbrun.store.locks import check_locks, unusable_store
from imbrun.store.serialisation import (
    decode_outcome,
    decode_predictions,
    encode_outcome,
    encode_predictions,
    is_intact,
)
from imbrun.store.trials import Identity, Status, Trial

FILE_NAME = "store.sqlite"
FORMAT = 2

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS cells (
    key TEXT PRIMARY KEY, dataset TEXT, settings TEXT, data TEXT, code TEXT, libraries TEXT
);
CREATE INDEX IF NOT EXISTS cells_by_settings ON cells (settings);
CREATE TABLE IF NOT EXISTS trials (
    cell TEXT, repeat INTEGER, fold INTEGER, status TEXT, outcome TEXT, predictions BLOB,
    PRIMARY KEY (cell, repeat, fold)
);
CREATE TABLE IF NOT EXISTS runs (number INTEGER PRIMARY KEY, record TEXT);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
#: Format 1 kept no predictions.
_FROM_FORMAT_1 = """
BEGIN IMMEDIATE;
ALTER TABLE trials ADD COLUMN predictions BLOB;
PRAGMA user_version = 2;
COMMIT;
"""
_ONE_TRIAL = "cell = ? AND repeat = ? AND fold = ?"


class Store:
    """The trials of one results folder, and a record of each run."""

    def __init__(self, connection: sqlite3.Connection, version: int) -> None:
        self._db = connection
        #: An older format is read as it is, until a run migrates it.
        self.format = version
        #: How many trials of each cell were left out of what has been read, since they are damaged.
        self.damaged: Counter[str] = Counter()

    def add(self, trials: Iterable[Trial]) -> None:
        """Keep these trials, all or none. Each replaces an earlier failure of itself."""
        rows = [
            (*trial[:4], encode_outcome(trial), encode_predictions(trial.predictions))
            for trial in trials
        ]
        with self._db:
            self._db.executemany("REPLACE INTO trials VALUES (?, ?, ?, ?, ?, ?)", rows)

    def update_outcomes(self, trials: Iterable[Trial]) -> None:
        """Keep the metrics that were added to these stored trials."""
        rows = [(encode_outcome(trial), *trial[:3]) for trial in trials]
        with self._db:
            self._db.executemany(f"UPDATE trials SET outcome = ? WHERE {_ONE_TRIAL}", rows)

    def statuses(self, cell: str) -> dict[tuple[int, int], Status]:
        """How each stored trial of a cell ended, by repeat and fold."""
        return {(repeat, fold): status for repeat, fold, status, _ in self._rows(cell)}

    def trials(self, cell: str, repeats: float = math.inf) -> list[Trial]:
        """The stored trials of a cell's first `repeats` repeats, in order."""
        return [
            Trial(cell, repeat, fold, status, decode_outcome(text))
            for repeat, fold, status, text in self._rows(cell)
            if repeat < repeats
        ]

    def predictions(self, trial: Trial) -> bytes | None:
        """A stored trial's packed predictions. Damaged ones are dropped, so that it runs again."""
        if self.format == 1:
            return None
        query = f"SELECT CAST(predictions AS BLOB) FROM trials WHERE {_ONE_TRIAL}"
        (stored,) = self._db.execute(query, trial[:3]).fetchone()
        packed = decode_predictions(stored)
        if stored is not None and packed is None:
            with self._db:
                query = f"UPDATE trials SET predictions = NULL WHERE {_ONE_TRIAL}"
                self._db.execute(query, trial[:3])
        return packed

    def without_predictions(self, cell: str) -> set[tuple[int, int]]:
        """The repeat and fold of each finished trial of a cell whose predictions are not here."""
        query = "SELECT repeat, fold FROM trials WHERE cell = ? AND status = 'done'"
        if self.format > 1:
            query += " AND predictions IS NULL"
        return set(self._db.execute(query, (cell,)))

    def _rows(self, cell: str) -> list[tuple[int, int, Status, bytes]]:
        rows = self._db.execute(
            "SELECT repeat, fold, status, CAST(ifnull(outcome, '') AS BLOB) FROM trials"
            " WHERE cell = ? ORDER BY repeat, fold",
            (cell,),
        ).fetchall()
        intact = [row for row in rows if is_intact(row[:3], row[3])]
        self.damaged[cell] = len(rows) - len(intact)
        return intact

    def archive(self, trials: list[Trial]) -> None:
        """Move trials out of their cells, to a key that also names the files that they loaded."""
        self.add(
            trial._replace(
                cell=f"{trial.cell}/{crc32(repr(trial.outcome.loaded).encode())}",
                predictions=self.predictions(trial),
            )
            for trial in trials
        )
        with self._db:
            self._db.executemany(
                f"DELETE FROM trials WHERE {_ONE_TRIAL}", [trial[:3] for trial in trials]
            )

    def archived(self, cell: str) -> list[Trial]:
        """The trials that `archive` has ever moved out of a cell."""
        archive_keys = self._db.execute(
            "SELECT DISTINCT cell FROM trials WHERE cell GLOB ?", (f"{cell}/*",)
        ).fetchall()
        return [
            trial._replace(cell=cell, predictions=self.predictions(trial))
            for (key,) in archive_keys
            for trial in self.trials(key)
        ]

    def failing_cells(self) -> set[str]:
        """The cells that have a failed trial."""
        rows = self._db.execute("SELECT DISTINCT cell FROM trials WHERE status = 'failed'")
        return {cell for (cell,) in rows}

    def previous_identity(self, dataset: str, identity: Identity) -> Identity | None:
        """The latest other cell with trials, these settings, and the same data or data name."""
        row = self._db.execute(
            "SELECT settings, data, code, libraries FROM cells"
            " WHERE settings = ? AND (data = ? OR dataset = ?) AND key != ?"
            " AND EXISTS (SELECT 1 FROM trials WHERE cell = key) ORDER BY rowid DESC",
            (identity.settings, identity.data, dataset, identity.key),
        ).fetchone()
        return Identity(*row) if row else None

    def begin_run(self, record: str, cells: Iterable[tuple[str, Identity]]) -> None:
        """Note what is about to run, with each cell's data set name and identity."""
        if self.format == 1:
            self._db.executescript(_FROM_FORMAT_1)
            self.format = 2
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
def open_store(folder: Path | None) -> Iterator[Store]:
    """The store in `folder`, made if there is none. Without a folder it is kept in memory."""
    path = folder / FILE_NAME if folder else ":memory:"
    if folder:
        check_locks(folder)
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
            yield Store(connection, version or FORMAT)
    except sqlite3.Error as error:
        raise unusable_store(path, error) from error


def existing_store(folder: Path) -> AbstractContextManager[Store]:
    """The store in `folder` or, if it has none, an empty one in memory."""
    return open_store(folder if (folder / FILE_NAME).is_file() else None)
