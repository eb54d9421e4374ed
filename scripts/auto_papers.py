"""Set `auto` against the best figures that three papers print, with `metric` set to each figure's.

The papers' own tables have `auto` at its default, one model for all metrics.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import yaml

import imbrun
from imbrun.study.shipped import paper_configs

PAPERS = ["s2maid", "ssc_rifid", "multi_imbalance"]


def study(path: Path, most_repeats: int) -> dict[str, Any]:
    """The paper's study with `auto` alone, and a table against the printed best for each metric."""
    config = yaml.safe_load(path.read_text(encoding="utf-8"))
    [table] = [table for table in config["tables"] if table["name"] == "best_printed"]
    metrics = table.get("metric", config["metrics"])
    config["protocol"]["repeats"] = min(config["protocol"].get("repeats", 1), most_repeats)
    where = {axis: values for axis, values in table["where"].items() if axis != "method"}
    return config | {
        "published": str(path.with_suffix(".csv")),
        "semi_supervised": "none",
        "methods": {name: {"classifier": {"name": "auto", "metric": name}} for name in metrics},
        "cells": "shown",
        "tables": [
            {"name": "scores", "where": where | {"method": metrics}},
            *(
                table | {"name": name, "metric": name, "where": where | {"method": name}}
                for name in metrics
            ),
        ],
        "figures": [],
    }


def against_print(path: Path, most_repeats: int) -> pd.DataFrame:
    """A row for each data set, condition and metric."""
    config, parts = study(path, most_repeats), []
    with TemporaryDirectory() as folder:
        imbrun.run(config, out=folder)
        for metric in config["methods"]:
            table = pd.read_csv(Path(folder, "tables", f"{metric}.csv"))
            ours, printed = (table[table.figure == figure] for figure in ("value", "printed"))
            place = ours.iloc[:, : table.columns.get_loc("figure")]
            scores = {"auto": ours[metric].to_numpy(), "printed": printed[metric].to_numpy()}
            parts.append(place.assign(paper=path.stem, metric=metric, **scores))
    return pd.concat(parts).astype({"auto": float, "printed": float})


def main() -> None:
    """Run the three studies and write one file."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=20, help="the most repeats (%(default)s)")
    parser.add_argument("--out", type=Path, default=Path("results/auto_papers.csv"))
    options = parser.parse_args()
    cells = pd.concat(against_print(p, options.repeats) for p in paper_configs(PAPERS).values())
    last = ["metric", "best printed by", "printed", "auto"]
    cells = cells[["paper", *cells.columns.drop(["paper", *last]), *last]]
    cells.round(4).to_csv(options.out, index=False)
    is_ahead = cells.auto > cells.printed
    for name, ahead in [*is_ahead.groupby(cells.paper, sort=False), ("all", is_ahead)]:
        print(f"{name}: ahead in {ahead.sum()} of {len(ahead)} ({ahead.mean():.0%})")


if __name__ == "__main__":
    main()
