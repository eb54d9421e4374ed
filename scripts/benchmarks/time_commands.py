"""Time each command as a whole process, on a CSV file and five folds of SMOTE and CART."""

from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import pandas as pd
from timing import (
    IMBRUN,
    best_seconds,
    cost_of,
    print_header,
    print_row,
    read_options,
    save_csv,
    synthetic,
    time_text,
)

import imbrun

STUDY = """\
dataset: data.csv
protocol: {kind: kfold, folds: 5}
sampler: smote
classifier: cart
"""
#: Each runs in an empty folder, whose parent has the data, the config and their stored results.
COMMANDS = {
    "help": "--help",
    "list": "list methods",
    "init": "init ../data.csv",
    "dry-run": "run ../study.yaml --dry-run",
    "run": "run ../study.yaml",
    "rerun": "run ../study.yaml --out ../stored",
    "report": "report ../stored",
    "export": "report ../stored --predictions",
    "predict": "predict ../study.yaml ../data.csv",
    "verify": "verify ../stored",
}
#: Each gets the folder with the data, the config and their stored results.
FROM_PYTHON = {
    "imbrun.run": lambda folder: imbrun.run(folder / "study.yaml", out=mkdtemp(dir=folder)),
    "imbrun.fit": lambda folder: imbrun.fit(folder / "study.yaml"),
    "imbrun.predictions": lambda folder: imbrun.predictions(folder / "stored"),
}
PREDICT = "model.predict"


def measure(name: str, folder: Path) -> str:
    """The cell of one command on the study in `folder`."""
    if name in FROM_PYTHON:
        return time_text(best_seconds(lambda: FROM_PYTHON[name](folder)))
    if name == PREDICT:
        model, rows = imbrun.fit(folder / "study.yaml"), pd.read_csv(folder / "data.csv")
        return time_text(best_seconds(lambda: model.predict(rows)))
    cost = cost_of(IMBRUN, *COMMANDS[name].split(), folder=Path(mkdtemp(dir=folder)))
    return f"{time_text(cost.seconds)}, {cost.megabytes:,.0f} MB"


def main() -> None:
    """Print a Markdown table."""
    all_names = [*COMMANDS, *FROM_PYTHON, PREDICT]
    names, shapes = read_options(__doc__, all_names, "500x10 50000x10 50000x100")
    with TemporaryDirectory() as root:
        folders = [Path(mkdtemp(dir=root)) for _ in shapes]
        for folder, shape in zip(folders, shapes, strict=True):
            save_csv(folder / "data.csv", *synthetic(shape))
            (folder / "study.yaml").write_text(STUDY)
            imbrun.run(folder / "study.yaml", out=folder / "stored")  # This also compiles.
        print_header("Command", *shapes)
        for name in names:
            print_row(f"`{name}`", *(measure(name, folder) for folder in folders))


if __name__ == "__main__":
    main()
