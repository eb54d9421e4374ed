"""Loading code and compiling kernels once, before any worker or clock starts."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import numpy as np

from imbrun.arrays import UNLABELLED
from imbrun.engine.identity import modules_behind
from imbrun.engine.work import Work
from imbrun.methods.abilities import abilities
from imbrun.methods.registry import REGISTRY, RegisteredClass, Role
from imbrun.study.method import Step

_COMPILING = "Compiling, which takes some seconds. Where it can be cached, this is done once."


def warm_up(work: Work) -> None:
    """Load the classes and the kernels of this work into this process."""
    for step in work.steps():
        with suppress(Exception):  # The step's trials will raise it again, and fail by name.
            step.entry.load()
            if isinstance(step.entry, RegisteredClass):
                step.entry.library_version()  # This imports an optional library.
            if _has_kernels(step):
                _run_on_toy_data(step.role, step.name)


def compile_once(work: Work, waiting: Callable[[str], None]) -> None:
    """Warm up, and say so if some kernels are not yet on disk."""
    if not any(map(_has_kernels, work.steps())):
        return
    from numba.core import event

    announce_once = cache(waiting)

    class Listener(event.Listener):
        def on_start(self, _: object) -> None:
            announce_once(_COMPILING)

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        warm_up(work)


def _has_kernels(step: Step) -> bool:
    registered = REGISTRY[step.role].get(step.name)
    return registered is not None and "imbrun.methods.compiled" in modules_behind(registered.module)


@cache
def _run_on_toy_data(role: Role, name: str) -> None:
    """Run a step on a few made-up rows, which reaches each of its kernels."""
    estimator = Step(role, name).build(seed=0)
    X = np.random.default_rng(0).random((60, 3))
    y = (X[:, 1] + 0.3 * X[:, 2] > 0.9).astype(int)
    if abilities(estimator).unlabelled:
        y[::3] = UNLABELLED
    if abilities(estimator).missing_values:
        X[::5, 0] = np.nan
    with warnings.catch_warnings(action="ignore"):
        estimator.fit(X, y)
    for call in ("predict", "transform"):
        if hasattr(estimator, call):
            getattr(estimator, call)(X)
