"""How `imbrun run` grows: with trials, with workers and with rows."""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd
from timing import IMBRUN, Cost, Shape, cost_of, print_header, print_row, save_csv, synthetic

#: A classifier that does nothing, so that all time is the runner's own.
IDLE = """
class Idle:
    def __init__(self, number=0): pass
    def fit(self, X, y): pass
    def predict(self, X): return [0] * len(X)
"""


def run(folder: Path, config: dict[str, Any], jobs: int) -> tuple[Cost, pd.DataFrame]:
    """The cost of a study with an empty store, and its trials."""
    (folder / "study.yaml").write_text(json.dumps(config))
    with tempfile.TemporaryDirectory(dir=folder) as out:
        cost = cost_of(IMBRUN, "run", "study.yaml", "--out", out, "--jobs", jobs, folder=folder)
        return cost, pd.read_csv(Path(out, "trials.csv"))


def trials(folder: Path) -> None:
    """200,000 trials that cost nothing themselves."""
    (folder / "idle.py").write_text(IDLE)
    config = {
        "dataset": "haberman",
        "protocol": {"folds": 10, "repeats": 1000},
        "classifier": {"name": "idle.py:Idle", "number": {"sweep": list(range(20))}},
    }
    cost, ran = run(folder, config, jobs=1)
    print(
        f"{len(ran):,} idle trials on one worker: {cost.seconds:.0f} s, or "
        f"{1000 * cost.seconds / len(ran):.2f} ms each with start-up and outputs. "
        f"Memory peaks at {cost.megabytes:.0f} MB."
    )


def workers(folder: Path) -> None:
    """A long study on one worker and on two."""
    config = {
        "dataset": {"name": "satimage", "positive": 4},
        "protocol": {"folds": 10, "repeats": 10},
        "sampler": ["none", "smote"],
        "classifier": ["cart", "adaboost", "random_forest"],
    }
    run(folder, config | {"protocol": {"folds": 2}}, jobs=1)  # Compiles.
    one, two = (run(folder, config, jobs)[0].seconds for jobs in (1, 2))
    print(f"One worker: {one:.1f} s. Two: {two:.1f} s, which is {one / two:.2f} times as fast.")


def rows(folder: Path) -> None:
    """SMOTE and a tree on 2 folds of 10 features."""
    print_header("Rows", "Whole run", "SMOTE, a fold", "Tree, a fold", "Memory")
    config = {"dataset": "rows.csv", "protocol": {"folds": 2}, "sampler": "smote"}
    for n_rows in (1_000, 100_000, 300_000, 1_000_000):
        save_csv(folder / "rows.csv", *synthetic(Shape(n_rows, 10)))
        cost, ran = run(folder, config | {"classifier": "cart"}, jobs=2)
        sample, fit = ran[["prepare_seconds", "fit_seconds"]].mean()
        times = f"{cost.seconds:.1f} s", f"{sample:.2f} s", f"{fit:.2f} s"
        print_row(f"{n_rows:,}", *times, f"{cost.megabytes:,.0f} MB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (trials, workers, rows)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    with tempfile.TemporaryDirectory() as name:
        for part in parser.parse_args().parts:
            parts[part](Path(name))
