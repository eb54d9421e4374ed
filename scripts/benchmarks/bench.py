"""Time `imbrun run` against the script that it replaces, on four workloads.

Both run as whole processes on all cores, in turns, each time with an empty results folder.
"""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from processes import IMBRUN, Cost, cost_of
from sklearn.datasets import make_classification

from imbrun.data.load import load
from imbrun.data.spec import DataSpec

SCRIPT = Path(__file__).resolve().with_name("plain_script.py")
DATA = {
    "ionosphere": DataSpec(name="ionosphere"),
    "yeast": DataSpec(name="yeast", positive=["ME3"]),
    "satimage": DataSpec(name="satimage"),
    "satimage4": DataSpec(name="satimage", positive=["4"]),
}
PLAIN = {"label_ratio": [1], "missing_rate": 0, "imputer": "none", "sampler": ["smote"]}
WORKLOADS: dict[str, dict[str, Any]] = {
    "1 few labels": {
        "dataset": ["ionosphere.csv", "yeast.csv"],
        "protocol": {"kind": "holdout", "repeats": 100},
        "label_ratio": [0.05, 0.1, 0.15],
        "sampler": ["none", "smote"],
        "classifier": ["cart", "adaboost"],
    },
    "2 holes": {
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
}


def save_data(folder: Path) -> None:
    """Both sides read the same CSV files."""
    tables = {name: ((data := load(spec)).X, data.y) for name, spec in DATA.items()}
    tables["synthetic"] = make_classification(
        100_000, 20, n_informative=10, weights=[0.9], random_state=0
    )
    for name, (X, y) in tables.items():
        frame = pd.DataFrame(X).add_prefix("x").assign(**{"class": y})
        frame.to_csv(folder / f"{name}.csv", index=False, float_format="%.6g")


def compare_scores(ours: Path, theirs: Path) -> tuple[float, float, float]:
    """Both mean scores, and the largest gap in any cell in standard errors of the difference."""
    cells = pd.read_csv(ours / "summary.csv").merge(
        pd.read_csv(theirs / "summary.csv", dtype={"label_ratio": float}),
        "outer",
        ["dataset", "label_ratio", "method", "metric"],
    )
    errors = np.hypot(cells["std_x"], cells["std_y"]) / np.sqrt(cells["trials"])
    gaps = (cells["mean_x"] - cells["mean_y"]).abs() / errors
    return cells["mean_x"].mean(), cells["mean_y"].mean(), gaps.max(skipna=False)


def median(costs: list[Cost]) -> Cost:
    """Each figure's median."""
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", default=list("1234"), help="the workloads")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each side")
    options = parser.parse_args()
    print(
        "| Workload | Script | imbrun | Speed-up | Memory | Mean score | Largest gap | Compiling |"
    )
    print("|---|---|---|---|---|---|---|---|")
    gains = []
    with tempfile.TemporaryDirectory() as name:
        save_data(folder := Path(name))
        for title in (title for title in WORKLOADS if title[0] in options.numbers):
            work, config = folder / title, folder / "study.yaml"
            config.write_text(json.dumps(PLAIN | WORKLOADS[title]))
            run, kernels = (IMBRUN, "run", config, "--out"), str(work / "kernels")
            first = cost_of(*run, work / "first", folder=folder, NUMBA_CACHE_DIR=kernels)
            turns = [
                (
                    cost_of(sys.executable, SCRIPT, config, work / f"script{n}", folder=folder),
                    cost_of(*run, work / f"imbrun{n}", folder=folder, NUMBA_CACHE_DIR=kernels),
                )
                for n in range(options.rounds)
            ]
            script, ours = (median(list(side)) for side in zip(*turns, strict=True))
            mean, their_mean, gap = compare_scores(work / "imbrun0", work / "script0")
            gains.append(script.seconds / ours.seconds)
            print(
                f"| {title} | {script.seconds:.1f} s | {ours.seconds:.1f} s | {gains[-1]:.1f}× "
                f"| {ours.megabytes:.0f} against {script.megabytes:.0f} MB "
                f"| {mean:.3f} against {their_mean:.3f} | {gap:.1f} "
                f"| {first.seconds - ours.seconds:.0f} s |",
                flush=True,
            )
    print(f"\nGeometric mean of the speed-ups: {statistics.geometric_mean(gains):.1f}×")


if __name__ == "__main__":
    main()
