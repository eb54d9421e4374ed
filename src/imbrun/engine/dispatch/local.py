"""Running jobs on this machine: in this process, or on workers."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from itertools import chain
from time import monotonic

from joblib import cpu_count

from imbrun.engine.dispatch.backend import OnTrials, run_on_workers
from imbrun.engine.dispatch.schedule import Schedule
from imbrun.engine.dispatch.warm_up import compile_once
from imbrun.engine.dispatch.worker import FORK, FRESH, Worker, confined, run_here
from imbrun.engine.work import Job
from imbrun.study.user_code.snapshot import OUR_LIBRARIES

START_METHOD = FORK if sys.platform == "linux" else FRESH
#: About what it takes to start fresh workers, which import the numeric libraries anew.
_START_SECONDS = 2.0
#: A job on more values than this may be slow, so no core is kept waiting to time it.
_SMALL_JOB = 500_000


def on_this_machine(
    schedule: Schedule, n_jobs: int | None, waiting: Callable[[str], None], on_trials: OnTrials
) -> None:
    """Run the schedule's jobs on so many workers, or with 0 in this process."""
    work = schedule.work
    n_workers = cpu_count() if n_jobs is None else n_jobs
    jobs = schedule.jobs(n_workers or 1)
    with confined(), ExitStack() as stack:
        compile_once(work, waiting)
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
