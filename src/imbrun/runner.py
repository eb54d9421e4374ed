"""A study from end to end: config, plan, trials, store, tables."""

import os
import warnings
from pathlib import Path

import pandas as pd

from imbrun.data.dataset import Dataset
from imbrun.engine.dispatch.execution import Observer, Options, TrialFailedError, execute
from imbrun.engine.dispatch.schedule import Schedule
from imbrun.engine.dispatch.slow import slow_notices
from imbrun.engine.identity import identify
from imbrun.errors import InputError
from imbrun.ownership import check_owner, record_config_path
from imbrun.remembered import remembering
from imbrun.report.notes.trials import failure_notes
from imbrun.report.outputs import Report, write_outputs
from imbrun.report.writers.destination import planned_destination
from imbrun.report.writers.folder import OutputFolder, writing
from imbrun.store import Identity, Store, existing_store, locked, open_store
from imbrun.study.describe import describe
from imbrun.study.document import Source
from imbrun.study.plan import Plan, make_plan
from imbrun.study.record import Record
from imbrun.study.user_code.generators import generators_restored
from imbrun.study.user_code.imports import imports_restored
from imbrun.study.views.specs import file_name


def run(
    config: Source,
    *,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    quick: bool = False,
    fail_fast: bool = False,
    cluster: str | None = None,
) -> pd.DataFrame:
    """Run the trials of a study that are not yet stored, write its outputs, return its summary.

    Parameters
    ----------
    config : path or mapping
        A YAML file, or the same keys as a mapping. If it names code, that code runs.
    out : path, optional
        The results folder. The default is `results/NAME`, or `results/quick/NAME`.
    jobs : int, optional
        The number of worker processes. The default, or -1, is all cores. With 0, trials run in
        this process, where a debugger can reach them but `timeout` cannot.
    quick : bool
        Cut repeats and large data sets, to try a config.
    fail_fast : bool
        Stop at the first failed trial, and raise a `RuntimeError` with its traceback.
    cluster : str, optional
        The address of a Dask scheduler, whose workers then run the trials.

    Raises
    ------
    InputError
        If the config or the data cannot be used. Failed trials, notes on how the data were
        read, and methods that will be slow are warnings.
    """
    if jobs is not None and not (isinstance(jobs, int) and jobs >= -1):
        raise InputError(f"jobs must be a whole number of 0 or more, not {jobs!r}.")
    with imports_restored(), generators_restored():
        plan = make_plan(config, quick=quick)
        for name, dataset in plan.datasets.items():
            warn_of_notes(name, dataset)
        folder = default_folder(plan) if out is None else Path(out)
        options = Options(None if jobs == -1 else jobs, cluster, fail_fast)
        report = run_plan(plan, folder, options, _WarnOfSlowSteps())
    for remark in (*failure_notes(report.results), *report.remarks):
        warnings.warn(remark, stacklevel=2)
    return pd.DataFrame(report.summary)


def warn_of_notes(name: str, dataset: Dataset | str) -> None:
    """Warn the caller of our caller of whatever was decided unasked in reading a data set."""
    for note in getattr(dataset, "notes", ()):
        if note.topic != "as asked":
            warnings.warn(f"{name}: {note}", stacklevel=3)


class _WarnOfSlowSteps(Observer):
    def begin(self, record: Record, schedule: Schedule) -> None:
        for notice in slow_notices(schedule):
            warnings.warn(notice, stacklevel=4)  # The line that called `run`.


def default_folder(plan: Plan) -> Path:
    """Where a study's results go unless the user says otherwise."""
    parent = Path("results", "quick") if plan.quick else Path("results")
    return parent / file_name(plan.config.name)


def run_plan(plan: Plan, folder: Path, options: Options, observer: Observer) -> Report:
    """Run what the store in `folder` lacks, and write the outputs."""
    if plan.config.timeout and options.n_jobs == 0 and not options.cluster:
        raise InputError("'timeout' needs a worker process to stop. Give 1 job or more.")
    identities, record = identified(plan)
    record_config_path(record, plan, folder)
    with existing_store(folder) as store:
        _check_folder(folder, store, record)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with locked(folder), open_store(folder) as store:
        check_owner(folder, store, record)  # Another run may have ended while this one waited.
        schedule = Schedule(plan, identities, store, record.metrics)
        cells = zip(plan.cells, identities, strict=True)
        store.begin_run(record.model_dump_json(), [(c.dataset, i) for c, i in cells if i])
        store.archive(schedule.outdated)
        store.add(schedule.restored)
        observer.begin(record, schedule)
        try:
            execute(schedule, store, options, observer)
        except TrialFailedError as error:
            key, repeat, fold = error.trial[:3]
            axes = next(cell.axes for cell in record.cells if cell.key == key)
            cell_name = ", ".join(f"{axis} {value}" for axis, value in axes.items())
            error.add_note(f"This was the first trial to fail: {cell_name}, {repeat=}, {fold=}.")
            raise
        report = write_outputs(folder, store, record)
        ran_user_code = any(task.method.snapshots for task in schedule.work.tasks.values())
        outdated = (
            Schedule(plan, identities, store, record.metrics).outdated if ran_user_code else []
        )
        if outdated:
            report.remarks.append(
                f"{len(outdated):,} trials loaded a module of yours that is not as it is here now: "
                "it was edited during the run, or a worker has another copy. The next run repeats "
                "them."
            )
        return report


def preview(plan: Plan, folder: Path, observer: Observer) -> None:
    """Tell the observer what `run_plan` would begin with. Nothing is run or written."""
    identities, record = identified(plan)
    record_config_path(record, plan, folder)
    with existing_store(folder) as store:
        _check_folder(folder, store, record)
        observer.begin(record, Schedule(plan, identities, store, record.metrics))


def _check_folder(folder: Path, store: Store, record: Record) -> None:
    """Refuse, before any trial runs, a folder where the outputs would replace someone else's."""
    check_owner(folder, store, record)
    OutputFolder(folder, store, planned_destination(folder, record).beside).check(record)


@remembering()
def identified(plan: Plan) -> tuple[list[Identity | None], Record]:
    """The identity of each cell, and the plan's record."""
    identities = [identify(plan, cell) for cell in plan.cells]
    return identities, describe(plan, [i.key if i else None for i in identities])
