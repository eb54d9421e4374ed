"""A results folder belongs to its config file, for as long as that file exists."""

from pathlib import Path

from pydantic import ValidationError

from imbrun.errors import InputError
from imbrun.paths import absolute_path, relative_path
from imbrun.report.writers.folder import content, read_manifest
from imbrun.store import Store
from imbrun.study.plan import Plan
from imbrun.study.record import Manifest
from imbrun.study.shipped import paper_configs
from imbrun.words import some


def record_config_path(record: Manifest, plan: Plan, folder: Path) -> None:
    """Record where the config is, as seen from the results folder."""
    if plan.folder is not None:
        record.config_folder = relative_path(folder, plan.folder)
    if plan.path is None or not plan.path.is_file():
        return
    for paper, shipped in paper_configs([]).items():
        if content(shipped) == content(plan.path):
            record.paper = paper
            if shipped.samefile(plan.path):  # It lies elsewhere in each installation.
                return
    config_folder = plan.path.parent.resolve()
    # Folders that share only the root will not be moved together, so that path stays absolute.
    top_folder = Path(*config_folder.parts[:2])
    if folder.resolve().is_relative_to(top_folder):
        config_folder = Path(relative_path(folder, config_folder))
    record.config_file = (config_folder / plan.path.name).as_posix()


def check_owner(folder: Path, store: Store, record: Manifest) -> None:
    """Refuse the folder if it holds the results of another config."""
    last = last_run(store)
    if not (last and (last.config_file or last.paper)):
        last = read_manifest(folder) or last
    if not last or (last.paper and last.paper == record.paper):
        return
    owner = _config_path(last, folder, record)
    if owner and owner.is_file():
        config = record.config_file and absolute_path(folder, record.config_file)
        # Two links to one file are two studies, since its paths start beside the link.
        if config and owner.samefile(config) and owner.parent.samefile(config.parent):
            return
        owner_name = str(owner)
    elif _is_another_early_study(last, record):
        owner_name = f"a study of {some(data.name for data in last.datasets)}"
    elif last.paper and not owner:
        owner_name = f"`imbrun tables {last.paper}`"
    else:
        return
    raise InputError(
        f"{folder} holds the results of {owner_name}, which this run would replace. Give this "
        "study a 'name' of its own, or choose another folder with --out."
    )


def _is_another_early_study(last: Manifest, record: Manifest) -> bool:
    """A record of imbrun 0.2 names no config, but one with other data sets is another study."""
    shared = {data.name for data in last.datasets} & {data.name for data in record.datasets}
    return "config_file" not in last.model_fields_set and not shared


def last_run(store: Store) -> Manifest | None:
    """The manifest of a store's last run, with its paths even where they are absolute."""
    try:
        return Manifest.model_validate_json(store.last_run() or "")
    except ValidationError:
        return None


def _config_path(last: Manifest, folder: Path, record: Manifest) -> Path | None:
    if last.config_file:
        return absolute_path(folder, last.config_file)
    # An early record has only the config's folder, and a name that is its file's by default.
    is_early = "config_file" not in last.model_fields_set
    if is_early and last.config_folder and record.config_folder not in (None, last.config_folder):
        return absolute_path(folder, f"{last.config_folder}/{last.name}.yaml")
    return None
