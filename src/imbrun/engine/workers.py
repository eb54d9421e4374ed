"""Running a schedule on this process or on joblib's workers, one native thread each."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from time import perf_counter

from joblib import Parallel, cpu_count, delayed, parallel_config
from threadpoolctl import threadpool_limits

from imbrun.engine.identity import modules_behind
from imbrun.engine.leaky import run_leaky_job
from imbrun.engine.schedule import Schedule, divide
from imbrun.engine.trial import Job, run_job
from imbrun.engine.warm_up import Compiled, compile_once, warm_up
from imbrun.store import Store, Trial
from imbrun.study.record import Record

#: About what it takes to start workers, which import the numeric libraries anew.
_START_SECONDS = 2.0
#: A job on more values than this may be slow, so no core is kept waiting to time it.
_SMALL_JOB = 500_000
#: The most work that is held back to share a write to the store.
_UNSAVED_SECONDS = 0.2

#: Trials with the seconds that they took.
Batch = tuple[list[Trial], float]


class Observer:
    """Is told how a study is going, and says nothing. The command line has one that does."""

    def begin(self, record: Record, schedule: Schedule) -> None:
        """The data are read, and these trials are about to run."""

    def compiling(self) -> None:
        """Kernels are being compiled, which happens once for an installation."""

    def advance(self, n_trials: int) -> None:
        """So many more trials have ended."""


def execute(schedule: Schedule, store: Store, n_jobs: int | None, observer: Observer) -> None:
    """Run the missing trials and store them as they arrive. `None` means all cores, if worth it."""
    compiled = _compiled_steps(schedule)
    unsaved: list[Trial] = []
    unsaved_seconds = 0.0
    with threadpool_limits(1):
        compile_once(compiled, observer.compiling)
        try:
            with closing(_batches(schedule, n_jobs, compiled)) as batches:
                for trials, seconds in batches:
                    unsaved += trials
                    unsaved_seconds += seconds
                    if unsaved_seconds >= _UNSAVED_SECONDS:
                        store.add(unsaved)
                        unsaved, unsaved_seconds = [], 0.0
                    observer.advance(len(trials))
        finally:
            store.add(unsaved)


def _compiled_steps(schedule: Schedule) -> Compiled:
    steps = (step for task in schedule.tasks() for step in task.method.steps)
    entries = {(part.role, part.name): part.entry for step in steps for part in step.parts()}
    return [
        step
        for step, entry in entries.items()
        if "imbrun.methods.compiled" in modules_behind(entry.module)
    ]


def _batches(
    schedule: Schedule, n_jobs: int | None, compiled: Compiled
) -> Generator[Batch, None, None]:
    n_workers = n_jobs or cpu_count()
    jobs = schedule.jobs()
    if n_workers == 1:
        yield from _here(jobs)
        return
    if n_jobs is None:
        jobs = yield from _while_short(jobs, schedule.n_trials, n_workers)
    if first := divide(list(islice(jobs, n_workers)), n_workers):
        with parallel_config("loky", inner_max_num_threads=1):
            parallel = Parallel(min(n_workers, len(first)), return_as="generator_unordered")
            yield from parallel(delayed(_work)(job, compiled) for job in chain(first, jobs))


def _trials(job: Job) -> Iterator[Trial]:
    return run_leaky_job(job) if job.leaky_folds else run_job(job)


def _here(jobs: Iterable[Job]) -> Iterator[Batch]:
    for job in jobs:
        start = perf_counter()
        for trial in _trials(job):
            yield [trial], perf_counter() - start
            start = perf_counter()


def _while_short(
    jobs: Iterator[Job], n_trials: int, n_workers: int
) -> Generator[Batch, None, Iterator[Job]]:
    """Run small jobs here as long as workers would not repay their start; return the others."""
    start, n_done = perf_counter(), 0
    for job in jobs:
        pace = (perf_counter() - start) / n_done if n_done else 0.0
        saving = pace * (n_trials - n_done) * (1 - 1 / n_workers)
        if saving > _START_SECONDS or job.dataset.X.size * job.n_trials > _SMALL_JOB:
            return chain([job], jobs)
        yield from _here([job])
        n_done += job.n_trials
    return jobs


def _work(job: Job, compiled: Compiled) -> Batch:
    warm_up(compiled)
    start = perf_counter()
    return list(_trials(job)), perf_counter() - start
