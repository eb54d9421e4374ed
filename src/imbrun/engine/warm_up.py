"""Compiling the kernels once, before any worker or clock starts."""

from collections.abc import Callable
from functools import cache

import numpy as np

from imbrun.methods.abilities import abilities
from imbrun.methods.base import UNLABELLED
from imbrun.methods.registry import Role
from imbrun.study.method import Step

#: The steps that have compiled kernels, by role and name.
Compiled = list[tuple[Role, str]]


def warm_up(steps: Compiled) -> None:
    """Load the kernels of these steps into this process."""
    for role, name in steps:
        _rehearse(role, name)


def compile_once(steps: Compiled, on_compile: Callable[[], None]) -> None:
    """Load the kernels, and call `on_compile` if some are not yet on disk."""
    if not steps:
        return
    from numba.core import event

    announce = cache(on_compile)

    class Listener(event.Listener):
        def on_start(self, _: object) -> None:
            announce()

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        warm_up(steps)


@cache
def _rehearse(role: Role, name: str) -> None:
    """Run a step on a few made-up rows, which reaches each of its kernels."""
    estimator = Step(role, name).build(seed=0)
    X = np.random.default_rng(0).random((60, 3))
    y = (X[:, 1] + 0.3 * X[:, 2] > 0.9).astype(int)
    if abilities(estimator).unlabelled:
        y[::3] = UNLABELLED
    if abilities(estimator).holes:
        X[::5, 0] = np.nan
    estimator.fit(X, y)
    for use in ("predict", "transform"):
        if hasattr(estimator, use):
            getattr(estimator, use)(X)
