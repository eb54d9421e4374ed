"""An entry of a config to a data set."""

from dataclasses import replace
from pathlib import Path

from imbrun.data.assemble import assemble
from imbrun.data.catalogue import catalogue, matching
from imbrun.data.classes import choose_positive, cut_classes
from imbrun.data.dataset import Dataset
from imbrun.data.downloads import UnavailableError
from imbrun.data.from_openml import openml_sheet
from imbrun.data.readers import read_sheet
from imbrun.data.readers.profiles import read_proteins
from imbrun.data.sources import GROUP, address, entry_sheet, own_copy
from imbrun.data.spec import DataSpec
from imbrun.errors import InputError

_AFTER_ASSEMBLY = {"positive", "class_sizes", "label", "note", "repeats"}
_BY_ROW = ("split by row, so rows of one subject are on both sides",)


def expand(spec: DataSpec) -> list[DataSpec]:
    """A spec for each data set that this one stands for, named unless OpenML will name it."""
    if spec.path:
        stem = Path(spec.path.removesuffix(".gz")).stem
        return [spec.model_copy(update={"name": spec.name or stem})]
    if spec.openml:
        return [spec]
    return [spec.model_copy(update={"name": entry.name}) for entry in matching(str(spec.name))]


def load(spec: DataSpec, folder: Path = Path()) -> Dataset:
    """The data set of an expanded spec. A relative path starts in `folder`.

    >>> load(DataSpec(name="glass", positive=["7"])).class_counts
    [185, 29]
    """
    positive = spec.positive
    if spec.path:
        dataset = replace(_from_file(spec, folder / Path(spec.path).expanduser()), source=spec.path)
    elif spec.openml:
        dataset = _from_openml(spec, spec.openml)
    else:
        dataset = _from_catalogue(spec)
        if not positive and not spec.class_sizes and not spec.target:
            positive = catalogue()[dataset.name].positive
    if spec.class_sizes:
        dataset = cut_classes(dataset, spec.class_sizes)
    caveats = (*dataset.caveats, *([spec.note] if spec.note else []))
    return replace(
        choose_positive(dataset, positive), name=spec.label or dataset.name, caveats=caveats
    )


def _from_openml(spec: DataSpec, openml_id: int) -> Dataset:
    source = f"https://www.openml.org/d/{openml_id}"
    try:
        name, sheet = openml_sheet(openml_id)
    except UnavailableError as error:
        raise UnavailableError(
            f"OpenML data set {openml_id} cannot be had: {error}. Check the id, or get the ARFF "
            f"file from {source} and give it as a 'path'."
        ) from error
    return replace(assemble(spec.name or name, sheet, spec), source=source)


def _from_file(spec: DataSpec, path: Path) -> Dataset:
    if path.is_dir():
        return _from_profiles(spec, path)
    return assemble(str(spec.name), read_sheet(path, spec.header), spec)


def _from_profiles(spec: DataSpec, folder: Path) -> Dataset:
    given = spec.model_dump(exclude_defaults=True, exclude={"name", "path", *_AFTER_ASSEMBLY})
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
    plain = DataSpec(name=entry.name, group=GROUP if entry.group else None, decimal=spec.decimal)
    dataset = assemble(entry.name, sheet, plain, find_ids=False)
    entry.check(dataset, sheet.origin)
    own = spec.model_copy(update={"group": spec.group or plain.group})
    if own.model_dump(exclude=_AFTER_ASSEMBLY) != plain.model_dump(exclude=_AFTER_ASSEMBLY):
        sheet = replace(sheet, ignored=frozenset({GROUP}))
        dataset = assemble(entry.name, sheet, own, find_ids=False)
    caveats = _BY_ROW if entry.group and dataset.groups is None else ()
    return replace(dataset, source=address(entry), citation=entry.citation, caveats=caveats)
