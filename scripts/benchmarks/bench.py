"""Time `imbrun run` against the script that it replaces, on seven workloads.

Both run as whole processes on all cores, in turns, each time with an empty results folder.
With --only, the script is left out and the given `imbrun` programs take turns.
"""

import argparse
import json
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from timing import IMBRUN, Cost, cost_of, print_header, print_row, save_csv

from imbrun.data.load import load
from imbrun.data.spec import DataSpec

SCRIPT = Path(__file__).resolve().with_name("plain_script.py")
DATA = {
    "ionosphere": DataSpec(name="ionosphere"),
    "yeast": DataSpec(name="yeast", positive=["ME3"]),
    "satimage": DataSpec(name="satimage"),
    "satimage4": DataSpec(name="satimage", positive=["4"]),
}
#: Two-class sets of 306 to 5,472 rows, with 2 to 28 rows for each of the minority.
KEEL = ["haberman", "pima", "vehicle1", "yeast4", "segment0", "page-blocks0"]
DATA |= {name: DataSpec(name=f"keel/{name}") for name in KEEL}
USUAL_CLASSIFIERS = ["cart", "knn", "svm", "logistic_regression", "random_forest"]
PLAIN = {"label_ratio": [1], "missing_rate": 0, "imputer": "none", "sampler": ["smote"]}
WORKLOADS: dict[str, dict[str, Any]] = {
    "1 few labels": {
        "dataset": ["ionosphere.csv", "yeast.csv"],
        "protocol": {"kind": "holdout", "repeats": 100},
        "label_ratio": [0.05, 0.1, 0.15],
        "sampler": ["none", "smote"],
        "classifier": ["cart", "adaboost"],
    },
    "2 missing values": {
        "dataset": ["satimage.csv"],
        "protocol": {"kind": "kfold", "folds": 10, "repeats": 3},
        "missing_rate": 0.2,
        "imputer": "knn",
        "classifier": ["cart"],
    },
    "3 forest": {
        "dataset": ["satimage4.csv"],
        "protocol": {"kind": "kfold", "folds": 5, "repeats": 6},
        "sampler": ["none", "smote"],
        "classifier": ["random_forest"],
    },
    "4 many rows": {
        "dataset": ["synthetic.csv"],
        "protocol": {"kind": "kfold", "folds": 5, "repeats": 1},
        "classifier": ["cart", "adaboost"],
    },
    "5 typical paper": {
        "dataset": [f"{name}.csv" for name in KEEL],
        "protocol": {"kind": "kfold", "folds": 5, "repeats": 2},
        "sampler": ["none", "smote", "borderline_smote", "adasyn", "random_under"],
        "classifier": USUAL_CLASSIFIERS,
    },
    "6 gradient boosting": {
        "dataset": [f"{name}.csv" for name in KEEL],
        "protocol": {"kind": "kfold", "folds": 5, "repeats": 4},
        "sampler": ["none", "smote"],
        "classifier": ["gradient_boosting"],
    },
    "7 short": {
        "dataset": [f"{name}.csv" for name in KEEL],
        "protocol": {"kind": "kfold", "folds": 5, "repeats": 1},
        "sampler": ["none", "smote"],
        "classifier": USUAL_CLASSIFIERS,
    },
}


def save_data(folder: Path) -> None:
    """Both sides read the same CSV files."""
    for name, spec in DATA.items():
        data = load(spec)
        save_csv(folder / f"{name}.csv", data.X, data.y)
    X, y = make_classification(100_000, 20, n_informative=10, weights=[0.9], random_state=0)
    save_csv(folder / "synthetic.csv", X, y)


def compare_scores(ours: Path, theirs: Path) -> tuple[float, float, float]:
    """Both mean scores, and the largest gap in any cell in standard errors of the difference."""
    cells = pd.read_csv(ours / "summary.csv").merge(
        pd.read_csv(theirs / "summary.csv", dtype={"label_ratio": float}),
        "outer",
        ["dataset", "label_ratio", "method", "metric"],
    )
    errors = np.hypot(cells["std_x"], cells["std_y"]) / np.sqrt(cells["trials"])
    differences = (cells["mean_x"] - cells["mean_y"]).abs()
    gaps = (differences / errors).mask(differences == 0, 0)  # Both may score 0 in every trial.
    return cells["mean_x"].mean(), cells["mean_y"].mean(), gaps.max(skipna=False)


def run_in_turns(commands: list[list[object]], config: Path, rounds: int) -> list[Cost]:
    """The median cost of each command. The n-th gets the folder `out-n` as its last argument."""
    folder = config.parent
    costs: list[list[Cost]] = [[] for _ in commands]
    for _ in range(rounds):
        for n, command in enumerate(commands):
            out = folder / f"out-{n}"
            shutil.rmtree(out, ignore_errors=True)
            costs[n].append(cost_of(*command, out, folder=folder))
    return [Cost(*np.median(each, axis=0)) for each in costs]


def against_script(configs: dict[str, Path], rounds: int) -> None:
    """Print the table of the script against this installation's imbrun."""
    print_header(
        "Workload",
        "Script",
        "imbrun",
        "Speed-up",
        "Memory",
        "Mean score",
        "Largest gap",
        "Compiling",
    )
    gains = []
    for title, config in configs.items():
        folder = config.parent
        os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(dir=folder)  # So the first run compiles.
        run = [IMBRUN, "run", config, "--out"]
        [first] = run_in_turns([run], config, rounds=1)
        script, ours = run_in_turns([[sys.executable, SCRIPT, config], run], config, rounds)
        mean, their_mean, gap = compare_scores(ours=folder / "out-1", theirs=folder / "out-0")
        gains.append(script.seconds / ours.seconds)
        print_row(
            title,
            f"{script.seconds:.1f} s",
            f"{ours.seconds:.1f} s",
            f"{gains[-1]:.1f}×",
            f"{ours.megabytes:.0f} against {script.megabytes:.0f} MB",
            f"{mean:.3f} against {their_mean:.3f}",
            f"{gap:.1f}",
            f"{first.seconds - ours.seconds:.0f} s",
        )
    print(f"\nGeometric mean of the speed-ups: {statistics.geometric_mean(gains):.1f}×")


def only_imbrun(configs: dict[str, Path], rounds: int, programs: list[Path]) -> None:
    """Print a table with a column for each `imbrun` program."""
    print_header("Workload", *programs)
    for title, config in configs.items():
        runs = [[program.absolute(), "run", config] for program in programs]
        run_in_turns([[*run, "--quick", "--out"] for run in runs], config, rounds=1)  # Compiles.
        costs = run_in_turns([[*run, "--out"] for run in runs], config, rounds)
        print_row(title, *(f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB" for cost in costs))


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", default=list("1234567"), help="the workloads")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each side")
    parser.add_argument("--only", nargs="+", type=Path, metavar="IMBRUN", help="paths of programs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        save_data(folder)
        configs = {t: folder / f"study{t[0]}.yaml" for t in WORKLOADS if t[0] in options.numbers}
        for title, config in configs.items():
            config.write_text(json.dumps(PLAIN | WORKLOADS[title]))
        if options.only:
            only_imbrun(configs, options.rounds, options.only)
        else:
            against_script(configs, options.rounds)


if __name__ == "__main__":
    main()
