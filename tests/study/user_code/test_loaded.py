"""Modules that a user's code loads without an `import` line that names them."""

import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import imbrun
from imbrun.engine.dispatch import local
from imbrun.engine.dispatch.execution import Observer
from imbrun.engine.dispatch.worker import FRESH
from imbrun.runner import preview
from imbrun.study.plan import make_plan
from imbrun.study.user_code.imports import imports_restored

SAMPLER = """
import importlib, importlib.util, pickle, runpy
from pathlib import Path
import numpy as np

HELPER = str(Path(__file__).parent / "lib" / "helper.py")

def from_path():
    spec = importlib.util.spec_from_file_location("whatever", HELPER)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module
{top}
class Doubler:
    def fit_resample(self, X, y):
        rows = np.append(np.arange(len(y)), np.flatnonzero(y).repeat({times}))
        return X[rows], y[rows]
"""
BY_NAME = "importlib.import_module('helper').TIMES"
CONFIG = {"dataset": "haberman", "protocol": {"folds": 3}, "classifier": "lda"}
CHANGED = "a module that the method loaded has changed"


@pytest.fixture(autouse=True)
def _lib(monkeypatch):
    Path("lib").mkdir()
    Path("lib/outer.py").write_text("from helper import TIMES")
    monkeypatch.syspath_prepend(Path("lib").absolute())
    monkeypatch.setattr(sys, "dont_write_bytecode", False)


def write(times=BY_NAME, top="", name="mine"):
    Path(f"{name}.py").write_text(SAMPLER.format(times=times, top=top))
    return f"{name}.py:Doubler"


def edit(times, more=""):
    """Keep the time and size of the file, by which Python trusts its bytecode."""
    Path("lib/helper.py").write_text(f"TIMES = {times}\n{more}")
    os.utime("lib/helper.py", (1e9, 1e9))


def copies():
    """How often each method's trials copied the 54 positive training rows."""
    trials = pd.read_csv("out/trials.csv")
    return sorted({int(counts[1:-1].split(",")[1]) // 54 - 1 for counts in trials["sampled"]})


def due(**config):
    """How many trials the next run would have, and why."""
    found = []

    class Listener(Observer):
        def begin(self, record, schedule):
            found.extend([schedule.n_trials, *schedule.reasons])

    with imports_restored():
        preview(make_plan(CONFIG | config), Path("out"), Listener())
    return found


@pytest.mark.parametrize("jobs", [0, 2])
@pytest.mark.parametrize(
    ("times", "top"),
    [
        (BY_NAME, ""),
        ("TIMES", f"TIMES = {BY_NAME}"),
        ("__import__('outer').TIMES", ""),
        ("from_path().TIMES", ""),
        ("runpy.run_path(HELPER)['TIMES']", ""),
        (r"pickle.loads(b'chelper\nTIMES\n.')", ""),
    ],
)
def test_an_edit_of_a_module_that_a_trial_loaded_runs_it_again(study, times, top, jobs):
    sampler = write(times, top)
    for wanted in (1, 2):
        edit(wanted)
        study(sampler=sampler, jobs=jobs, **CONFIG)
        assert copies() == [wanted]
    edit(2, "# Why.")
    assert due(sampler=sampler) == [0]


def test_fresh_workers_report_what_they_loaded(study, monkeypatch):
    monkeypatch.setattr(local, "START_METHOD", FRESH)
    edit(1)
    study(sampler=write(), jobs=1, **CONFIG)
    assert due(sampler=write()) == [0]
    edit(2)
    assert due(sampler=write()) == [3, CHANGED]


def test_the_command_says_why_it_runs_them_again():
    Path("c.yaml").write_text(f"dataset: haberman\nclassifier: lda\nsampler: {write()}")
    command = [sys.executable, "-m", "imbrun", "run", "c.yaml", "--out", "out"]
    for times in (1, 2):
        edit(times)
        environment = os.environ | {"PYTHONPATH": "lib"}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert f"Running 10 again, because {CHANGED}." in done.stderr


@pytest.mark.parametrize("jobs", [0, 1])
def test_each_method_that_uses_the_module_runs_again_and_no_other(study, jobs):
    static = write("TIMES", "from helper import TIMES", "static")
    samplers = [
        static,
        write(name="first"),
        write(name="second"),
        write("0", name="apart"),
        "smote",
    ]
    edit(1)
    study(sampler=samplers, jobs=jobs, **CONFIG)
    edit(2)
    assert [due(sampler=sampler)[0] for sampler in samplers] == [3, 3, 3, 0, 0]


def test_a_sample_that_methods_share_is_outdated_for_each(study, own):
    config = {"sampler": write(name="sampler"), "classifier": [own("import helper"), "lda"]}
    edit(1)
    study(**CONFIG | config)
    edit(2)
    assert due(**config)[0] == 6


def test_a_module_that_the_caller_has_imported_is_read_anew_and_given_back(study):
    edit(1)
    helper = importlib.import_module("helper")
    try:
        for times in (1, 2):
            edit(times)
            study(sampler=write(), **CONFIG)
            assert copies() == [times]
        assert sys.modules["helper"] is helper
    finally:
        del sys.modules["helper"]


def test_an_installed_class_may_load_her_module_too(study, monkeypatch):
    write()
    Path("site-packages").mkdir()
    Path("mine.py").rename("site-packages/lab_tools.py")
    monkeypatch.syspath_prepend(Path("site-packages").absolute())
    for times in (1, 2):
        edit(times)
        study(sampler="lab_tools.Doubler", **CONFIG)
        assert copies() == [times]
    del sys.modules["lab_tools"]


def test_undoing_an_edit_brings_back_the_earlier_trials(study):
    for times in (1, 2):
        edit(times)
        study(sampler=write(), **CONFIG)
    edit(1)
    assert due(sampler=write()) == [0]
    study(sampler=write(), **CONFIG)
    assert copies() == [1]


def test_a_namesake_that_python_now_finds_first_counts_as_an_edit(study, monkeypatch):
    edit(1)
    study(sampler=write(), **CONFIG)
    Path("newer").mkdir()
    Path("newer/helper.py").write_text("TIMES = 2")
    monkeypatch.syspath_prepend(Path("newer").absolute())
    assert due(sampler=write()) == [3, CHANGED]


def test_a_copy_of_the_project_goes_by_its_own_files(study, tmp_path_factory, monkeypatch):
    sampler = write("from_path().TIMES")
    monkeypatch.setattr(sys, "path", sys.path[1:])
    edit(1)
    study(sampler=sampler, **CONFIG)
    monkeypatch.chdir(shutil.copytree(".", tmp_path_factory.mktemp("copy"), dirs_exist_ok=True))
    assert due(sampler=sampler) == [0]
    edit(2)
    assert due(sampler=sampler) == [3, CHANGED]


def test_a_module_that_is_generated_in_a_temporary_folder_outdates_nothing(study):
    top = """
import tempfile
with tempfile.TemporaryDirectory() as folder:
    Path(folder, "made.py").write_text("TIMES = 1")
    TIMES = runpy.run_path(f"{folder}/made.py")["TIMES"]
"""
    study(sampler=write("TIMES", top), **CONFIG)
    assert due(sampler=write("TIMES", top)) == [0]


def test_an_edit_during_the_run_is_reported():
    edit(1)
    sampler = write(f"[{BY_NAME}, Path(HELPER).write_text('TIMES = 22')][0]")
    with pytest.warns(UserWarning, match="3 trials loaded a module of yours that is not as it is"):
        imbrun.run(CONFIG | {"sampler": sampler}, out="out", jobs=1)


@pytest.mark.parametrize("jobs", [0, 1])
def test_a_module_beside_her_file_can_be_loaded_by_name(study, jobs):
    sampler = write("importlib.import_module('beside').TIMES")
    for times in (1, 3):
        Path("beside.py").write_text(f"TIMES = {times}")
        study(**CONFIG, sampler=sampler, jobs=jobs)
        assert copies() == [times]
