"""What the benchmarks share: made-up data, two timers and Markdown output. It needs Linux."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from timeit import timeit
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import psutil

IMBRUN = Path(sys.executable).with_name("imbrun")
_SAMPLE_SECONDS = 0.1


class Shape(NamedTuple):
    """The size of a table."""

    rows: int
    features: int

    def __str__(self) -> str:
        return f"{self.rows:,} × {self.features:,}"


def synthetic(shape: Shape, n_classes: int = 2) -> tuple[Any, Any]:
    """Overlapping classes of three clusters each, in features from 0 to 1 that mix five causes.

    Of two classes the second has 15% of the rows. Of more, each is a fixed share of the one before:
    a half or, beyond five classes, so much that the last is a sixteenth of the first.
    """
    rng = np.random.default_rng(7)
    centres, mixing = rng.normal(size=(n_classes, 3, 5)), rng.normal(size=(5, shape.features))
    decline = 0.5 ** min(1, 4 / (n_classes - 1))
    shares = np.array([0.85, 0.15]) if n_classes == 2 else decline ** np.arange(n_classes)
    y = rng.choice(n_classes, shape.rows, p=shares / shares.sum())
    causes = 1.5 * centres[y, rng.integers(3, size=shape.rows)] + rng.normal(size=(shape.rows, 5))
    X = rng.normal(size=shape) + causes @ mixing
    return (X - X.min(axis=0)) / np.ptp(X, axis=0), y


def as_frame(X: Any, y: Any) -> pd.DataFrame:
    """A table with the columns x0, x1 and so on, and then `class`."""
    return pd.DataFrame(X).add_prefix("x").assign(**{"class": y})


def save_csv(path: Path, X: Any, y: Any) -> None:
    """Write rows and their classes, to 6 digits."""
    as_frame(X, y).to_csv(path, index=False, float_format="%.6g")


def best_seconds(
    task: Callable[[], object], clock: Callable[[], float] = time.perf_counter, enough: float = 1
) -> float:
    """The best time of five calls, or of fewer once they have taken `enough` seconds."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < enough:
        times.append(timeit(task, timer=clock, number=1))
    return min(times)


class Cost(NamedTuple):
    """What a command took."""

    seconds: float
    #: The peak sum over its processes, in which a page that they share counts once.
    megabytes: float


def cost_of(*command: object, folder: Path, **variables: str) -> Cost:
    """Run a command in `folder`. Its output is shown only if it fails."""
    sizes, ended = [0], Event()

    def sample_memory(parent: psutil.Process) -> None:
        while not ended.wait(_SAMPLE_SECONDS):
            with suppress(psutil.Error):
                processes = [parent, *parent.children(recursive=True)]
                sizes.append(sum(each.memory_full_info().pss for each in processes))

    start = time.perf_counter()
    process = psutil.Popen(
        list(map(str, command)),
        cwd=folder,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    Thread(target=sample_memory, args=[process], daemon=True).start()
    output, _ = process.communicate()
    seconds = time.perf_counter() - start
    ended.set()
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{output}")
    return Cost(seconds, max(sizes) / 1e6)


def read_options(about: str, names: Iterable[str], shapes: str) -> tuple[list[str], list[Shape]]:
    """The names and the shapes that the command line chooses. The default is all of these."""
    names = list(names)
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("names", nargs="*", default=names, help=", ".join(names))
    parser.add_argument("--shapes", nargs="+", default=shapes.split(), help=f"default: {shapes}")
    options = parser.parse_args()
    if unknown := set(options.names) - set(names):
        parser.error(f"nothing is named {', '.join(unknown)}. There are: {', '.join(names)}")
    return options.names, [Shape(*map(int, shape.split("x"))) for shape in options.shapes]


def print_header(*titles: object) -> None:
    """Begin a Markdown table."""
    print_row(*titles)
    print_row(*("---" for _ in titles))


def print_row(*cells: object) -> None:
    """Add a row to a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def time_text(seconds: float, library_seconds: float | None = None) -> str:
    """A time and, if the library's is known, how many times as fast that is."""
    text = f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.1f} ms"
    if library_seconds:
        text += f", {library_seconds / seconds:.3g}×"
    return text
