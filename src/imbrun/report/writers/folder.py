"""The files of a results folder: which of them are ours, and replacing those safely."""

import json
import math
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import blake2b
from itertools import count
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import TextIO

from pydantic import BaseModel, ValidationError

from imbrun.errors import InputError
from imbrun.store import Store
from imbrun.study.record import Manifest, Record

MANIFEST, SUMMARY, TRIALS = "manifest.json", "summary.csv", "trials.csv"
PREDICTIONS = "predictions.csv"
TABLES, FIGURES, PAGE = "tables", "figures", "report.html"
#: No manifest lists the page, so in a folder without a store only this tells it from a user's.
#: A copy or a checkout gives the outputs times that lie at most so far apart.
_WRITING_SECONDS = 10
_SIGNATURE = b'<meta name="generator" content="imbrun'


class Caption(BaseModel):
    """The words under a figure."""

    title: str
    notes: list[str]
    #: A digest of all that it and its picture were made from, if it is costly to make again.
    sources: str = ""


class WrittenManifest(Manifest):
    """A manifest with the tables and figures that were written beside it."""

    files: list[str] = []  # noqa: RUF012
    #: The digest of each figure.
    drawn: dict[str, str] = {}  # noqa: RUF012
    #: Those captions that have their `sources`.
    captions: dict[str, Caption] = {}  # noqa: RUF012


def read_manifest(folder: Path) -> WrittenManifest | None:
    """The manifest that imbrun left in a folder, if it did."""
    try:
        return WrittenManifest.model_validate_json(content(folder / MANIFEST))
    except ValidationError:
        return None


def manifest_text(record: Record, drawn: dict[str, str], captions: dict[str, Caption]) -> str:
    """The content of `manifest.json`. It is shared, so an absolute path stays in the store."""
    values = record.model_dump(mode="json", include=set(Manifest.model_fields))
    for key in ("config_folder", "config_file"):
        if PureWindowsPath(values[key] or "").anchor:  # It is absolute on Windows or elsewhere.
            values[key] = None
    values |= {"files": view_files(record, drawn), "drawn": drawn}
    if kept := {
        stem: caption.model_dump() for stem, caption in captions.items() if caption.sources
    }:
        values["captions"] = kept
    return json.dumps(values, indent=2, ensure_ascii=False) + "\n"


def table_files(stem: str) -> dict[str, str]:
    """The file of a table for each of its formats."""
    return {ending: f"{TABLES}/{stem}.{ending}" for ending in ("md", "csv", "tex")}


def figure_files(stem: str) -> dict[str, str]:
    """The file of a figure for each of its formats."""
    return {ending: f"{FIGURES}/{stem}.{ending}" for ending in ("png", "pdf", "tex")}


def view_files(record: Record, figure_stems: Iterable[str]) -> list[str]:
    """The files of a study's tables, and of these figures."""
    views = [table_files(table.file_stem) for table in record.tables]
    views += map(figure_files, figure_stems)
    return [name for files in views for name in files.values()]


class OutputFolder:
    """Where outputs go: the folder of a store, or the one inside it that `beside` names.

    A file is ours if the store has noted it. A clone has no store, so the manifest counts too.
    """

    def __init__(self, root: Path, store: Store, beside: str = "") -> None:
        self.path, self._store, self._beside = root / beside, store, beside
        self._versions = store.outputs()
        noted = [PurePosixPath(name) for name, _ in self._versions]
        self._noted = {
            str(name.relative_to(beside)) for name in noted if name.is_relative_to(beside)
        }
        self._ours = set(self._noted)
        #: Without notes, as in a clone or a folder of imbrun 0.2, only its time shows an edit.
        self._written_by = math.inf
        if manifest := read_manifest(self.path):
            self._ours |= {MANIFEST, SUMMARY, TRIALS, *manifest.files}
            if not self._noted:
                self._written_by = (self.path / MANIFEST).stat().st_mtime + _WRITING_SECONDS
            elif not self._is_as_written(MANIFEST):
                self._noted = set()  # The outputs came from elsewhere, as with `git pull`.

    def check(self, record: Record) -> None:
        """Refuse a study whose outputs would replace a file that is not ours."""
        views = view_files(record, [figure.file_stem for figure in record.figures])
        for name in (MANIFEST, SUMMARY, TRIALS, PAGE, *views):
            self.check_file(name)

    def check_file(self, name: str) -> None:
        """Refuse to replace this file, if it is not ours."""
        if os.path.lexists(self.path / name) and not self._is_ours(name):
            raise InputError(
                f"{self.path} has a {name} that imbrun did not write. "
                "Move it, or choose another folder with --out."
            )

    def note_sources(self, name: str, sources: bytes) -> None:
        """Note what a file that is only written on request has just been made from."""
        self._store.forget_outputs([self._stored_name(name)])
        self._store.add_outputs([self._version(name, sources)])

    def is_outdated(self, name: str, sources: bytes) -> bool:
        """Whether such a file is here, and was made from other sources than these."""
        is_here = name in self._ours and (self.path / name).exists()
        return is_here and self._version(name, sources) not in self._versions

    @contextmanager
    def streaming(self, name: str) -> Iterator[TextIO]:
        """Replace a file that is too large to hold."""
        self._store.add_outputs([self._version(name, b"")])
        with replacing(self.path / name) as file:
            yield file

    def write(self, files: dict[str, bytes]) -> list[str]:
        """Write these files and remove our other tables and figures. Say where edits are kept."""
        # Noted first, so that a run which is killed here still knows its own files.
        self._store.add_outputs(self._version(name, new) for name, new in files.items())
        remarks = []
        for name, new in files.items():
            if content(self.path / name) != new:
                if self._is_edited(name):
                    remarks.append(self._keep_edit(name))
                with replacing(self.path / name) as file:
                    file.buffer.write(new)
        stale = {n for n in self._ours - set(files) if n.startswith((f"{TABLES}/", f"{FIGURES}/"))}
        with writing(self.path):
            for path in [*self.path.glob(f"{TABLES}/*"), *self.path.glob(f"{FIGURES}/*")]:
                name = path.relative_to(self.path).as_posix()
                if name in stale and not self._is_edited(name):
                    path.unlink()
        self._store.forget_outputs(map(self._stored_name, stale))
        return remarks

    def _is_ours(self, name: str) -> bool:
        path = self.path / name
        if name == PAGE:
            return _SIGNATURE in content(path)
        if name in self._ours:
            return True
        # Some drives take `MCC.md` for the `mcc.md` that we wrote.
        namesakes = [self.path / own for own in self._ours if own.casefold() == name.casefold()]
        return any(own.exists() and own.samefile(path) for own in namesakes)

    def _is_edited(self, name: str) -> bool:
        path = self.path / name
        if not path.is_file():
            return False
        if name in self._noted:
            return not self._is_as_written(name)
        return path.stat().st_mtime > self._written_by

    def _is_as_written(self, name: str) -> bool:
        return self._version(name, content(self.path / name)) in self._versions

    def _keep_edit(self, name: str) -> str:
        path = self.path / name
        copies = (path.with_suffix(f".edited-{number}{path.suffix}") for number in count(1))
        copy = next(copy for copy in copies if not os.path.lexists(copy))
        with writing(copy):
            path.rename(copy)
        return f"{path} was edited since imbrun wrote it. That version is kept as {copy.name}."

    def _version(self, name: str, data: bytes) -> tuple[str, str]:
        return self._stored_name(name), blake2b(data, digest_size=12).hexdigest()

    def _stored_name(self, name: str) -> str:
        return str(PurePosixPath(self._beside, name))


def content(path: Path) -> bytes:
    """The bytes of a file, and none if it cannot be read."""
    try:
        return path.read_bytes()
    except OSError:
        return b""


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A file that takes the place of `path` only when it is complete."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("w", encoding="utf-8", newline="") as file:
                yield file
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write `path` into an error with a remedy."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}. Fix that, or choose another folder "
            "with --out."
        ) from error
