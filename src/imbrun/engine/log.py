"""Running one step of a method: its seed, its time, and what it has to report."""

import random
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import numpy as np

from imbrun.protocol.seeds import Seeds
from imbrun.study.method import Step
from imbrun.study.user_code.imports import make_visible


def build(step: Step, seeds: Seeds, wrapper: Step | None = None) -> Any:
    """A step's estimator, perhaps inside a semi-supervised wrapper, ready to be fitted."""
    # No setting enters the seed, so methods that differ in one are paired.
    seed, steps = seeds.seed(step.role), [step, wrapper] if wrapper else [step]
    if any(part.has_plugin for part in steps):
        # A user's class may draw from the global generators.
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
    show_code_of(*steps)
    estimator = step.build(seed)
    return wrapper.build(seeds.seed(wrapper.role), estimator=estimator) if wrapper else estimator


def show_code_of(*steps: Step) -> None:
    """Let imports find the modules of these steps, and not another class's of the same name."""
    snapshots = {name: files for step in steps for name, files in step.snapshots.items()}
    if snapshots:
        make_visible(snapshots.values())


@dataclass
class Log:
    """The time that a stage took, and where it had to depart from its method."""

    seconds: float = 0.0
    fallbacks: list[str] = field(default_factory=list)

    @contextmanager
    def running(self, step: Step, estimator: Any) -> Iterator[None]:
        """Time a call of the estimator, and note what it and its warnings have to say."""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            start = perf_counter()
            yield
            self.seconds += perf_counter() - start
        warned = [f"{w.category.__name__}: {_first_line(w.message)}" for w in caught]
        own = getattr(estimator, "fallbacks_", None) or []
        for fallback in (*([own] if isinstance(own, str) else own), *warned):
            self.fallbacks.append(f"{step.name}: {fallback}")


def _first_line(message: object) -> str:
    """The gist of a warning, without the counts that would make each one a cause of its own."""
    return re.split(r"\n| after \d", str(message).strip())[0].rstrip(".:")
