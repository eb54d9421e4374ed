"""Real processes that are killed, fill the disk or meet each other."""

import json
import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from distributed import Client

import imbrun

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they use Linux's signals")

WITHOUT_IMBRUN = "import sys; sys.modules['imbrun'] = None"


def stored():
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect("file:out/store.sqlite?mode=ro", uri=True)) as db,
    ):
        return db.execute("SELECT count(*) FROM trials").fetchone()[0]
    return 0


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def are_gone(processes):
    with suppress(psutil.NoSuchProcess):
        return all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in processes)


@contextmanager
def started(*command):
    with subprocess.Popen(
        [sys.executable, *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def running(*arguments, first="pass"):
    # A shell that runs the tests in the background has them ignore Ctrl-C.
    code = (
        f"import signal; signal.signal(2, signal.default_int_handler); {first}; "
        "from imbrun.cli.app import app; app()"
    )
    return started("-c", code, "run", "c.yaml", "--out", "out", *arguments)


@pytest.fixture
def config(own):
    """A study that crawls while the file `broken` exists, and its undisturbed summary."""
    slow = own("BROKEN.exists() and time.sleep(0.1)")
    Path("c.yaml").write_text(
        "dataset: haberman\nprotocol: {repeats: 8}\nsampler: [none, smote]\n"
        f"classifier: [cart, {slow}]"
    )
    imbrun.run("c.yaml", out="undisturbed", jobs=0)
    Path("broken").touch()
    return Path("undisturbed/summary.csv").read_text()


def resumed():
    Path("broken").unlink()
    imbrun.run("c.yaml", out="out")
    return Path("out/summary.csv").read_text()


def test_a_study_stopped_at_random_moments_ends_as_an_undisturbed_one(config):
    rng, kept = random.Random(0), 0
    for how in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGTERM):
        with running("--jobs", "2") as process:
            kept = wait_for(lambda kept=kept: stored() > kept and stored())
            time.sleep(rng.uniform(0, 0.5))
            workers = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(how)
            errors = process.communicate(timeout=60)[1]
        assert process.returncode == (130 if how == signal.SIGINT else -how)
        assert "Traceback" not in errors
        assert len(workers) == 2
        wait_for(lambda workers=workers: are_gone(workers))
        assert kept <= stored() < 320
        kept = stored()
    assert resumed() == config


def test_a_worker_that_hangs_in_native_code_ends_with_its_parent(own):
    Path("c.yaml").write_text(f"dataset: wine\nclassifier: {own('BROKEN.touch(); 7 ** 10 ** 10')}")
    with running("--jobs", "1") as process:
        wait_for(Path("broken").exists)
        [worker] = psutil.Process(process.pid).children()
    assert wait_for(lambda: are_gone([worker]))


def test_a_full_disk_gets_a_clear_error_and_loses_nothing_stored(config):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))"
    with running("--jobs", "2", first=limit) as process:
        errors = process.communicate(timeout=120)[1]
    assert (process.returncode, "Traceback" in errors) == (2, False)
    assert "free space" in errors
    assert 0 < stored() < 320
    assert resumed() == config


def test_a_second_run_on_a_folder_is_refused_and_the_first_goes_on(config):
    with running("--jobs", "1") as process:
        wait_for(stored)
        with pytest.raises(imbrun.InputError, match="Another run is using out"):
            imbrun.run("c.yaml", out="out")
        Path("broken").unlink()
        process.communicate(timeout=120)
    assert process.returncode == 0
    assert Path("out/summary.csv").read_text() == config


@contextmanager
def dask(*arguments, first="pass"):
    """A scheduler or a worker on the loopback address, which runs the code `first` first."""
    code = f"{first}; from dask.cli import run_cli; run_cli()"
    common = "--host=127.0.0.1", "--scheduler-file=scheduler.json"
    with subprocess.Popen(
        [sys.executable, "-c", code, *arguments, *common], stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def scheduler(first="pass"):
    """The process, and its address."""
    with dask("scheduler", "--port=0", "--dashboard-address=127.0.0.1:0", first=first) as process:
        wait_for(lambda: Path("scheduler.json").exists() and Path("scheduler.json").read_text())
        yield process, json.loads(Path("scheduler.json").read_text())["address"]


def dask_worker(first="pass"):
    options = "--nthreads=1", "--no-dashboard", "--dashboard-address=127.0.0.1:0", "--no-nanny"
    return dask("worker", *options, first=first)


def test_a_cluster_that_loses_a_worker_gives_the_local_numbers(config):
    with (
        scheduler(first=WITHOUT_IMBRUN) as (_, address),
        dask_worker() as doomed,
        dask_worker() as survivor,
        running("--cluster", address) as process,
    ):
        # The workers must get the user's file from the run.
        wait_for(Path("out/store.sqlite").exists)
        Path("mine.py").unlink()
        processes = wait_for(lambda: stored() and psutil.Process(doomed.pid).children())
        doomed.kill()
        assert stored() < 320
        Path("broken").unlink()
        errors = process.communicate(timeout=180)[1]
        assert process.returncode == 0, errors
        wait_for(lambda: are_gone(processes))
        children = psutil.Process(survivor.pid).children
        wait_for(lambda: not any("popen_loky" in " ".join(c.cmdline()) for c in children()))
    assert Path("out/summary.csv").read_text() == config


@pytest.fixture
def killing(own):
    """A study whose third fold kills the process whose id is in `broken`, or else its worker."""
    line = (
        "if BROKEN.exists() and len(y) == 230: victim = BROKEN.read_text(); BROKEN.unlink(); "
        "time.sleep(0.3); os.kill(int(victim or os.getppid()), 9); time.sleep(99)"
    )
    Path("c.yaml").write_text(f"dataset: haberman\nprotocol: {{folds: 4}}\nclassifier: {own(line)}")
    Path("broken").touch()
    return lambda address: imbrun.run("c.yaml", out="out", cluster=address)


def test_a_fold_that_dask_gives_up_fails_by_name_and_the_run_goes_on(killing):
    impatient = "import dask; dask.config.set({'distributed.scheduler.allowed-failures': 0})"
    with (
        scheduler(first=impatient) as (_, address),
        dask_worker(),
        dask_worker(),
        Client(address, set_as_default=False) as client,
    ):
        client.wait_for_workers(2)
        with pytest.warns(UserWarning, match="Dask gave it up after losing 1 of its workers"):
            summary = killing(address)
    assert summary["trials"][0] + summary["failed"][0] == 4
    assert imbrun.run("c.yaml", out="out", jobs=0)["trials"][0] == 4


def test_each_fault_of_a_cluster_ends_the_run_with_one_line(killing, monkeypatch, capfd, caplog):
    patch = "import imbrun.engine.dispatch.cluster as c; c."
    faults = {
        WITHOUT_IMBRUN: "cannot run the study: ModuleNotFoundError: .*imbrun",
        f"{patch}fingerprint = id": "another version of imbrun",
        f"{patch}run_job_here = lambda *_: (_ for _ in [])": "reported TypeError: .*serialize",
        "pass": "lost its scheduler or all its workers",
    }
    with scheduler() as (scheduling, address):
        with Client(address, set_as_default=False) as client:
            for fault, cause in faults.items():
                with dask_worker(fault), pytest.raises(imbrun.InputError, match=cause) as caught:
                    killing(address)
                assert "\n" not in str(caught.value)
                wait_for(lambda: not client.nthreads())
        kept = stored()
        Path("broken").write_text(str(scheduling.pid))
        monkeypatch.setattr("imbrun.engine.dispatch.cluster._CONNECT_SECONDS", 2)
        with dask_worker(), pytest.raises(imbrun.InputError, match="lost its scheduler"):
            killing(address)
    assert "Traceback" not in capfd.readouterr().err + caplog.text
    assert stored() >= kept > 0
    assert imbrun.run("c.yaml", out="out", jobs=0)["trials"][0] == 4
