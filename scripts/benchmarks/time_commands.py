"""Time each command as a whole process, on a CSV file and five folds of SMOTE and CART."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile, mkdtemp

import numpy as np
from timing import Case, OwnProcess, Shape, chosen, measure, read_options, synthetic, wait_for
from timing_tables import print_tables

# This process imports nothing heavy, because a command's peak memory starts at its parent's.

STUDY = """\
dataset: data.csv
protocol: {kind: kfold, folds: 5}
sampler: smote
classifier: cart
"""
RUN = "run {data}/study.yaml"
#: Each runs in an empty folder. `{data}` holds the table and the config, `{stored}` their results.
COMMANDS = {
    "help": "--help",
    "list datasets": "list datasets",
    "list methods": "list methods",
    "list metrics": "list metrics",
    "init": "init {data}/data.csv",
    "dry-run": RUN + " --dry-run",
    "run": RUN,
    "rerun": RUN + " --out {stored}",
    "report": "report {stored}",
    "verify": "verify {stored}",
}
TOY = Shape(200, 4)


def folder_of(root: Path, shape: Shape) -> Path:
    """Where the files of one shape are."""
    return root / f"{shape.rows}x{shape.features}"


def execute(command: str, root: Path, shape: Shape) -> OwnProcess:
    """Run `imbrun` with these arguments, and raise if it fails."""
    data = folder_of(root, shape)
    words = [word.format(data=data, stored=data / "stored") for word in command.split()]
    with TemporaryFile("w+") as said:
        process = subprocess.Popen(
            [sys.executable, "-m", "imbrun", *words],
            cwd=mkdtemp(dir=root),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=said,
        )
        process.returncode, usage = wait_for(process.pid)
        if process.returncode:
            said.seek(0)
            raise RuntimeError(said.read().strip()[-500:])
    return usage


def setup(command: str, root: Path, shape: Shape) -> None:
    """Make what the command needs. Each step's last file shows that it was finished."""
    data = folder_of(root, shape)
    if "{" in command and not (data / "study.yaml").exists():
        data.mkdir(exist_ok=True)
        header = ",".join([*(f"x{i}" for i in range(shape.features)), "class"])
        table = np.column_stack(synthetic(shape))
        np.savetxt(data / "data.csv", table, "%.6g", ",", header=header, comments="")
        (data / "study.yaml").write_text(STUDY)
    if "{stored}" in command and not (data / "done").exists():
        execute(COMMANDS["rerun"], root, shape)
        (data / "done").touch()


def from_python(root: Path, shape: Shape) -> Callable[[], object]:
    """`imbrun.run` in a session that has used it before."""
    import imbrun

    def run(size: Shape) -> object:
        return imbrun.run(folder_of(root, size) / "study.yaml", out=mkdtemp(dir=root))

    run(TOY)
    return partial(run, shape)


def case(name: str, command: str, root: Path) -> Case:
    """The case of one command."""
    task = partial(execute, command, root)
    files = partial(setup, command, root)
    start_up = 0.95 if "{" in command else 1.0
    return Case(name, lambda shape: partial(task, shape), setup=files, fixed=start_up)


def main() -> None:
    """Measure and print."""
    options = read_options(__doc__, limit=20, budget=130)
    with TemporaryDirectory() as folder:
        root = Path(folder)
        cases = [case(name, command, root) for name, command in COMMANDS.items()]
        cases += [Case("imbrun.run", partial(from_python, root), setup=partial(setup, RUN, root))]
        cases = chosen(cases, options.names)
        setup(COMMANDS["rerun"], root, TOY)  # This compiles the kernels, if need be.
        lines = measure(cases, options)
    memory = "The peak of a command's largest process, and what `imbrun.run` adds to its caller's."
    print_tables("Commands", lines, options.rows, memory)


if __name__ == "__main__":
    main()
