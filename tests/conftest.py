from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

import imbrun
from imbrun.study.user_code.imports import imports_restored

settings.register_profile(
    "quick",
    max_examples=60,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def _apart(tmp_path, monkeypatch):
    """Each test works offline in a folder of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IMBRUN_OFFLINE", "1")
    monkeypatch.delenv("IMBRUN_DATA", raising=False)
    for name in ("IMBRUN_CACHE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, f"{tmp_path}_{name.lower()}")
    with imports_restored():
        yield


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def shared():
    """Real data files that cannot be redistributed, if they lie beside the checkout."""
    if not (folder := ROOT.parent / "shared").is_dir():
        pytest.skip("the folder of real data files is not beside the checkout")
    return folder


@pytest.fixture
def blobs():
    """Gaussian classes of the given sizes, `apart` standard deviations from each other."""

    def make(*sizes, features=4, apart=2.0, seed=0):
        y = np.repeat(np.arange(len(sizes)), sizes)
        X = np.random.default_rng(seed).normal(size=(len(y), features)) + apart * y[:, None]
        return X, y

    return make


@pytest.fixture
def save():
    """Write rows and labels as a CSV file, and return its name."""

    def write(X, y, name="data.csv", **more):
        frame = pd.DataFrame(X).add_prefix("x").assign(**more).assign(**{"class": y})
        frame.to_csv(name, index=False)
        return name

    return write


@pytest.fixture
def study():
    """Run a config in this process, and return its summary."""

    def run(out="out", jobs=0, quick=False, **config):
        config = {"protocol": {"kind": "kfold", "folds": 3}, "classifier": "cart"} | config
        config.setdefault("figures", [])  # Drawing takes longer than most of these studies.
        return imbrun.run(config, out=out, jobs=jobs, quick=quick)

    return run


@pytest.fixture
def register(monkeypatch):
    """Enter a test's own estimator in the registry, as `spy` unless named."""
    from imbrun.methods.registry import REGISTRY, RegisteredClass

    def enter(role, cls, name="spy"):
        monkeypatch.setattr(imbrun, cls.__name__, cls, raising=False)
        monkeypatch.setitem(REGISTRY[role], name, RegisteredClass(f"imbrun:{cls.__name__}"))

    return enter


@pytest.fixture
def classified(monkeypatch):
    """Each time a fitted classifier is asked: the sample that it learnt, the rows, its answer."""
    from imbrun.engine import classifying

    calls, samples = [], []
    fit, answer = classifying.fit_classifier, classifying.FittedClassifier.answer

    def spy(classifier, X):
        calls.append((samples[-1], X, answer(classifier, X)))
        return calls[-1][-1]

    monkeypatch.setattr(classifying, "fit_classifier", lambda *a: samples.append(a[0]) or fit(*a))
    monkeypatch.setattr(classifying.FittedClassifier, "answer", spy)
    return calls


@pytest.fixture
def own():
    """Write a user's classifier whose `fit` ends with this line, and return its name."""

    def write(line=""):
        Path("mine.py").write_text(_OWN.format(folder=str(Path.cwd()), line=line))
        return "mine.py:Mine"

    return write


_OWN = """
import os, random, sys, time
from pathlib import Path

import numpy as np

BROKEN = Path({folder!r}, "broken")


class Mine:
    def __init__(self, size=1):
        self.size = size

    def fit(self, X, y):
        self.y = y
        {line}

    def predict(self, X):
        return np.resize(self.y, len(X))
"""
