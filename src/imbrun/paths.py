"""Where the cache lies, and paths that stay valid when a project is moved or copied whole."""

import os
from pathlib import Path

from platformdirs import user_cache_dir


def cache_folder() -> Path:
    """`$IMBRUN_CACHE`, or else the platform's place for caches."""
    return Path(os.environ.get("IMBRUN_CACHE") or user_cache_dir("imbrun"))


def relative_path(start: Path, end: Path) -> str:
    """The path from the folder `start` to `end`: relative, if there is such a path."""
    try:
        return Path(os.path.relpath(end.resolve(), start.resolve())).as_posix()
    except ValueError:  # They are on two drives of Windows.
        return end.resolve().as_posix()


def absolute_path(start: Path, path: str) -> Path:
    """Where a `relative_path` from `start` leads."""
    return Path(os.path.normpath(start.resolve() / path))
