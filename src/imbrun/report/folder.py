"""The files of a results folder: where they may go, and replacing them safely."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from imbrun.errors import InputError
from imbrun.store import FILE_NAME
from imbrun.study.record import Manifest

MANIFEST, SUMMARY, TRIALS = "manifest.json", "summary.csv", "trials.csv"
TABLES, FIGURES, PAGE = "tables", "figures", "report.html"
_SIGNATURE = b'<meta name="generator" content="imbrun'


def claim(folder: Path) -> None:
    """Make the folder. Refuse one where our outputs would replace files that are not ours."""
    in_the_way = [
        name for name in (MANIFEST, SUMMARY, TRIALS, TABLES, FIGURES) if (folder / name).exists()
    ]
    if (folder / FILE_NAME).exists() or _old_manifest(folder):
        in_the_way = []
    # A folder of ours from before there was a page may have the user's own by now.
    if (folder / PAGE).exists() and _SIGNATURE not in content(folder / PAGE):
        in_the_way.append(PAGE)
    if in_the_way:
        raise InputError(
            f"{folder} has a {in_the_way[0]} that imbrun did not write. "
            "Move it, or choose another folder with --out."
        )
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)


def destination(folder: Path, new: Manifest) -> tuple[Path, str | None]:
    """Where the outputs go: beside those in `folder` if they would say less, with the reason."""
    old = _old_manifest(folder)
    if not old:
        return folder, None
    if new.quick and not old["quick"]:
        return folder / "quick", f"The tables in {folder} are from a full run and stay as they are."
    had = {data["name"] for data in old["datasets"] if not data.get("unavailable")}
    if lost := [data.name for data in new.datasets if data.unavailable and data.name in had]:
        why = f"The tables in {folder} have {', '.join(lost)}, which this run lacks, and stay."
        return folder / "partial", why
    return folder, None


def write_manifest(
    folder: Path, manifest: Manifest, files: Iterable[str], drawn: dict[str, str]
) -> None:
    """Write the manifest, and remove the tables and figures that only the one before it lists."""
    files = list(files)
    stale = set(_old_manifest(folder).get("files", [])) - set(files)
    with _writing(folder):
        for path in [*folder.glob(f"{TABLES}/*"), *folder.glob(f"{FIGURES}/*")]:
            if path.relative_to(folder).as_posix() in stale:
                path.unlink()
    values = manifest.model_dump(mode="json", include=set(Manifest.model_fields))
    with replacing(folder / MANIFEST) as file:
        json.dump(values | {"files": files, "drawn": drawn}, file, indent=2, ensure_ascii=False)
        file.write("\n")


def drawn_before(folder: Path) -> dict[str, str]:
    """The seal of each figure that the last run left here."""
    return _old_manifest(folder).get("drawn", {})


def content(path: Path) -> bytes:
    """The bytes of a file, and none if it cannot be read."""
    try:
        return path.read_bytes()
    except OSError:
        return b""


def write(path: Path, new: bytes) -> None:
    """Replace a file, unless it has these bytes already."""
    if content(path) != new:
        with replacing(path) as file:
            file.buffer.write(new)


def _old_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return manifest if "imbrun" in manifest["versions"] else {}
    except (OSError, ValueError, LookupError, TypeError):
        return {}


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A file that takes the place of `path` only when it is complete."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    with _writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("w", encoding="utf-8", newline="") as file:
                yield file
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}. Mend that, or choose another folder "
            "with --out."
        ) from error
