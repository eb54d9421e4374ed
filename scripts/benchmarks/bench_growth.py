"""The time and memory of methods on a tall table, a wide one, and one of many classes.

A cell has the processor time to fit and predict, or to sample, and the memory that this adds.
"""

import time
import warnings
from functools import partial
from pathlib import Path
from typing import Any

from sklearn.base import clone
from threadpoolctl import threadpool_limits
from time_methods import TOY, in_child, kind_of_problem, problem, use
from timing import Shape, print_header, print_row, read_options, time_text

from imbrun.methods.abilities import abilities
from imbrun.methods.registry import REGISTRY
from imbrun.study.method import Step

MANY_CLASSES, THEIR_SHAPE = 100, Shape(10_000, 30)
LIMIT_SECONDS = 60


def megabytes(field: str) -> float:
    """A figure of this process's memory."""
    fields = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(fields[field].split()[0]) * 1024 / 1e6


def cell(estimator: Any, X: Any, y: Any) -> str:
    """The cost of one use. A new process's peak starts at its size."""
    size, start = megabytes("VmRSS"), time.thread_time()
    use(estimator, X, y)
    return f"{time_text(time.thread_time() - start)}, {megabytes('VmHWM') - size:,.0f} MB"


def main() -> None:
    """Print a Markdown table."""
    all_names = dict.fromkeys(name for registered in REGISTRY.values() for name in registered)
    names, shapes = read_options(__doc__, all_names, "285000x30 100x20000")
    warnings.simplefilter("ignore")
    print(f"A dash means over {LIMIT_SECONDS} s, or an error that is shown above its row.\n")
    print_header("Method", "Role", *shapes, f"{THEIR_SHAPE}, {MANY_CLASSES} classes")
    chosen = [(role, name) for role in REGISTRY for name in names if name in REGISTRY[role]]
    with threadpool_limits(1):
        for role, name in chosen:
            method = Step(role, name).build(seed=0)
            use(clone(method), *problem(TOY, *kind_of_problem(role, method, 2)))
            tables = [(shape, 2) for shape in shapes]
            if role not in ("imputer", "scaler") and abilities(method).multi_class:
                tables.append((THEIR_SHAPE, MANY_CLASSES))
            cells = []
            for shape, n_classes in tables:
                X, y = problem(shape, *kind_of_problem(role, method, n_classes))
                cells.append(in_child(partial(cell, method, X, y), LIMIT_SECONDS) or "–")
            print_row(f"`{name}`", role, *cells)


if __name__ == "__main__":
    main()
