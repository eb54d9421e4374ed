"""Running a schedule on a Dask cluster, through joblib's back end.

Each of Dask's threads hands its jobs to a `Worker` process of its own. So a trial has the same
time limit, single thread and private random generators there as on one machine.
"""

import multiprocessing
from collections.abc import Callable, Generator
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from joblib import Parallel, delayed, parallel_config

from imbrun.engine.identity import fingerprint
from imbrun.engine.schedule import Schedule
from imbrun.engine.work import Job, Work
from imbrun.engine.worker import FRESH, Worker, share_out
from imbrun.errors import InputError
from imbrun.store import Trial

_CONNECT_SECONDS = 10
#: Jobs are queued for at least so many threads, since workers may join later.
_LEAST_THREADS = 64
#: On a Dask worker, the processes of each study. They end when Dask drops its work.
_idle: WeakKeyDictionary[Work, list[Worker]] = WeakKeyDictionary()


def on_cluster(
    schedule: Schedule, address: str, waiting: Callable[[str], None]
) -> Generator[list[Trial], None, None]:
    """Yield each job's trials. Dask repeats the jobs of a worker that it loses."""
    work, expected = schedule.work, fingerprint(schedule.work)
    with _connect(address) as client:
        if not client.nthreads():
            waiting(f"Waiting for a worker to join {address}.")
            client.wait_for_workers(1)
        n_threads = sum(client.nthreads().values())
        with parallel_config("dask", client=client, scatter=[work]) as config:
            # joblib would run the jobs here if it counted one thread.
            config["backend"].effective_n_jobs = lambda _: max(n_threads, _LEAST_THREADS)
            parallel = Parallel(-1, return_as="generator_unordered", batch_size=1)
            calls = (delayed(_run)(work, job, expected) for job in schedule.jobs(n_threads))
            try:
                for result in parallel(calls):
                    if isinstance(result, str):
                        raise InputError(f"A worker of {address} {result}")
                    yield result
            except CancelledError as error:
                raise InputError(
                    f"The cluster at {address} lost its scheduler or all its workers. Finished "
                    "trials are stored; the same command resumes."
                ) from error


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--cluster needs Dask. Install imbrun with its extra: pip install '.[dask]'."
        ) from None
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}: {error}. Give the address that "
            "`dask scheduler` prints, such as tcp://10.0.0.5:8786."
        ) from error


def _run(work: Work, job: Job, expected: str) -> list[Trial] | str:
    """On a Dask worker: the job's trials, or why it cannot be trusted with them."""
    if work not in _idle and fingerprint(work) != expected:
        return (
            "has another version of imbrun or of a library, so its numbers would differ. Install "
            "the same on every machine."
        )
    idle = _idle.setdefault(work, [])
    multiprocessing.current_process().daemon = False  # Or it could start no process.
    worker = Worker(work, FRESH)
    with suppress(IndexError):
        worker = idle.pop()
    trials = [trial for ended in share_out(iter([job]), [worker]) for trial in ended]
    idle.append(worker)
    return trials
