"""Running a schedule here, on workers or on a cluster, and storing its trials as they end."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import chain
from time import monotonic
from typing import NamedTuple

from joblib import cpu_count

from imbrun.engine.dispatch.backend import OnTrials, run_on_workers
from imbrun.engine.dispatch.schedule import Schedule
from imbrun.engine.dispatch.warm_up import compile_once
from imbrun.engine.dispatch.worker import FORK, FRESH, Worker, confined, run_here
from imbrun.engine.work import Job
from imbrun.metrics.packing import unpack
from imbrun.store import Store, Trial
from imbrun.study.record import Record
from imbrun.study.user_code.snapshot import OUR_LIBRARIES

START_METHOD = FORK if sys.platform == "linux" else FRESH
#: About what it takes to start fresh workers, which import the numeric libraries anew.
_START_SECONDS = 2.0
#: A job on more values than this may be slow, so no core is kept waiting to time it.
_SMALL_JOB = 500_000
#: The longest that a trial waits to share a write to the store.
_UNSAVED_SECONDS = 0.25


class Options(NamedTuple):
    """How trials are run. None of it changes a number."""

    #: Worker processes; None means one a core, and 0 that trials run in this process.
    n_jobs: int | None = None
    #: The address of a Dask scheduler.
    cluster: str | None = None
    fail_fast: bool = False


class TrialFailedError(RuntimeError):
    """The first failed trial of a run with `fail_fast`."""

    def __init__(self, trial: Trial) -> None:
        super().__init__(trial.outcome.traceback or trial.outcome.reason)
        self.trial = trial


class Observer:
    """Is told of a study's progress. This one ignores it; the command line's shows it."""

    def begin(self, record: Record, schedule: Schedule) -> None:
        """The data are read, and these trials are about to run."""

    def waiting(self, why: str) -> None:
        """No trial can start yet, for this reason."""

    def advance(self, n_trials: int) -> None:
        """This many more trials have ended, perhaps none."""


def execute(schedule: Schedule, store: Store, options: Options, observer: Observer) -> None:
    """Run the missing trials. Whatever stops this, those that have ended are stored."""
    _score_stored(schedule, store, observer)
    if not schedule.n_trials:
        return
    unsaved: list[Trial] = []
    saved_at = monotonic()

    def on_trials(trials: list[Trial]) -> None:
        nonlocal saved_at
        unsaved.extend(trials)
        # A cluster is silent between jobs, however long they are.
        if options.cluster or monotonic() > saved_at + _UNSAVED_SECONDS:
            store.add(unsaved)
            unsaved.clear()
            saved_at = monotonic()
        observer.advance(len(trials))
        for trial in trials:
            if options.fail_fast and trial.status == "failed":
                raise TrialFailedError(trial)

    try:
        if options.cluster:
            from imbrun.engine.dispatch.cluster import on_cluster

            with closing(on_cluster(schedule, options.cluster, observer.waiting)) as ended_jobs:
                for trials in ended_jobs:
                    on_trials(trials)
        else:
            _on_this_machine(schedule, options.n_jobs, observer, on_trials)
    finally:
        store.add(unsaved)


def _score_stored(schedule: Schedule, store: Store, observer: Observer) -> None:
    """Give stored trials the metrics that they lack, from their predictions."""
    if not schedule.unscored:
        return
    observer.waiting(f"Adding metrics to {len(schedule.unscored):,} stored trials.")
    scored = []
    try:
        with confined():
            for trial, scoring in schedule.unscored:
                packed = store.predictions(trial)
                if packed:
                    scoring.complete(trial.outcome, unpack(packed))
                    scored.append(trial)
    finally:
        store.update_outcomes(scored)


def _on_this_machine(
    schedule: Schedule, n_jobs: int | None, observer: Observer, on_trials: OnTrials
) -> None:
    work = schedule.work
    n_workers = cpu_count() if n_jobs is None else n_jobs
    jobs = schedule.jobs(n_workers or 1)
    with confined(), ExitStack() as stack:
        compile_once(work, observer.waiting)
        if not n_workers:
            for job in jobs:
                for trial in run_here(work, job):
                    on_trials([trial])
            return
        plugins = work.plugins()
        # Threads or a graphics card that another library has taken up do not survive a fork.
        can_fork = all(plugin.libraries() <= OUR_LIBRARIES for plugin in plugins)
        start = START_METHOD if can_fork else FRESH
        if start == FRESH and n_jobs is None and not (work.timeout or plugins):
            jobs = _run_here_while_short(schedule, jobs, n_workers, on_trials)
        workers = [stack.enter_context(closing(Worker(work, start))) for _ in range(n_workers)]
        run_on_workers(jobs, workers, on_trials)


def _run_here_while_short(
    schedule: Schedule, jobs: Iterator[Job], n_workers: int, on_trials: OnTrials
) -> Iterator[Job]:
    """Run small jobs here as long as workers would not repay their start; return the others."""
    start, n_done = monotonic(), 0
    for job in jobs:
        seconds_a_trial = (monotonic() - start) / n_done if n_done else 0.0
        seconds_saved = seconds_a_trial * (schedule.n_trials - n_done) * (1 - 1 / n_workers)
        n_values = schedule.work.tasks[job[0].cell].dataset.X.size * len(job)
        if seconds_saved > _START_SECONDS or n_values > _SMALL_JOB:
            return chain([job], jobs)
        for trial in run_here(schedule.work, job):
            on_trials([trial])
        n_done += len(job)
    return jobs
