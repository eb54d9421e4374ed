"""Which trials the store lacks, and how they are grouped into jobs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby, zip_longest
from typing import NamedTuple, cast

from imbrun.data.dataset import Dataset
from imbrun.engine.fold import feature_settings
from imbrun.engine.work import Job, Task, TrialId, Work
from imbrun.protocol.conditions import Levels, of_stages
from imbrun.store import Identity, Status, Store, Trial
from imbrun.study.method import settings_of
from imbrun.study.plan import Cell, Plan
from imbrun.study.user_code.loaded import LoadedFile

_CHANGES = {
    "data": "the data changed",
    "code": "the code of the method or the protocol changed",
    "libraries": "a numeric library has another version",
}


class _Due(NamedTuple):
    """A cell with its repeats, and the repeats and folds that it has finished."""

    key: str
    repeats: int
    finished: set[tuple[int, int]]


class Schedule:
    """The work that a plan still needs. Jobs are made as they are asked for."""

    def __init__(self, plan: Plan, identities: list[Identity | None], store: Store) -> None:
        self.work = Work(plan.config.seed, {}, plan.config.timeout)
        self.n_reused = self.n_trials = 0
        #: Why trials that were run before are run again, with their number.
        self.reasons: Counter[str] = Counter()
        #: Stored trials that loaded a file which has changed, and shelved ones that are true again.
        self.outdated: list[Trial] = []
        self.revived: list[Trial] = []
        self._is_unchanged = cache(lambda file, files: LoadedFile(*file).is_unchanged(files.root))
        # Cells that differ only in their names share their trials, as many as the longest needs.
        cells: dict[Identity, Cell] = {}
        for cell, identity in zip(plan.cells, identities, strict=True):
            if identity and (identity not in cells or cell.repeats > cells[identity].repeats):
                cells[identity] = cell
        strands = defaultdict(list)
        for identity, cell in cells.items():
            dataset = cast("Dataset", plan.datasets[cell.dataset])
            split = plan.splits[cell.dataset]
            n_trials = cell.repeats * split.n_folds
            finished = self._finished(store, cell, identity, n_trials)
            self.n_reused += len(finished)
            self.n_trials += n_trials - len(finished)
            if len(finished) < n_trials:
                task = Task(dataset, split, cell.levels, cell.method, cell.leaky)
                self.work.tasks[identity.key] = task
                damage = of_stages(cell.levels, "rows", "values")
                shared = dataset.digest, damage, cell.leaky, feature_settings(cell.method)
                strands[shared].append(_Due(identity.key, cell.repeats, finished))
        #: Cells that make one job on each fold or, if they leak, on each repeat.
        self._strands = [
            sorted(strand, key=lambda due: self._sample(due.key)) for strand in strands.values()
        ]

    def _finished(
        self, store: Store, cell: Cell, identity: Identity, n_trials: int
    ) -> set[tuple[int, int]]:
        stored = store.statuses(identity.key)
        n_damaged = store.damaged[identity.key]
        if not (stored or n_damaged) and (before := store.forerunner(cell.dataset, identity)):
            changed = [
                why
                for part, why in _CHANGES.items()
                if getattr(before, part) != getattr(identity, part)
            ]
            self.reasons[" and ".join(changed)] += n_trials
        if cell.method.snapshots:
            self._check_loaded(store, cell, identity.key, stored)
        wanted = {seeds: status for seeds, status in stored.items() if seeds[0] < cell.repeats}
        self.reasons += Counter("they failed before" for s in wanted.values() if s == "failed")
        if n_lost := min(n_damaged, n_trials - len(wanted)):
            self.reasons["their stored values are damaged"] += n_lost
        return {seeds for seeds, status in wanted.items() if status != "failed"}

    def _check_loaded(
        self, store: Store, cell: Cell, key: str, stored: dict[tuple[int, int], Status]
    ) -> None:
        """Leave in `stored` the trials that ran with the user's files as they are now."""
        snapshots = cell.method.snapshots

        def is_current(trial: Trial) -> bool:
            loaded = trial.outcome.loaded.items()
            return all(
                self._is_unchanged(f, snapshots[name]) for name, files in loaded for f in files
            )

        outdated = [t for t in store.trials(key) if t.status != "failed" and not is_current(t)]
        self.outdated += outdated
        for trial in outdated:
            del stored[trial.repeat, trial.fold]
        for trial in filter(is_current, store.shelved(key)):
            if stored.get((trial.repeat, trial.fold), "failed") == "failed":
                stored[trial.repeat, trial.fold] = trial.status
                self.revived.append(trial)
        again = [
            t for t in outdated if t.repeat < cell.repeats and (t.repeat, t.fold) not in stored
        ]
        self.reasons += Counter("a module that the method loaded has changed" for _ in again)

    def _sample(self, cell: str) -> tuple[tuple[str, ...], Levels]:
        """Cells that agree in this share their sample."""
        task = self.work.tasks[cell]
        return settings_of(task.method.sampler), of_stages(task.levels, "labels")

    def jobs(self, n_workers: int = 1) -> Iterator[Job]:
        """Fold by fold, so that the pace is even and a study cut short has all its cells."""
        repeats = [due.repeats for strand in self._strands for due in strand]
        last: list[Job] = []
        for repeat in range(max(repeats, default=0)):
            for turn in zip_longest(*(self._jobs(strand, repeat) for strand in self._strands)):
                for job in filter(None, turn):
                    last.append(job)
                    if len(last) == n_workers:
                        yield from last
                        last = []
        yield from self._divide(last, n_workers)

    def _jobs(self, strand: list[_Due], repeat: int) -> Iterator[Job]:
        task = self.work.tasks[strand[0].key]
        by_fold = (
            [
                TrialId(key, repeat, fold)
                for key, repeats, finished in strand
                if repeat < repeats and (repeat, fold) not in finished
            ]
            for fold in range(task.split.n_folds)
        )
        if task.leaky:
            trial_ids = [trial_id for job in by_fold for trial_id in job]
            yield sorted(trial_ids, key=lambda trial_id: self._sample(trial_id.cell)[0])
        else:
            yield from by_fold

    def _divide(self, jobs: list[Job], n_workers: int) -> list[Job]:
        """Cut the last jobs by sample, then by cell, while some workers would have none."""
        if len(jobs) < n_workers:
            jobs = [
                list(part)
                for job in jobs
                for _, part in groupby(job, lambda t: self._sample(t.cell))
            ]
        return [[trial_id] for job in jobs for trial_id in job] if len(jobs) < n_workers else jobs
