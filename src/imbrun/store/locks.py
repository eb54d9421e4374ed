"""Keeping two runs out of one results folder."""

import errno
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from imbrun.errors import InputError

_LOCK_NAME = ".lock"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of `folder`. The system frees the lock however this process ends."""
    check_locks(folder)
    with ExitStack() as stack:
        try:
            lock = stack.enter_context(closing(sqlite3.connect(folder / _LOCK_NAME, timeout=1)))
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise unusable_store(folder, error) from error
            raise InputError(
                f"Another run is using {folder}. Wait for it to end, or choose another folder "
                "with --out."
            ) from None
        yield


def check_locks(folder: Path) -> None:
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


def unusable_store(path: object, error: sqlite3.Error) -> InputError:
    """The error for a file or folder in which SQLite fails."""
    return InputError(
        f"{path} cannot be used as a store: {error}. What was stored before is kept. "
        "Check the file and the free space, or choose another folder with --out."
    )
