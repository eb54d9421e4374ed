"""Dispatching jobs with `joblib.Parallel`, on a back end of supervised workers.

joblib's own back ends cannot say which task took a process down, stop one task alone, or pass on
part of a task's result. This one starts no thread, so it stays safe to fork a new worker.
"""

from collections.abc import Callable, Iterable
from multiprocessing.connection import wait

from joblib import Parallel, ParallelBackendBase, delayed

from imbrun.engine.dispatch.worker import Worker
from imbrun.engine.work import Job
from imbrun.store import Trial

#: Is called with trials as they end, and now and then with none.
OnTrials = Callable[[list[Trial]], None]
#: How often a silent worker is checked for a timeout.
_CHECK_SECONDS = 0.25


def run_on_workers(jobs: Iterable[Job], workers: list[Worker], on_trials: OnTrials) -> None:
    """Run each job on the next idle worker, and return when all have ended."""
    backend = _WorkerBackend(workers, on_trials)
    # joblib submits one job for each worker, and then one for each that ends.
    parallel = Parallel(len(workers), backend, verbose=0, batch_size=1, pre_dispatch=len(workers))
    parallel(delayed(backend.start_job)(job) for job in jobs)


class _WorkerBackend(ParallelBackendBase):
    """A task starts a job on a worker, and is complete when no trial of that job is left."""

    def __init__(self, workers: list[Worker], on_trials: OnTrials) -> None:
        super().__init__(nesting_level=0)
        self._idle = list(workers)
        #: Each busy worker, with the callback that tells joblib that its job has ended.
        self._busy: dict[Worker, Callable[[], None]] = {}
        self._on_trials = on_trials

    def start_job(self, job: Job) -> Worker:
        worker = self._idle.pop()
        worker.start_job(job)
        return worker

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(n_jobs, 2)  # With 1, joblib would bypass the back end.

    def submit(self, func: Callable[[], list[Worker]], callback: Callable[[], None]) -> Job:
        [worker] = func()
        self._busy[worker] = callback
        return worker.unfinished

    def retrieve_result(self, unfinished: Job, timeout: float | None = None) -> list[Trial]:
        """Attend to all workers until this job has ended. Its trials have gone to `on_trials`."""
        while unfinished:
            ready = wait([worker.pipe for worker in self._busy], _CHECK_SECONDS)
            trials = []
            for worker in list(self._busy):
                trials += worker.collect(has_message=worker.pipe in ready)
                if not worker.unfinished:
                    self._idle.append(worker)
                    self._busy.pop(worker)()
            self._on_trials(trials)
        return []

    def terminate(self) -> None:
        """Let go of the workers, which belong to the caller."""
        self._idle.clear()
        self._busy.clear()
