"""An entry of a config to a data set."""

import os
import re
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from imbrun.data.assemble import assemble
from imbrun.data.catalogue import catalogue, matching
from imbrun.data.classes import chosen_classes
from imbrun.data.copies import with_copies
from imbrun.data.dataset import Dataset
from imbrun.data.downloads import ServerError, UnavailableError
from imbrun.data.from_openml import openml_sheet
from imbrun.data.held_out import with_test_file
from imbrun.data.readers import read_sheet
from imbrun.data.readers.keel import find_pairs, hints, read_folds
from imbrun.data.readers.profiles import LABELS, read_proteins
from imbrun.data.sources import FOLD, GROUP, address, entry_sheet, own_copy
from imbrun.data.spec import NONE, DataSpec
from imbrun.errors import InputError, unreadable

_AFTER_ASSEMBLY = {"positive", "class_sizes", "label", "note", "repeats", "test"}
_BY_ROW = ("split by row, so rows of one subject are on both sides",)


def expand(spec: DataSpec) -> list[DataSpec]:
    """A spec for each data set that this one stands for, named unless OpenML will name it."""
    if spec.path:
        return [spec.model_copy(update={"name": spec.name or name_of(spec.path)})]
    if spec.openml:
        return [spec]
    return [spec.model_copy(update={"name": entry.name}) for entry in matching(str(spec.name))]


def load(spec: DataSpec, folder: Path = Path()) -> Dataset:
    """The data set of an expanded spec. A relative path starts in `folder`.

    >>> load(DataSpec(name="glass", positive=["7"])).class_counts
    [185, 29]
    """
    if spec.path:
        dataset = replace(_from_file(spec, folder / at_home(spec.path)), source=spec.path)
    elif spec.openml:
        dataset = _from_openml(spec, spec.openml)
    else:
        dataset = _from_catalogue(spec)
        if not (spec.positive or spec.class_sizes or spec.target):
            spec = spec.model_copy(update={"positive": catalogue()[dataset.name].positive})
    pa.default_memory_pool().release_unused()  # Else Arrow keeps the room that the text took.
    dataset = with_copies(chosen_classes(dataset, spec), by_row=spec.group == NONE)
    if spec.test:
        dataset = with_test_file(dataset, folder / at_home(spec.test), spec)
    caveats = (*dataset.caveats, *([spec.note] if spec.note else []))
    return replace(dataset, name=spec.label or dataset.name, caveats=caveats)


def at_home(path: str) -> Path:
    """The path with its `~` written out. `Path.expanduser` raises on a name such as ~$a.xlsx."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def name_of(path: str) -> str:
    """The stem of a file, or what comes before the wildcards of a pattern."""
    file = Path(re.sub(r"(?i)\.(gz|zip)$", "", path))
    if not re.search(r"[*?]", file.name):
        return file.stem or "data"
    return re.split(r"[*?[]", file.stem)[0].rstrip("-_.") or file.parent.name or "data"


def _from_openml(spec: DataSpec, openml_id: int) -> Dataset:
    source = f"https://www.openml.org/d/{openml_id}"
    try:
        name, sheet = openml_sheet(openml_id)
    except UnavailableError as error:
        remedy = "Try again later" if isinstance(error, ServerError) else "Check the id"
        raise UnavailableError(
            f"OpenML data set {openml_id} cannot be had: {error}. {remedy}, or get the ARFF file "
            f"from {source} and give it as a 'path'."
        ) from error
    return replace(assemble(spec.name or name, sheet, spec), source=source)


def _from_file(spec: DataSpec, path: Path) -> Dataset:
    try:
        if (path / LABELS).is_file():
            return _from_profiles(spec, path)
        pairs = find_pairs(path)
    except OSError as error:
        raise unreadable(path, error) from error
    sheet = read_folds(pairs, fixed=spec.fold is None) if pairs else read_sheet(path, spec.header)
    if not spec.test:
        sheet.notes.extend(hints(path))
    return assemble(str(spec.name), sheet, spec)


def _from_profiles(spec: DataSpec, folder: Path) -> Dataset:
    given = spec.model_dump(exclude_defaults=True, exclude={"name", "path", *_AFTER_ASSEMBLY})
    if spec.test:
        raise InputError(f"{folder} holds protein profiles, which take no 'test' file.")
    if given not in ({}, {"group": "none"}):
        raise InputError(
            f"{folder} holds protein profiles, which have no column for {next(iter(given))!r}."
        )
    dataset = read_proteins(str(spec.name), folder)
    return replace(dataset, groups=None, caveats=_BY_ROW) if spec.group else dataset


def _from_catalogue(spec: DataSpec) -> Dataset:
    entry = catalogue()[str(spec.name)]
    if entry.profiles and (folder := own_copy(entry, "")):
        entry.check(dataset := _from_profiles(spec, folder), str(folder))
        return replace(dataset, source="the user's own profiles", citation=entry.citation)
    sheet = entry_sheet(entry)
    plain = DataSpec(
        name=entry.name,
        group=GROUP if entry.group else None,
        fold=FOLD if entry.folds and FOLD in sheet.columns else None,
        decimal=spec.decimal,
    )
    dataset = assemble(entry.name, sheet, plain, own_file=False)
    entry.check(dataset, sheet.origin)
    own = spec.model_copy(
        update={"group": spec.group or plain.group, "fold": spec.fold or plain.fold}
    )
    if own.model_dump(exclude=_AFTER_ASSEMBLY) != plain.model_dump(exclude=_AFTER_ASSEMBLY):
        unused = [name for name in (plain.group, plain.fold) if name not in (own.group, own.fold)]
        own = own.model_copy(update={"drop": [*own.drop, *filter(None, unused)]})
        dataset = assemble(entry.name, sheet, own, own_file=False)
    caveats = _BY_ROW if entry.group and dataset.groups is None else ()
    notes = tuple(note for note in dataset.notes if note.topic != "as asked" or spec.drop)
    source = address(entry)
    return replace(dataset, source=source, citation=entry.citation, notes=notes, caveats=caveats)
