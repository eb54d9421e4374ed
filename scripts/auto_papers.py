"""Run `auto` under three papers' protocols, and set it beside the highest figure that each prints.

A cell is a data set, a condition and a metric. Its printed figure is the highest of any method in
any of the paper's tables. `auto` runs with `metric` set to the cell's, and sees no test row.
"""

import argparse
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

import imbrun
from imbrun.papers import paper_configs

PAPERS = ["s2maid", "ssc_rifid", "multi_imbalance"]
#: The keys of a paper's config that make its protocol.
PROTOCOL = ["dataset", "protocol", "seed", "label_ratio", "missing_rate", "pollution", "scaler"]
AXES = ["dataset", "label_ratio", "missing_rate", "pollution", "sigma", "metric"]


def highest_printed(path: Path, metrics: list[str]) -> pd.DataFrame:
    """A row for each cell. The file's other rows describe data sets, or hold tests."""
    printed = pd.read_csv(path)
    scores = printed[printed.metric.isin(metrics) & printed.dataset.notna()]
    axes = [axis for axis in AXES if axis in scores]
    best = scores.loc[scores.groupby(axes, dropna=False, sort=False).value.idxmax()]
    return best[[*axes, "method", "value"]].rename(columns={"method": "by", "value": "printed"})


def study(paper: dict[str, Any], cells: pd.DataFrame, most_repeats: int) -> dict[str, Any]:
    """The paper's protocol, with a method for each metric, and only the cells that it prints."""
    config = {key: paper[key] for key in PROTOCOL if key in paper}
    repeats = min(paper["protocol"].get("repeats", 1), most_repeats)
    metrics = cells.metric.unique().tolist()
    shown = {
        axis: cells[axis].dropna().unique().tolist()
        for axis in ("dataset", "sigma")
        if axis in cells
    }
    return config | {
        "protocol": paper["protocol"] | {"repeats": repeats},
        "methods": {name: {"classifier": {"name": "auto", "metric": name}} for name in metrics},
        "metrics": metrics,
        "cells": "shown",
        "tables": [{"name": "scores", "where": shown}],
        "figures": [],
    }


def compare(name: str, path: Path, options: argparse.Namespace) -> pd.DataFrame:
    """Each cell of a paper with the mean of `auto`, which is missing if a trial failed."""
    paper = yaml.safe_load(path.read_text(encoding="utf-8"))
    cells = highest_printed(path.parent / paper["published"], paper["metrics"])
    config = study(paper, cells, options.repeats) | {"name": f"auto_{name}"}
    summary = imbrun.run(config, out=options.out / name, jobs=options.jobs)
    ours = summary[(summary.method == summary.metric) & (summary.failed == 0)]
    axes = [axis for axis in AXES if axis in cells]
    ours = ours[[*axes, "mean", "trials"]].rename(columns={"mean": "auto"})
    cells = cells.merge(ours, on=axes, how="left", validate="one_to_one")
    return cells.assign(paper=name, above=cells.auto > cells.printed)


def main() -> None:
    """Run the studies, or what is left of them, and write cells.csv."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--repeats", type=int, default=20, help="the most repeats (20); S2MAID declares 100"
    )
    parser.add_argument(
        "--out", type=Path, default=Path("results/auto_papers"), help="the folder (%(default)s)"
    )
    parser.add_argument("--jobs", type=int, help="worker processes (all cores)")
    options = parser.parse_args()
    papers = paper_configs(PAPERS).items()
    cells = pd.concat([compare(name, path, options) for name, path in papers])
    cells = cells[["paper", *AXES, "auto", "trials", "printed", "by", "above"]]
    cells.to_csv(options.out / "cells.csv", index=False)
    print(cells.round(4).to_string(index=False, na_rep=""), end="\n\n")
    for name, part in [*cells.groupby("paper", sort=False), ("all", cells)]:
        print(
            f"{name}: above in {part.above.sum()} of {len(part)} cells ({part.above.mean():.0%}); "
            f"{part.auto.isna().sum()} have no score"
        )


if __name__ == "__main__":
    main()
