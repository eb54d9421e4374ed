"""A results folder belongs to its config file, for as long as that file exists."""

from pathlib import Path

from pydantic import ValidationError

from imbrun.errors import InputError
from imbrun.papers import paper_configs
from imbrun.report.writers.folder import content, read_manifest
from imbrun.store import Store
from imbrun.study.paths import reached, way
from imbrun.study.plan import Plan
from imbrun.study.record import Manifest


def note_config(record: Manifest, plan: Plan, folder: Path) -> None:
    """Enter in the record where the config lies, as seen from the results folder."""
    if plan.folder is not None:
        record.config_folder = way(folder, plan.folder)
    if plan.path is None or not plan.path.is_file():
        return
    for paper, shipped in paper_configs([]).items():
        if content(shipped) == content(plan.path):
            record.paper = paper
            if shipped.samefile(plan.path):  # It lies elsewhere in each installation.
                return
    home = plan.path.parent.resolve()
    # Folders that share only the root are no project that moves as one.
    together = home.parts[:2] == folder.resolve().parts[: len(home.parts[:2])]
    record.config_file = Path(way(folder, home) if together else home, plan.path.name).as_posix()


def check_owner(folder: Path, store: Store, record: Manifest) -> None:
    """Refuse the folder if it holds the results of another config."""
    last = last_run(store)
    if not (last and (last.config_file or last.paper)):
        last = read_manifest(folder) or last
    if not last or (last.paper and last.paper == record.paper):
        return
    owner = _config_of(last, folder, record)
    if owner and owner.is_file():
        config = record.config_file and reached(folder, record.config_file)
        # Two links to one file are two studies, since its paths start beside the link.
        if config and owner.samefile(config) and owner.parent.samefile(config.parent):
            return
        whose = str(owner)
    elif last.paper and not owner:
        whose = f"`imbrun tables {last.paper}`"
    else:
        return
    raise InputError(
        f"{folder} holds the results of {whose}, which this run would replace. Give this study a "
        "'name' of its own, or choose another folder with --out."
    )


def last_run(store: Store) -> Manifest | None:
    """The manifest of a store's last run, with its paths even where they are absolute."""
    try:
        return Manifest.model_validate_json(store.last_run() or "")
    except ValidationError:
        return None


def _config_of(last: Manifest, folder: Path, record: Manifest) -> Path | None:
    if last.config_file:
        return reached(folder, last.config_file)
    # An early record has only the config's folder, and a name that is its file's by default.
    is_early = "config_file" not in last.model_fields_set
    if is_early and last.config_folder and record.config_folder not in (None, last.config_folder):
        return reached(folder, f"{last.config_folder}/{last.name}.yaml")
    return None
