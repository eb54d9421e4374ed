"""Running a schedule on a Dask cluster.

Each of Dask's threads hands its jobs to a `Worker` process of its own. So a trial has the same
time limit, single thread and private random generators there as on one machine.

Dask is given only bytes and a function that it sends whole. It cannot report a task that it fails
to unpickle, as it would on a machine without imbrun.
"""

import logging
import multiprocessing
import pickle
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from io import BytesIO
from itertools import chain, islice
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

from imbrun.engine.dispatch.backend import run_on_workers
from imbrun.engine.dispatch.schedule import Schedule
from imbrun.engine.dispatch.worker import FRESH, Worker
from imbrun.engine.identity import fingerprint
from imbrun.engine.work import Job, Work
from imbrun.errors import InputError
from imbrun.store import Outcome, Trial

_CONNECT_SECONDS = 10
_QUEUED_PER_THREAD = 2
#: At least this many jobs are queued, since workers may join later.
_MIN_QUEUED = 128
#: How often the work is sent before a cluster that keeps losing it is given up.
_MAX_SENDS = 10
_RESUMES = "Finished trials are stored; the same command resumes."
#: On a Dask worker, each study's work and idle processes. Both go when Dask drops the work.
_studies: WeakKeyDictionary[BytesIO, tuple[Work, list[Worker]]] = WeakKeyDictionary()
#: The fingerprint parses source, which Python 3.11 cannot do on two threads at once.
_unpacking = Lock()


def on_cluster(
    schedule: Schedule, address: str, waiting: Callable[[str], None]
) -> Generator[list[Trial], None, None]:
    """Yield each job's trials. Dask repeats the jobs of a worker that it loses."""
    with _connected(address) as client:
        try:
            if not client.nthreads():
                waiting(f"Waiting for a worker to join {address}.")
                client.wait_for_workers(1)
            yield from _run_jobs(client, schedule, address)
        except InputError:
            raise
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or client.status != "running":
                cause = "lost its scheduler or all its workers"
            else:
                cause = f"reported {type(error).__name__}: {' '.join(str(error).split())}"
            raise InputError(f"The cluster at {address} {cause.rstrip('.')}. {_RESUMES}") from error


def _run_jobs(client: Any, schedule: Schedule, address: str) -> Generator[list[Trial], None, None]:
    """Run the jobs, and send the work again if the workers that held it are lost but not all."""
    jobs = schedule.jobs(sum(client.nthreads().values()))
    for _ in range(_MAX_SENDS):
        queued: dict[Any, Job] = {}
        try:
            yield from _send(client, schedule.work, jobs, queued, address)
            return
        except CancelledError:
            if client.status != "running" or not client.nthreads():
                break
            jobs = chain(queued.values(), jobs)
    raise CancelledError


def _send(
    client: Any, work: Work, jobs: Iterator[Job], queued: dict[Any, Job], address: str
) -> Generator[list[Trial], None, None]:
    """Send the work once, and then its jobs. Those that have not ended are in `queued`."""
    from distributed import KilledWorker, as_completed

    task = _task(fingerprint(work))
    ended = as_completed(loop=client.loop)
    [sent] = client.scatter([BytesIO(pickle.dumps(work))], broadcast=True, hash=False)

    def submit(n_jobs: int) -> None:
        for job in islice(jobs, n_jobs):
            future = client.submit(task, sent, pickle.dumps(job), pure=False)
            queued[future] = job
            ended.add(future)

    submit(max(_QUEUED_PER_THREAD * sum(client.nthreads().values()), _MIN_QUEUED))
    for future in ended:
        try:
            answer = future.result()
        except KilledWorker as error:
            reason = f"Dask gave it up after losing {error.allowed_failures + 1} of its workers"
            answer = [Trial(*trial_id, "failed", Outcome(reason)) for trial_id in queued[future]]
        if isinstance(answer, str):
            raise InputError(f"A worker of {address} {answer} {_RESUMES}")
        del queued[future]
        yield answer
        submit(1)


@contextmanager
def _quiet_logs() -> Iterator[None]:
    """Dask logs pages of tracebacks for faults that we report in a line."""
    loggers = map(logging.getLogger, ["distributed", "distributed.client"])
    levels = {logger: logger.level for logger in loggers}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--cluster needs Dask. Install imbrun with its extra: pip install '.[dask]'."
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}: {error}. Give the address that "
            "`dask scheduler` prints, such as tcp://10.0.0.5:8786."
        ) from error
    with _quiet_logs(), client:
        yield client


def _task(expected_fingerprint: str) -> Callable[[BytesIO, bytes], list[Trial] | str]:
    """What a Dask worker calls: it gives a job's trials, or why that machine cannot be used."""

    def run_job(work: BytesIO, job: bytes) -> Any:
        import socket

        try:
            from imbrun.engine.dispatch.cluster import run_job_here

            return run_job_here(work, job, expected_fingerprint)
        except Exception as error:
            message = " ".join(str(error).split()).rstrip(".")
            return (
                f"on {socket.gethostname()} cannot run the study: {type(error).__name__}: "
                f"{message}. Check that machine, and that it has the same imbrun and libraries as "
                "this one."
            )

    return run_job


def run_job_here(
    pickled_work: BytesIO, pickled_job: bytes, expected_fingerprint: str
) -> list[Trial] | str:
    """On a Dask worker: the job's trials, or why it cannot be trusted with them."""
    with _unpacking:
        if pickled_work not in _studies:
            work = pickle.loads(pickled_work.getvalue())
            if fingerprint(work) != expected_fingerprint:
                return (
                    "has another version of imbrun or of a library, so its numbers would differ. "
                    "Install the same on every machine."
                )
            _studies[pickled_work] = work, []
    work, idle = _studies[pickled_work]
    multiprocessing.current_process().daemon = False  # Or it could start no process.
    worker = Worker(work, FRESH)
    with suppress(IndexError):
        worker = idle.pop()
    trials: list[Trial] = []
    run_on_workers([pickle.loads(pickled_job)], [worker], trials.extend)
    idle.append(worker)
    return trials
