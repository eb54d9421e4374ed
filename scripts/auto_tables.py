"""Set `auto` against the rivals of configs/keel.yaml on each table of a folder.

A table is a file NAME.csv or NAME.csv.gz whose last column is the class. Needs imbrun[boosting].
"""

import argparse
from pathlib import Path

import pandas as pd
import yaml

import imbrun

KEEL = Path(__file__).parent.parent / "configs" / "keel.yaml"
#: Each metric, and the `metric` of `auto` that it is measured with.
OURS = {"f_value": "f_value", "g_mean": "g_mean", "mcc": "mcc", "pr_auc": "mcc"}


def study(files: list[Path]) -> dict[str, object]:
    """The KEEL study on these files, once and without the single trees."""
    config = yaml.safe_load(KEEL.read_text(encoding="utf-8"))
    config["dataset"] = [{"path": str(file.resolve()), "target": "last"} for file in files]
    config["protocol"]["repeats"] = 1
    config["methods"] = {
        name: steps for name, steps in config["methods"].items() if "classifier" in steps
    }
    return config | {"name": "auto_tables", "tables": None, "figures": []}


def against_best_rival(summary: pd.DataFrame, metric: str) -> pd.DataFrame:
    """For each table and for their mean, `auto` beside the rival that is best there."""
    is_shown = (summary.method != "Auto") | (summary["classifier.metric"] == OURS[metric])
    shown = summary[is_shown & (summary.metric == metric)]
    scores = shown.pivot(index="dataset", columns="method", values="mean")
    scores.loc["mean"] = scores.mean(skipna=False)
    ours, rivals = scores["Auto"], scores.drop(columns="Auto")
    best = rivals.max(axis=1)
    return pd.DataFrame(
        {"auto": ours, "best rival": rivals.idxmax(axis=1), "its score": best, "lead": ours - best}
    )


def main() -> None:
    """Run the study, or what is left of it, and print a table for each metric."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the tables are")
    parser.add_argument("--out", type=Path, help="the results folder (results/auto_tables)")
    parser.add_argument("--jobs", type=int, help="worker processes (all cores)")
    options = parser.parse_args()
    files = sorted([*options.folder.glob("*.csv"), *options.folder.glob("*.csv.gz")])
    if not files:
        parser.error(f"{options.folder} has no .csv or .csv.gz file.")
    summary = imbrun.run(study(files), out=options.out, jobs=options.jobs)
    for metric in OURS:
        print(f"\n{metric}\n{against_best_rival(summary, metric).round(3).to_string()}")


if __name__ == "__main__":
    main()
