"""What the scripts that time methods, readers and commands share. It needs Linux or macOS.

Each measurement runs in a forked child with a time limit. The cheapest goes first, so that a run
which uses up its budget has lost only the dearest, and the tables say which those were.
"""

import argparse
import heapq
import multiprocessing
import os
import resource
import signal
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import count
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple

import numpy as np

_FORK = multiprocessing.get_context("fork")
_MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
#: Quick tasks are repeated until they have taken this long, and the best time counts.
_REPEAT_SECONDS, _MOST_REPEATS = 0.15, 5
#: Making a task's input may take so many times the limit.
_SETUP_LIMITS = 3


class Shape(NamedTuple):
    """The size of a table."""

    rows: int
    features: int


#: From a shape to the task that is timed. The call itself is not timed.
Prepare = Callable[[Shape], Callable[[], object]]


class Case(NamedTuple):
    """A thing to time."""

    name: str
    ours: Prepare
    library: Prepare | None = None
    #: Makes files. It runs in a process of its own, so that its memory is not counted.
    setup: Callable[[Shape], object] | None = None
    #: About what share of its time on the fewest rows does not depend on the data.
    fixed: float = 0.0

    @property
    def sized(self) -> bool:
        """Whether the size of the data matters to it."""
        return self.fixed < 1


class Figure(NamedTuple):
    """One measurement."""

    seconds: float
    megabytes: float


@dataclass
class Series:
    """One side of a case at one width: for each number of rows, a figure or why there is none."""

    case: Case
    prepare: Prepare
    features: int
    rows: list[int]
    cells: list[Figure | str] = field(default_factory=list)

    def forecast(self) -> float:
        """The seconds of the next size: the worse of a line and a power law through the last."""
        times, n = [cell.seconds for cell in self.cells], self.rows[: len(self.cells) + 1]
        if len(times) < 2:
            fixed = self.case.fixed
            return times[0] * (fixed + (1 - fixed) * n[1] / n[0]) if times else 0.0
        (early, late), (a, b, c) = times[-2:], n[-3:]
        line = late + (late - early) * (c - b) / (b - a)
        return max(late, line, late * (late / early) ** (np.log(c / b) / np.log(b / a)))

    def stop(self, reason: str) -> None:
        """Leave out this size and the larger ones."""
        self.cells += [reason] + ["skipped"] * (len(self.rows) - len(self.cells) - 1)


def synthetic(shape: Shape, n_classes: int = 2) -> tuple[Any, Any]:
    """Overlapping classes of three clusters each, in features from 0 to 1 that mix five causes.

    Of two classes the second has 15% of the rows. Of more, each is half the one before.
    """
    rng = np.random.default_rng(7)
    centres, mixing = rng.normal(size=(n_classes, 3, 5)), rng.normal(size=(5, shape.features))
    shares = np.array([0.85, 0.15]) if n_classes == 2 else 0.5 ** np.arange(n_classes)
    y = rng.choice(n_classes, shape.rows, p=shares / shares.sum())
    causes = 1.5 * centres[y, rng.integers(3, size=shape.rows)] + rng.normal(size=(shape.rows, 5))
    X = rng.normal(size=shape)
    X += causes @ mixing
    X -= X.min(axis=0)
    X /= X.max(axis=0)
    return X, y


def read_options(about: str, *, limit: float, budget: float, jobs: int = 1) -> argparse.Namespace:
    """The command line, which is the same for each script."""
    parser = argparse.ArgumentParser(
        description=about, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("names", nargs="*", default=["*"], metavar="NAME", help="names, or patterns as 'smote*'")
    add("--rows", nargs="+", type=int, default=[500, 5_000, 50_000], help="the lengths")
    add("--features", nargs="+", type=int, default=[10, 100], help="the widths")
    add("--limit", type=float, default=limit, help="seconds for one measurement")
    add("--budget", type=float, default=budget, help="seconds after which none starts")
    add("--jobs", type=int, default=jobs, help="measurements at a time")
    options = parser.parse_args()
    if min(*options.rows, *options.features, options.limit, options.budget, options.jobs) <= 0:
        parser.error("every number must be positive")
    options.rows = sorted(set(options.rows))
    return options


def chosen(cases: list[Case], patterns: list[str]) -> list[Case]:
    """The cases whose name, or its first word, matches a pattern."""

    def matches(case: Case, pattern: str) -> bool:
        return fnmatchcase(case.name, pattern) or fnmatchcase(case.name.split()[0], pattern)

    for pattern in patterns:
        if not any(matches(case, pattern) for case in cases):
            sys.exit(f"Nothing is named {pattern!r}. There are: {', '.join(c.name for c in cases)}")
    return [case for case in cases if any(matches(case, pattern) for pattern in patterns)]


def measure(
    cases: list[Case], options: argparse.Namespace, clock: Callable[[], float] = time.perf_counter
) -> list[list[Series]]:
    """For each case and width, our series and then the library's if there is one."""
    lines = [
        [
            Series(case, prepare, features, options.rows if case.sized else options.rows[:1])
            for prepare in filter(None, (case.ours, case.library))
        ]
        for case in cases
        for features in (options.features if case.sized else options.features[:1])
    ]
    order, end = count(), time.monotonic() + options.budget
    waiting = [(0.0, next(order), series) for line in lines for series in line]
    running: dict[Connection, tuple[Series, Any]] = {}
    try:
        while waiting or running:
            if waiting and len(running) < options.jobs:
                forecast, _, series = heapq.heappop(waiting)
                if forecast > options.limit:
                    series.stop(f"skipped, ~{forecast:,.0f} s")
                elif time.monotonic() + forecast > end:
                    series.stop("out of budget")
                else:
                    answer, child = _start(series, options.limit, clock)
                    running[answer] = series, child
                continue
            for answer in wait(list(running)):
                series, child = running.pop(answer)
                if isinstance(cell := _finish(answer, child, options.limit), str):
                    series.stop(cell)
                    continue
                series.cells.append(cell)
                if len(series.cells) < len(series.rows):
                    heapq.heappush(waiting, (series.forecast(), next(order), series))
    finally:
        for _, child in running.values():
            _end(child)
    return lines


def _start(series: Series, limit: float, clock: Callable[[], float]) -> tuple[Connection, Any]:
    answer, reply = _FORK.Pipe(duplex=False)
    shape = Shape(series.rows[len(series.cells)], series.features)
    child = _FORK.Process(target=_child, args=(series, shape, limit, clock, reply))
    child.start()
    reply.close()
    return answer, child


def _finish(answer: Connection, child: Any, limit: float) -> Figure | str:
    cell = None
    with answer, suppress(EOFError):
        cell = answer.recv()
    _end(child)
    return cell or (f"over {limit:g} s" if child.exitcode == -signal.SIGALRM else "died")


def _end(child: Any) -> None:
    """End the child and whatever it has started."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    child.join()


def _child(
    series: Series, shape: Shape, limit: float, clock: Callable[[], float], reply: Connection
) -> None:
    os.setpgrp()
    warnings.simplefilter("ignore")
    try:
        if series.case.setup and not _set_up(series.case.setup, shape, _SETUP_LIMITS * limit):
            reply.send("no input")
            return
        signal.setitimer(signal.ITIMER_REAL, _SETUP_LIMITS * limit)
        task = series.prepare(shape)
        before, times = _peak(), []
        while sum(times) < _REPEAT_SECONDS and len(times) < _MOST_REPEATS:
            # With no handler, the signal ends even a compiled loop.
            signal.setitimer(signal.ITIMER_REAL, limit)
            start = clock()
            outcome = task()
            times.append(clock() - start)
            if len(times) == 1:
                own = isinstance(outcome, OwnProcess)
                megabytes = outcome.megabytes if own else _peak() - before
        reply.send(Figure(min(times), megabytes))
    except Exception as error:
        print(f"{series.case.name} at {shape}: {error!r}", file=sys.stderr, flush=True)
        reply.send(f"raised {type(error).__name__}")


def _set_up(setup: Callable[[Shape], object], shape: Shape, limit: float) -> bool:
    maker = _FORK.Process(target=setup, args=(shape,))
    maker.start()
    maker.join(limit)
    return maker.exitcode == 0


def _peak() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _MAXRSS_PER_MB


class OwnProcess(NamedTuple):
    """What a task returns if it ran as a process of its own."""

    megabytes: float


def wait_for(pid: int) -> tuple[int, OwnProcess]:
    """A process's exit status, and the peak memory of it or of its largest worker."""
    _, status, usage = os.wait4(pid, 0)
    return os.waitstatus_to_exitcode(status), OwnProcess(usage.ru_maxrss / _MAXRSS_PER_MB)
