"""Running a schedule here, on workers or on a cluster, and storing its trials as they end.

What runs trials is imported only once there are some, since it takes a second to load.
"""

import sys
from contextlib import closing, redirect_stdout
from time import monotonic
from typing import NamedTuple

from imbrun.engine.dispatch.schedule import Schedule
from imbrun.metrics.packing import unpack
from imbrun.store import Store, Trial
from imbrun.study.record import Record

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
            from imbrun.engine.dispatch.local import on_this_machine

            on_this_machine(schedule, options.n_jobs, observer.waiting, on_trials)
    finally:
        store.add(unsaved)


def _score_stored(schedule: Schedule, store: Store, observer: Observer) -> None:
    """Give stored trials the metrics that they lack, from their predictions."""
    if not schedule.unscored:
        return
    observer.waiting(f"Adding metrics to {len(schedule.unscored):,} stored trials.")
    scored = []
    try:
        with redirect_stdout(sys.stderr):
            for trial, scoring in schedule.unscored:
                packed = store.predictions(trial)
                if packed:
                    scoring.complete(trial.outcome, unpack(packed))
                    scored.append(trial)
    finally:
        store.update_outcomes(scored)
