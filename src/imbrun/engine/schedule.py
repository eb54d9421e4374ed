"""Which trials the store lacks, and how they are grouped into jobs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, zip_longest
from typing import Any, NamedTuple, cast

from imbrun.data.dataset import Dataset
from imbrun.engine.pipeline import needs_complete_rows
from imbrun.engine.trial import Job, Task
from imbrun.protocol.damage import Damage
from imbrun.protocol.seeds import Draw
from imbrun.store import Identity, Store
from imbrun.study.method import settings_of
from imbrun.study.plan import Cell, Plan

#: A data set of more values than this makes slow trials.
_LARGE = 1_000_000
_CHANGES = {
    "data": "the data changed",
    "code": "the code of the method or the protocol changed",
    "libraries": "a numeric library has another version",
}


class _Due(NamedTuple):
    """A cell with its repeats, and the repeats and folds that it has finished."""

    task: Task
    repeats: int
    finished: set[tuple[int, int]]

    def lacks(self, repeat: int, fold: int) -> bool:
        return repeat < self.repeats and (repeat, fold) not in self.finished


class _Strand(NamedTuple):
    """Cells that make one job on each fold or, if they leak, on each repeat."""

    dataset: Dataset
    damage: Damage
    leaky: bool
    cells: list[_Due]


class Schedule:
    """The work that a plan still needs. Jobs are made as they are asked for."""

    def __init__(self, plan: Plan, identities: list[Identity | None], store: Store) -> None:
        self._plan = plan
        self.n_reused = self.n_trials = 0
        #: Why trials that were run before are run again, with their number.
        self.reasons: Counter[str] = Counter()
        # Cells that differ only in their names share their trials, as many as the longest needs.
        cells: dict[Identity, Cell] = {}
        for cell, identity in zip(plan.cells, identities, strict=True):
            if identity and (identity not in cells or cell.repeats > cells[identity].repeats):
                cells[identity] = cell
        strands: dict[Any, _Strand] = {}
        for identity, cell in cells.items():
            dataset = cast("Dataset", plan.datasets[cell.dataset])
            n_trials = cell.repeats * plan.scheme(dataset).folds
            finished = self._finished(store, cell, identity, n_trials)
            self.n_reused += len(finished)
            self.n_trials += n_trials - len(finished)
            if len(finished) < n_trials:
                new = _Strand(dataset, cell.damage, cell.leaky, [])
                task = Task(identity.key, cell.label_ratio, cell.method)
                strands.setdefault(_shared(cell, dataset), new).cells.append(
                    _Due(task, cell.repeats, finished)
                )
        self._strands = list(strands.values())

    def _finished(
        self, store: Store, cell: Cell, identity: Identity, n_trials: int
    ) -> set[tuple[int, int]]:
        stored = store.statuses(identity.key)
        if not stored and (before := store.forerunner(cell.dataset, identity)):
            changed = [
                why
                for part, why in _CHANGES.items()
                if getattr(before, part) != getattr(identity, part)
            ]
            self.reasons[" and ".join(changed)] += n_trials
        wanted = {draw: status for draw, status in stored.items() if draw[0] < cell.repeats}
        self.reasons += Counter("they failed before" for s in wanted.values() if s == "failed")
        return {draw for draw, status in wanted.items() if status != "failed"}

    def tasks(self) -> list[Task]:
        """Each cell that lacks a trial."""
        return [cell.task for strand in self._strands for cell in strand.cells]

    def jobs(self) -> Iterator[Job]:
        """Fold by fold, so that the pace is even and a study cut short has all its cells."""
        repeats = [cell.repeats for strand in self._strands for cell in strand.cells]
        for repeat in range(max(repeats, default=0)):
            for turn in zip_longest(*(self._jobs(strand, repeat) for strand in self._strands)):
                yield from filter(None, turn)

    def _jobs(self, strand: _Strand, repeat: int) -> Iterator[Job]:
        dataset, damage, leaky, cells = strand
        scheme, seed = self._plan.scheme(dataset), self._plan.config.seed
        if leaky:
            by_folds = defaultdict(list)
            for cell in cells:
                by_folds[tuple(f for f in range(scheme.folds) if cell.lacks(repeat, f))].append(
                    cell.task
                )
            draw = Draw(seed, repeat, 0)
            yield from (
                Job(dataset, scheme, damage, draw, t, folds)
                for folds, t in by_folds.items()
                if folds
            )
            return
        for fold in range(scheme.folds):
            if tasks := [cell.task for cell in cells if cell.lacks(repeat, fold)]:
                yield Job(dataset, scheme, damage, Draw(seed, repeat, fold), tasks)


def _shared(cell: Cell, dataset: Dataset) -> tuple[object, ...]:
    """What cells must agree in to make one job."""
    method = cell.method
    fills = method.imputer is not None or needs_complete_rows(method)
    steps = [method.imputer, method.scaler]
    # A job is stored only when it ends. Without holes, samplers share too little to wait for.
    if (cell.leaky or dataset.X.size > _LARGE) and not (
        cell.damage.missing_rate or dataset.n_holes
    ):
        steps.append(method.sampler)
    return dataset.digest, cell.damage, cell.leaky, fills, settings_of(*steps)


def divide(jobs: list[Job], n_workers: int) -> list[Job]:
    """Cut jobs by sample, then by trial, while there are fewer than workers to take them."""
    for key in (Task.sample_settings, lambda task: task.cell):
        if len(jobs) < n_workers:
            jobs = [
                job._replace(tasks=list(tasks))
                for job in jobs
                for _, tasks in groupby(sorted(job.tasks, key=key), key)
            ]
    return jobs
