"""A process that runs jobs. If a trial hangs in it or kills it, that trial fails and no other.

Each worker has a pipe of its own and reports every trial as it ends, so the parent always knows
which trial is running.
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
from multiprocessing.connection import Connection
from time import monotonic
from typing import Any

from joblib import parallel_config
from joblib.externals.loky import backend as loky
from threadpoolctl import threadpool_limits

from imbrun.engine.dispatch.warm_up import warm_up
from imbrun.engine.leaky import run_leaky_job
from imbrun.engine.trial import run_job
from imbrun.engine.work import Job, Work
from imbrun.store import Outcome, Trial
from imbrun.study.user_code.loaded import loaded_by

#: A forked worker starts at once, with the libraries, kernels and data of its parent. Only on
#: Linux is that safe.
FORK = "fork"
#: A new interpreter, started as joblib starts its own. Unlike Python's "spawn", it does not run
#: the user's script again, so that needs no `__main__` guard.
FRESH = "loky"
_PR_SET_PDEATHSIG = 1
#: Caps joblib's count of cores. LightGBM takes that many threads, also inside a user's class.
_CPU_COUNT_VARIABLE = "LOKY_MAX_CPU_COUNT"
#: Python's default, which the parent may have raised.
_GARBAGE_THRESHOLD = 700


def run_here(work: Work, job: Job) -> Iterator[Trial]:
    """Run a job in this process, and note with each trial the user's files that it loaded."""
    run = run_leaky_job if work.tasks[job[0].cell].leaky else run_job
    for trial in run(work, job):
        for name, snapshot in work.tasks[trial.cell].method.snapshots.items():
            files = loaded_by(snapshot)
            if files:
                trial.outcome.loaded[name] = list(files)
        yield trial


@contextmanager
def confined() -> Iterator[None]:
    """Limit trials to one thread, and send what they print to standard error."""
    before = os.environ.get(_CPU_COUNT_VARIABLE)
    os.environ[_CPU_COUNT_VARIABLE] = "1"
    try:
        with threadpool_limits(1), parallel_config("sequential"), redirect_stdout(sys.stderr):
            yield
    finally:
        del os.environ[_CPU_COUNT_VARIABLE]
        if before is not None:
            os.environ[_CPU_COUNT_VARIABLE] = before


class Worker:
    """The parent's end. The process starts with the first job, and again after each loss."""

    pipe: Connection
    _process: Any

    def __init__(self, work: Work, start_method: str) -> None:
        # A weak reference, so that on a cluster the worker ends when Dask drops the work.
        self._work = weakref.ref(work)
        self._timeout = work.timeout
        self._context: Any = (
            multiprocessing.get_context(FORK) if start_method == FORK else loky.get_context(FRESH)
        )
        self._stop: weakref.finalize[Any, Any] | None = None
        #: The trials of its job that have not ended. The first is running.
        self.unfinished: Job = []
        self._deadline = math.inf

    def start_job(self, job: Job) -> None:
        """Send a job to the process, or start a process for it."""
        self.unfinished = list(job)
        if self._stop and self._process.is_alive():
            self._restart_clock()
            with suppress(OSError):  # `collect` will find out.
                self.pipe.send(job)
        else:
            self._start_process()

    def collect(self, has_message: bool) -> list[Trial]:
        """The trial that has just ended, if one has."""
        if has_message:
            with suppress(EOFError, OSError):
                trials: list[Trial] = self.pipe.recv()
                del self.unfinished[: len(trials)]
                self._restart_clock()
                return trials
            self._process.join(timeout=1)
        elif monotonic() > self._deadline and not self.pipe.poll():
            return [self._fail_trial(f"it ran longer than the timeout of {self._timeout:g} s")]
        elif self._process.is_alive() or self.pipe.poll():
            return []
        return [self._fail_trial(_exit_reason(self._process.exitcode))]

    def close(self) -> None:
        """End the process."""
        if self._stop:
            self._stop()
        self._stop = None

    def _start_process(self) -> None:
        self.close()
        self.pipe, child_pipe = self._context.Pipe()
        arguments = child_pipe, self._work(), self.unfinished, os.getpid()
        self._process = self._context.Process(target=_serve, args=arguments, daemon=True)
        self._stop = weakref.finalize(self, _kill, self._process, self.pipe)
        self._deadline = math.inf  # Starting takes none of a trial's time.
        self._process.start()
        child_pipe.close()

    def _restart_clock(self) -> None:
        self._deadline = monotonic() + (self._timeout or math.inf)

    def _fail_trial(self, reason: str) -> Trial:
        """Give up the running trial, and leave the rest of the job to a new process."""
        self.close()
        trial_id = self.unfinished.pop(0)
        if self.unfinished:
            self._start_process()
        return Trial(*trial_id, "failed", Outcome(reason))


def _kill(process: Any, pipe: Connection) -> None:
    pipe.close()
    if sys.platform != "win32":
        with suppress(OSError):  # This also ends the programs that a trial has started.
            os.killpg(process.pid, signal.SIGKILL)
    if process.is_alive():
        process.terminate()
        process.join()


def _exit_reason(status: int | None) -> str:
    if status is None or status >= 0:
        return f"its worker ended with exit status {status}"
    reason = f"its worker was ended by signal {-status} ({signal.strsignal(-status)})"
    if status == -9:
        reason += ", perhaps for lack of memory"
    return reason


def _serve(pipe: Connection, work: Work, job: Job, parent: int) -> None:
    """The worker's end: run jobs until the parent is gone."""
    _set_up_process(parent)
    warm_up(work)
    gc.freeze()  # Collecting would write to the pages that a forked worker shares.
    gc.set_threshold(_GARBAGE_THRESHOLD)
    with confined(), suppress(EOFError, OSError):
        pipe.send([])  # Starts the first trial's clock.
        while True:
            for trial in run_here(work, job):
                pipe.send([trial])
            job = pipe.recv()


def _set_up_process(parent: int) -> None:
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
    # `confined` limits the libraries that are loaded, and these variables limit the others.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    if "numba" not in sys.modules:  # Once loaded, numba refuses a change.
        os.environ["NUMBA_NUM_THREADS"] = "1"
