"""A process that runs jobs. If a trial hangs in it or kills it, that trial fails and no other.

A pool from joblib or the standard library cannot say which task took a worker down, or stop one
task alone. So each worker has a pipe of its own, and reports every trial as it ends.
"""

import ctypes
import gc
import math
import multiprocessing
import os
import signal
import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from multiprocessing.connection import Connection, wait
from time import monotonic
from typing import Any

from joblib import parallel_config
from threadpoolctl import threadpool_limits

from imbrun.engine.dispatch.warm_up import warm_up
from imbrun.engine.leaky import run_leaky_job
from imbrun.engine.trial import run_job
from imbrun.engine.work import Job, Work
from imbrun.store import Outcome, Trial
from imbrun.study.user_code.loaded import loaded_by

#: A forked worker starts at once, with the libraries, kernels and data of its parent. Only on
#: Linux is that safe. Elsewhere it starts as joblib's do, which needs no guard in a user's script.
FORK, FRESH = "fork", "loky"
_PR_SET_PDEATHSIG = 1
_TICK_SECONDS = 0.25
#: Caps joblib's count of cores. LightGBM takes that many threads, also inside a user's class.
_CORES = "LOKY_MAX_CPU_COUNT"
#: Python's default, which the parent may have raised.
_GARBAGE_THRESHOLD = 700


def trials_of(work: Work, job: Job) -> Iterator[Trial]:
    """Run a job in this process, and note with each trial the user's files that it loaded."""
    run = run_leaky_job if work.tasks[job[0].cell].leaky else run_job
    for trial in run(work, job):
        for name, snapshot in work.tasks[trial.cell].method.snapshots.items():
            if files := loaded_by(snapshot):
                trial.outcome.loaded[name] = list(files)
        yield trial


@contextmanager
def confined() -> Iterator[None]:
    """Where trials run: on one thread, and with nothing that they print among the tables."""
    before = os.environ.get(_CORES)
    os.environ[_CORES] = "1"
    try:
        with threadpool_limits(1), parallel_config("sequential"), redirect_stdout(sys.stderr):
            yield
    finally:
        del os.environ[_CORES]
        if before is not None:
            os.environ[_CORES] = before


class Worker:
    """The parent's end. The process starts with the first job, and again after each loss."""

    pipe: Connection
    _process: Any

    def __init__(self, work: Work, start_method: str) -> None:
        # Whoever holds the work keeps the worker alive, and not the other way round.
        self._work, self._timeout = weakref.ref(work), work.timeout
        self._context: Any = multiprocessing.get_context(start_method)
        self._stop: weakref.finalize[Any, Any] | None = None
        #: The trials that have not ended. The first is running.
        self.job: Job = []
        self._deadline = math.inf

    def give(self, job: Job) -> None:
        """Begin a job."""
        self.job = job
        if self._stop and self._process.is_alive():
            self._restart_clock()
            with suppress(OSError):  # `collect` will find out.
                self.pipe.send(job)
            return
        self.close()
        self.pipe, theirs = self._context.Pipe()
        arguments = theirs, self._work(), job, os.getpid()
        self._process = self._context.Process(target=_serve, args=arguments, daemon=True)
        self._stop = weakref.finalize(self, _kill, self._process, self.pipe)
        self._deadline = math.inf  # Starting takes none of a trial's time.
        self._process.start()
        theirs.close()

    def collect(self, has_news: bool) -> list[Trial]:
        """The trial that has just ended, if one has."""
        if has_news:
            with suppress(EOFError, OSError):
                trials: list[Trial] = self.pipe.recv()
                self.job = self.job[len(trials) :]
                self._restart_clock()
                return trials
            self._process.join(timeout=1)
        elif monotonic() > self._deadline and not self.pipe.poll():
            return [self._lose(f"it ran longer than the timeout of {self._timeout:g} s")]
        elif self._process.is_alive() or self.pipe.poll():
            return []
        return [self._lose(_cause_of_death(self._process.exitcode))]

    def close(self) -> None:
        """End the process."""
        if self._stop:
            self._stop()
        self._stop = None

    def _restart_clock(self) -> None:
        self._deadline = monotonic() + (self._timeout or math.inf)

    def _lose(self, reason: str) -> Trial:
        self.close()
        lost, *self.job = self.job
        if self.job:
            self.give(self.job)
        return Trial(*lost, "failed", Outcome(reason))


def share_out(jobs: Iterator[Job], workers: list[Worker]) -> Iterator[list[Trial]]:
    """Keep the workers busy. Yield trials as they end, and none now and then if none does."""
    while True:
        for worker in workers:
            if not worker.job and (job := next(jobs, None)):
                worker.give(job)
        if not (busy := [worker for worker in workers if worker.job]):
            return
        speaking = wait([worker.pipe for worker in busy], _TICK_SECONDS)
        yield [trial for worker in busy for trial in worker.collect(worker.pipe in speaking)]


def _kill(process: Any, pipe: Connection) -> None:
    pipe.close()
    if sys.platform != "win32":
        with suppress(OSError):  # With it go the programs that a trial has started.
            os.killpg(process.pid, signal.SIGKILL)
    if process.is_alive():
        process.terminate()
        process.join()


def _cause_of_death(status: int | None) -> str:
    if status is None or status >= 0:
        return f"its worker ended with exit status {status}"
    memory = ", perhaps for lack of memory" * (status == -9)
    return f"its worker was ended by signal {-status} ({signal.strsignal(-status)}){memory}"


def _serve(pipe: Connection, work: Work, job: Job, parent: int) -> None:
    """The worker's end: run jobs until the parent is gone."""
    _settle(parent)
    warm_up(work)
    gc.freeze()  # Collecting would write to the pages that a forked worker shares.
    gc.set_threshold(_GARBAGE_THRESHOLD)
    with confined(), suppress(EOFError, OSError):
        pipe.send([])
        while True:
            for trial in trials_of(work, job):
                pipe.send([trial])
            job = pipe.recv()


def _settle(parent: int) -> None:
    """Make this process one that only its parent ends, and that may start programs of its own."""
    signal.signal(signal.SIGINT, lambda *_: None)
    if sys.platform != "win32":
        os.setpgid(0, 0)
    if sys.platform == "linux":  # Die with the parent, even in the midst of a trial.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:  # It died before that took effect.
            os._exit(1)
    multiprocessing.current_process().daemon = False
    os.dup2(2, 1)
    # For the libraries that are yet to be loaded.
    unloaded = ["OMP", "OPENBLAS", "MKL", *["NUMBA"] * ("numba" not in sys.modules)]
    os.environ.update({f"{name}_NUM_THREADS": "1" for name in unloaded})
