"""Paths that stay valid when a project is moved or copied whole."""

import os
from pathlib import Path


def relative_path(start: Path, end: Path) -> str:
    """The path from the folder `start` to `end`: relative, if there is such a path."""
    try:
        return Path(os.path.relpath(end.resolve(), start.resolve())).as_posix()
    except ValueError:  # They are on two drives of Windows.
        return end.resolve().as_posix()


def absolute_path(start: Path, path: str) -> Path:
    """Where a `relative_path` from `start` leads."""
    return Path(os.path.normpath(start.resolve() / path))
