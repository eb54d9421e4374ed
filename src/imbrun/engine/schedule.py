"""Which trials the store lacks, and how they are grouped into jobs."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from imbrun.data.dataset import Dataset
from imbrun.engine.pipeline import needs_complete_rows
from imbrun.engine.trial import Job, Task
from imbrun.protocol.damage import Damage
from imbrun.protocol.seeds import Draw
from imbrun.store import Identity, Store
from imbrun.study.method import settings_of
from imbrun.study.plan import Plan

_CHANGES = {
    "data": "the data changed",
    "code": "the code of the method or the protocol changed",
    "libraries": "a numeric library has another version",
}


class _Strand(NamedTuple):
    """Cells that make one job on each fold, each with the folds that it has finished."""

    dataset: Dataset
    damage: Damage
    tasks: list[tuple[Task, set[tuple[int, int]]]]


class Schedule:
    """The work that a plan still needs. Jobs are made as they are asked for."""

    def __init__(self, plan: Plan, identities: list[Identity | None], store: Store) -> None:
        self._plan = plan
        self.n_reused = self.n_trials = 0
        #: Why trials that were run before are run again, with their number.
        self.reasons: Counter[str] = Counter()
        strands: dict[Any, _Strand] = {}
        seen = set()
        for cell, identity in zip(plan.cells, identities, strict=True):
            dataset, method = plan.datasets[cell.dataset], cell.method
            if identity is None or isinstance(dataset, str) or identity in seen:
                continue
            seen.add(identity)
            n_trials = plan.repeats * plan.scheme(dataset).folds
            finished = self._finished(store, cell.dataset, identity, n_trials)
            self.n_reused += len(finished)
            self.n_trials += n_trials - len(finished)
            if len(finished) < n_trials:
                fills = method.imputer is not None or needs_complete_rows(method)
                shared = (
                    identity.data,
                    cell.damage,
                    settings_of(method.imputer, method.scaler),
                    fills,
                )
                strand = strands.setdefault(shared, _Strand(dataset, cell.damage, []))
                strand.tasks.append((Task(identity.key, cell.label_ratio, method), finished))
        self._strands = list(strands.values())

    def _finished(
        self, store: Store, dataset: str, identity: Identity, n_trials: int
    ) -> set[tuple[int, int]]:
        stored = store.statuses(identity.key)
        if not stored and (before := store.forerunner(dataset, identity)):
            changed = [
                why
                for part, why in _CHANGES.items()
                if getattr(before, part) != getattr(identity, part)
            ]
            self.reasons[" and ".join(changed)] += n_trials
        wanted = {draw: status for draw, status in stored.items() if draw[0] < self._plan.repeats}
        self.reasons += Counter("they failed before" for s in wanted.values() if s == "failed")
        return {draw for draw, status in wanted.items() if status != "failed"}

    def tasks(self) -> list[Task]:
        """Each cell that lacks a trial."""
        return [task for strand in self._strands for task, _ in strand.tasks]

    def jobs(self) -> Iterator[Job]:
        """Repeat by repeat, so that the pace is even and a study cut short has all its cells."""
        plan = self._plan
        for repeat in range(plan.repeats):
            for dataset, damage, tasks in self._strands:
                scheme = plan.scheme(dataset)
                for fold in range(scheme.folds):
                    if due := [task for task, done in tasks if (repeat, fold) not in done]:
                        draw = Draw(plan.config.seed, repeat, fold)
                        yield Job(dataset, scheme, damage, draw, due)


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
