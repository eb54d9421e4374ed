"""Running some cells of a results folder again, and comparing them with its summary."""

import csv
import json
import math
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from imbrun.data.dataset import Dataset
from imbrun.engine.dispatch.execution import Observer, Options, execute
from imbrun.engine.dispatch.schedule import Schedule
from imbrun.errors import InputError, suggest
from imbrun.ownership import last_run
from imbrun.report.cells import CellResult, summarise
from imbrun.report.writers.destination import PARTIAL_FOLDER, QUICK_FOLDER
from imbrun.report.writers.folder import MANIFEST, SUMMARY
from imbrun.report.writers.summary import SummaryKey, summary_key
from imbrun.runner import identified
from imbrun.store import FILE_NAME, existing_store, open_store
from imbrun.study.document import Document
from imbrun.study.plan import Cell, Plan, make_plan
from imbrun.study.record import Manifest, Value

#: A summary has 12 digits.
_EXACT = 1e-11

#: The rows of a summary for one cell, by metric.
_SummaryRows = dict[str, dict[str, str]]


class Check(NamedTuple):
    """One metric of one cell, as the summary has it and as it comes out now."""

    axes: dict[str, Value]
    metric: str
    stored: float
    measured: float
    #: NaN if a single score leaves no standard error to go by.
    tolerance: float
    #: What else differs, such as the number of finished trials.
    fault: str = ""

    @property
    def undecided(self) -> bool:
        """Whether the two differ with no tolerance to judge that by."""
        return math.isnan(self.tolerance) and abs(self.measured - self.stored) > _EXACT

    @property
    def agrees(self) -> bool:
        """Whether the two are not further apart than the tolerance, or both undefined."""
        if self.fault or math.isnan(self.stored) != math.isnan(self.measured):
            return False
        return not abs(self.measured - self.stored) > self.tolerance


class Verification(NamedTuple):
    """What running some cells again has found."""

    checks: list[Check]
    #: How many cells could have been run again.
    n_cells: int
    #: How this platform differs from that of the results, which keeps the checks from being exact.
    differences: list[str]
    #: The data sets that are no longer those of the manifest.
    changed_data: list[str]

    @property
    def agrees(self) -> bool:
        """Whether nothing contradicts the folder."""
        return not self.changed_data and all(check.agrees for check in self.checks)


class Sampling(NamedTuple):
    """How many cells to draw, and from which data sets if not from all."""

    n_cells: int
    datasets: list[str]
    seed: int


def verify(folder: Path, sampling: Sampling, options: Options, observer: Observer) -> Verification:
    """Run a sample of cells afresh, from the manifest alone. Nothing is written."""
    manifest, rows = _read(folder)
    plan = _plan(folder, manifest)
    summary: dict[SummaryKey, _SummaryRows] = defaultdict(dict)
    for row in rows:
        summary[tuple(row.get(axis, "") for axis in plan.axes)][row["metric"]] = row
    for name in sampling.datasets:
        if name not in plan.datasets:
            raise InputError(f"The study has no data set {name!r}. {suggest(name, plan.datasets)}")
    usable = [
        cell
        for cell in plan.cells
        if cell.dataset in (sampling.datasets or plan.datasets)
        and isinstance(plan.datasets[cell.dataset], Dataset)
        and any(row["mean"] for row in summary[summary_key(plan.axes, cell.axes)].values())
    ]
    if not usable:
        lacking = [why for why in plan.datasets.values() if isinstance(why, str)]
        raise InputError(" ".join([f"{folder} has no score that can be run again.", *lacking]))
    cells = _sample(plan, usable, sampling)
    used = {cell.dataset: plan.datasets[cell.dataset] for cell in cells}
    plan = replace(plan, cells=cells, datasets=used)

    identities, record = identified(plan)
    differences = [
        f"{name} {manifest.versions.get(name, 'unknown')}, now {version}"
        for name, version in record.versions.items()
        if manifest.versions.get(name) != version
    ]
    checks = []
    with open_store(None) as store:
        schedule = Schedule(plan, identities, store, record.metrics)
        observer.begin(record, schedule)
        execute(schedule, store, options, observer)
        for cell, stored in zip(cells, record.cells, strict=True):
            trials = store.trials(str(stored.key), cell.repeats)
            result = summarise(cell.axes, len(trials), trials, record.metrics)
            own = summary[summary_key(plan.axes, cell.axes)]
            checks += [
                _check(result, metric.label, own[metric.label], exact=not differences)
                for metric in record.metrics
                if metric.label in own and not metric.is_time
            ]
    # A metric that a method never had, as the Brier score of an SVM, confirms nothing.
    checks = [check for check in checks if not (check.agrees and math.isnan(check.stored))]
    if not checks:
        raise InputError(f"{folder} has only times, which no second run repeats.")
    hashes = {data.name: data.sha256 for data in manifest.datasets}
    changed = [data.name for data in record.datasets if data.sha256 != hashes.get(data.name)]
    return Verification(checks, len(usable), differences, changed)


def _read(folder: Path) -> tuple[Manifest, list[dict[str, str]]]:
    path = folder / MANIFEST
    try:
        manifest = Manifest.model_validate(json.loads(path.read_bytes()))
        path = folder / SUMMARY
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        for row in rows:
            # Raises if a column is absent or holds no number.
            _ = row["metric"], int(row["trials"]), _number(row["mean"]), _number(row["std"])
    except (OSError, ValueError, LookupError, TypeError, csv.Error) as error:
        cause = getattr(error, "strerror", None) or "It is not as imbrun wrote it"
        raise InputError(f"{path}: {cause}. Give a folder that `imbrun run` has made.") from error
    return manifest, rows


def _plan(folder: Path, manifest: Manifest) -> Plan:
    # Outputs that were written beside better ones lie one level below their store.
    beside = folder.name in (QUICK_FOLDER, PARTIAL_FOLDER) and (folder.parent / FILE_NAME).is_file()
    home = folder.parent if beside else folder
    start = home / (manifest.config_folder or _stored_config_folder(home))
    # These choose no cell, and are dropped: a verdict needs all cells, and `published` its file.
    figures = [f for f in manifest.config.get("figures", []) if f.get("kind") != "published"]
    config = manifest.config | {"published": None, "verdict": None, "figures": figures}
    config["predictions"] = False
    document = Document(config, start.resolve() / MANIFEST)
    try:
        return make_plan(document, quick=manifest.quick, skip_unavailable=True)
    except InputError as error:
        raise InputError(str(error).replace(str(document.path), str(folder / MANIFEST))) from error


def _stored_config_folder(folder: Path) -> str:
    """The folder of a config on another drive, which only the store knows."""
    with suppress(InputError), existing_store(folder) as store:
        if last := last_run(store):
            return last.config_folder or ""
    return ""


def _sample(plan: Plan, cells: list[Cell], sampling: Sampling) -> list[Cell]:
    """Random cells, more likely of small data sets. No method comes twice before each has come."""
    rng = np.random.default_rng(sampling.seed)
    sizes = {name: data.X.size for name, data in plan.datasets.items() if isinstance(data, Dataset)}
    # Each cell draws a wait that grows with its cost, and the shortest waits are taken.
    waits = [rng.exponential(sizes[cell.dataset] * cell.repeats) for cell in cells]
    turns, order = Counter[Value](), []
    for at in np.argsort(waits):
        turns[cells[at].axes["method"]] += 1
        order.append((turns[cells[at].axes["method"]], waits[at], at))
    taken = sorted(at for _turn, _wait, at in sorted(order)[: sampling.n_cells])
    return [cells[at] for at in taken]


def _check(result: CellResult, metric: str, row: dict[str, str], *, exact: bool) -> Check:
    (mean, spread), stored_spread = result.score(metric), _number(row["std"])
    fault, tolerance = "", _EXACT
    if not exact:
        tolerance += stored_spread / math.sqrt(len(result.samples.get(metric, [0])))
    if result.done != int(row["trials"]):
        causes = "".join(f"; {cause}" for cause in result.failed)
        fault = f"{result.done} trials are done, not {row['trials']}{causes}"
    elif exact and abs(spread - stored_spread) > _EXACT:
        fault = f"the standard deviation is {spread:.6g}, not {stored_spread:.6g}"
    return Check(result.axes, metric, _number(row["mean"]), mean, tolerance, fault)


def _number(text: str) -> float:
    return float(text or "nan")
