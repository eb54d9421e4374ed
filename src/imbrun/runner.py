"""A study from end to end: config, plan, trials, store, tables."""

import warnings
from os import PathLike
from pathlib import Path

import pandas as pd

from imbrun.engine.identity import identify
from imbrun.engine.schedule import Schedule
from imbrun.engine.workers import Observer, execute
from imbrun.errors import InputError
from imbrun.report.folder import claim
from imbrun.report.notes import counted
from imbrun.report.outputs import Report, write_outputs
from imbrun.store import open_store
from imbrun.study.config import file_name
from imbrun.study.describe import describe
from imbrun.study.document import Source
from imbrun.study.plan import Plan, make_plan


def run(
    config: Source,
    *,
    out: str | PathLike[str] | None = None,
    jobs: int | None = None,
    quick: bool = False,
) -> pd.DataFrame:
    """Run the trials of a study that are not yet stored, write its outputs, return its summary.

    Parameters
    ----------
    config : path or mapping
        A YAML file, or the same keys as a mapping.
    out : path, optional
        The results folder. The default is `results/NAME`, or `results/quick/NAME`.
    jobs : int, optional
        The number of worker processes. The default, or -1, is all cores.
    quick : bool
        Cut repeats and large data sets, to try a config.

    Raises
    ------
    InputError
        If the config or the data cannot be used. Failed trials, and notes on how the data were
        read, are warnings.
    """
    if jobs is not None and jobs != -1 and not (isinstance(jobs, int) and jobs >= 1):
        raise InputError(f"jobs must be a whole number of 1 or more, not {jobs!r}.")
    plan = make_plan(config, quick=quick)
    for name, dataset in plan.datasets.items():
        for note in getattr(dataset, "notes", ()):
            warnings.warn(f"{name}: {note}", stacklevel=2)
    folder = default_folder(plan) if out is None else Path(out)
    report = run_plan(plan, folder, None if jobs == -1 else jobs, Observer())
    for remark in (*counted("Failed", report.results, lambda cell: cell.failed), *report.remarks):
        warnings.warn(remark, stacklevel=2)
    return pd.DataFrame(report.summary)


def default_folder(plan: Plan) -> Path:
    """Where a study's results go unless the user says otherwise."""
    return Path("results", "quick" if plan.quick else "", file_name(plan.config.name))


def run_plan(plan: Plan, folder: Path, n_jobs: int | None, observer: Observer) -> Report:
    """Run what the store in `folder` lacks, and write the outputs."""
    identities = [identify(plan, cell) for cell in plan.cells]
    record = describe(plan, [identity.key if identity else None for identity in identities])
    claim(folder)
    with open_store(folder) as store:
        schedule = Schedule(plan, identities, store)
        cells = zip(plan.cells, identities, strict=True)
        store.begin_run(record.model_dump_json(), [(c.dataset, i) for c, i in cells if i])
        observer.begin(record, schedule)
        execute(schedule, store, n_jobs, observer)
        return write_outputs(folder, store, record)
