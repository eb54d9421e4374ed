import multiprocessing
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import joblib
import pandas as pd
import psutil
import pytest

import imbrun
from imbrun.engine.dispatch import local
from imbrun.engine.dispatch.worker import FRESH

CONFIG = {
    "dataset": ["haberman", "automobile", {"name": "glass", "positive": 7}],
    "protocol": {"kind": "holdout", "repeats": 2},
    "label_ratio": ["30%", "60%"],
    "missing_rate": [0, "10%"],
    "pollution": "5%",
    "sampler": ["none", "smote"],
    "classifier": [{"name": "random_forest", "n_estimators": 5}, "s2maid", "cosnet"],
    "metrics": ["mcc", "roc_auc"],
}


def in_order(summary):
    return summary.sort_values([*summary.columns[:5], "metric"], ignore_index=True)


def test_jobs_and_the_order_of_a_config_change_no_number(study):
    one = study("one", **CONFIG)
    assert one["failed"].sum() == 0
    assert one["mean"].nunique() > 100
    pd.testing.assert_frame_equal(study("two", jobs=2, **CONFIG), one, check_exact=True)
    reordered = {k: v[::-1] if isinstance(v, list) else v for k, v in reversed(CONFIG.items())}
    again = study("reordered", jobs=None, **reordered)
    pd.testing.assert_frame_equal(in_order(again), in_order(one), check_exact=True)
    assert (study("seeded", seed=1, **CONFIG)["mean"] != one["mean"]).mean() > 0.8


def test_one_split_is_still_spread_over_the_workers(study):
    config = CONFIG | {"dataset": "haberman", "missing_rate": 0}
    config["protocol"] = {"kind": "holdout", "repeats": 1}
    pd.testing.assert_frame_equal(study("a", jobs=2, **config), study("b", **config))


@pytest.mark.parametrize("jobs", [0, 2])
def test_a_trial_has_one_native_thread(study, monkeypatch, own, jobs):
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.setenv(name, "2")
    pools = "from threadpoolctl import threadpool_info as pools"
    probe = own(f"{pools}; raise RuntimeError({{pool['num_threads'] for pool in pools()}})")
    with pytest.warns(UserWarning, match=r"3 of 3 .*RuntimeError: \{1\}"):
        study(dataset="haberman", classifier=probe, jobs=jobs)


@pytest.mark.parametrize("jobs", [0, 2])
def test_a_library_that_asks_joblib_finds_one_core(study, own, jobs):
    before = dict(os.environ)
    probe = own("import joblib; raise RuntimeError(joblib.cpu_count(only_physical_cores=True))")
    with pytest.warns(UserWarning, match=r"3 of 3 .*RuntimeError: 1\b"):
        study(dataset="haberman", classifier=probe, jobs=jobs)
    assert os.environ.get("LOKY_MAX_CPU_COUNT") == before.get("LOKY_MAX_CPU_COUNT")


def test_a_users_parallel_numba_kernel_runs_on_one_thread_although_the_parent_has_used_it():
    Path("mine.py").write_text("""
import numba, numpy as np
total = numba.njit(parallel=True)(lambda X: X.sum())
total(np.ones((2, 2)))
class Mine:
    def fit_resample(self, X, y):
        print("From the user.", total(X))
        assert numba.get_num_threads() == 1
        return X, y
""")
    Path("c.yaml").write_text("dataset: wine\nclassifier: lda\nsampler: mine.py:Mine")
    command = [sys.executable, "-m", "imbrun", "run", "c.yaml", "--jobs", "1"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert ("From the user." in done.stdout, "From the user." in done.stderr) == (False, True)


def test_a_trial_may_start_processes_and_they_end_with_it(study, own):
    line = (
        "import multiprocessing as m, subprocess as s; m.get_context('fork').Pool(1).close(); "
        "BROKEN.write_text(str((p := s.Popen(['sleep', '99'])).pid)); p.wait()"
    )
    protocol = {"kind": "holdout", "repeats": 1}
    with pytest.warns(UserWarning, match="longer than the timeout"):
        study(dataset="wine", protocol=protocol, classifier=own(line), timeout=1, jobs=1)
    with suppress(psutil.NoSuchProcess):
        program = psutil.Process(int(Path("broken").read_text()))
        psutil.wait_procs([program], timeout=2)
        assert program.status() == psutil.STATUS_ZOMBIE


def test_global_generators_give_the_same_numbers_on_any_workers(study, own, monkeypatch):
    noisy = own("self.y = np.random.permutation(y); random.shuffle(self.y)")
    config = {"dataset": "haberman", "classifier": [noisy, "lda"], "protocol": {"repeats": 2}}
    here = study("here", **config)
    assert here["std"].min() > 0.01
    pd.testing.assert_frame_equal(study("forked", jobs=2, **config), here, check_exact=True)
    monkeypatch.setattr(local, "START_METHOD", FRESH)
    pd.testing.assert_frame_equal(study("fresh", jobs=1, **config), here, check_exact=True)


def test_no_fresh_worker_is_started_for_a_short_study(study, monkeypatch):
    monkeypatch.setattr(local, "START_METHOD", FRESH)
    monkeypatch.setattr(local.Worker, "start_job", None)
    assert set(study(dataset="haberman", classifier="lda", jobs=None)["trials"]) == {3}


@pytest.mark.parametrize("leaky", [False, True])
@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("raise KeyError('gone')", "KeyError: 'gone'"),
        ("sys.exit(4)", "SystemExit: 4"),
        ("os._exit(3)", "its worker ended with exit status 3"),
        ("os.kill(os.getpid(), 9)", "signal 9 .*lack of memory"),
        ("time.sleep(1000)", "longer than the timeout of 2 s"),
    ],
)
def test_a_faulty_trial_fails_by_name_and_the_rest_finish(study, own, fault, reason, leaky):
    """Only the first of 4 folds of 306 rows, and the second, have 229 to train on."""
    config = {
        "dataset": "haberman",
        "protocol": {"folds": 4, "preprocess_before_split": leaky},
        "classifier": ["naive_bayes", own(f"if len(y) == 229 and BROKEN.exists(): {fault}"), "lda"],
        "metrics": "mcc",
    }
    Path("broken").touch()
    with pytest.warns(
        UserWarning, match=f"Failed in 2 of 4 trials of Mine on haberman: .*{reason}"
    ):
        summary = study(jobs=2, timeout=2, **config)
    assert summary[["trials", "failed"]].to_numpy().tolist() == [[4, 0], [2, 2], [4, 0]]
    assert not multiprocessing.active_children()

    Path("broken").unlink()
    pd.testing.assert_frame_equal(study(**config), study("undisturbed", **config))


def test_the_timeout_is_for_each_trial_and_not_for_a_job(study, own):
    slow = {"name": own("time.sleep(0.5)"), "size": {"sweep": [1, 2, 3, 4, 5]}}
    protocol = {"kind": "holdout", "repeats": 1}
    summary = study(dataset="wine", protocol=protocol, classifier=slow, timeout=2, jobs=1)
    assert set(summary["trials"]) == {1}


def test_a_timeout_that_could_not_be_kept_is_refused(study):
    with pytest.raises(imbrun.InputError, match="needs a worker"):
        study(dataset="wine", timeout=5, jobs=0)


def test_fail_fast_raises_the_first_traceback_and_keeps_what_was_finished(own):
    config = {"dataset": "wine", "classifier": ["lda", own("1 / 0")]}
    with pytest.raises(RuntimeError, match=r"(?s)mine.py.*ZeroDivisionError.*method Mine.*fold=0"):
        imbrun.run(config, out="out", jobs=1, fail_fast=True)
    assert not multiprocessing.active_children()
    assert imbrun.report.outputs.rebuild(Path("out")).summary[0]["trials"] == 1


def test_a_script_without_a_main_guard_runs_once_although_workers_start_afresh():
    Path("script.py").write_text("""
import imbrun
from imbrun.engine.dispatch import local
local.START_METHOD = local.FRESH
print("Started.")
config = {"dataset": "wine", "classifier": "lda", "protocol": {"folds": 3}, "metrics": "mcc"}
print(imbrun.run(config, jobs=2)["trials"].sum())
""")
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, check=True)
    assert (done.stdout.split(), done.stderr) == (["Started.", "3"], "")


@pytest.mark.parametrize("jobs", [0, 1])
def test_joblib_inside_a_trial_stays_in_that_process_and_thread(study, own, jobs):
    probe = own(
        "import threading; from joblib import Parallel, delayed; "
        "where = lambda: (os.getpid(), threading.get_ident()); "
        "assert Parallel(2)(delayed(where)() for _ in range(4)) == [where()] * 4"
    )
    assert set(study(dataset="haberman", classifier=probe, jobs=jobs)["trials"]) == {3}


@pytest.mark.parametrize("jobs", [1, 3])
def test_the_workers_run_the_trials_whatever_the_caller_tells_joblib(study, own, jobs, capfd):
    probe = own("BROKEN.with_name(f'{os.getpid()}.pid').touch()")
    with joblib.parallel_config("threading", n_jobs=5, require="sharedmem", verbose=10):
        summary = study(dataset="haberman", protocol={"folds": 7}, classifier=probe, jobs=jobs)
    assert capfd.readouterr().err == ""
    assert set(summary["trials"]) == {7}
    processes = {int(path.stem) for path in Path().glob("*.pid")}
    assert len(processes) == jobs
    assert os.getpid() not in processes
