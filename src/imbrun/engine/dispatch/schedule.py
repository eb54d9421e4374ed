"""Which trials the store lacks, and how they are grouped into jobs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby, zip_longest
from typing import NamedTuple, cast

from imbrun.data.dataset import Dataset
from imbrun.engine.scoring import Scoring
from imbrun.engine.work import Job, Task, TrialId, Work
from imbrun.protocol.conditions import Levels, of_stages
from imbrun.store import Identity, Status, Store, Trial
from imbrun.study.method import settings_of
from imbrun.study.metrics import MetricSpec
from imbrun.study.plan import Cell, Plan
from imbrun.study.user_code.loaded import LoadedFile

_CHANGES = {
    "data": "the data changed",
    "code": "the code of the method or the protocol changed",
    "libraries": "a numeric library has another version",
}
_NOT_KEPT = "the store lacks their predictions, which new metrics and curves need"


class _PendingCell(NamedTuple):
    """A cell with its repeats, and the repeats and folds that it has finished."""

    key: str
    repeats: int
    finished: set[tuple[int, int]]


class Schedule:
    """The work that a plan still needs. Jobs are made as they are asked for."""

    def __init__(
        self,
        plan: Plan,
        identities: list[Identity | None],
        store: Store,
        metrics: list[MetricSpec],
    ) -> None:
        self.work = Work(plan.config.seed, {}, plan.config.timeout)
        self.n_reused = self.n_trials = 0
        #: The number of trials that each cell of the work lacks.
        self.n_pending: dict[str, int] = {}
        #: Why trials that were run before are run again, with their number.
        self.reasons: Counter[str] = Counter()
        #: Stored trials that loaded a user's file which has changed since.
        self.outdated: list[Trial] = []
        #: Archived trials whose files are again as they were.
        self.restored: list[Trial] = []
        #: Stored trials that lack a metric, which their predictions will give.
        self.unscored: list[tuple[Trial, Scoring]] = []
        self._is_unchanged = cache(lambda file, files: LoadedFile(*file).is_unchanged(files.root))
        # Cells that differ only in their names share their trials, as many as the longest needs.
        cells: dict[Identity, Cell] = {}
        single_split = set()
        for cell, identity in zip(plan.cells, identities, strict=True):
            if plan.splits[cell.dataset].tests_same_rows(cell.repeats):
                single_split.add(identity)
            if identity and (identity not in cells or cell.repeats > cells[identity].repeats):
                cells[identity] = cell
        groups = defaultdict(list)
        for identity, cell in cells.items():
            dataset = cast("Dataset", plan.datasets[cell.dataset])
            split = plan.splits[cell.dataset]
            n_trials = cell.repeats * split.n_folds
            scoring = Scoring.of(
                metrics, single_split=identity in single_split, keep=plan.config.predictions
            )
            finished = self._finished(store, cell, identity, n_trials, scoring)
            self.n_reused += len(finished)
            self.n_trials += n_trials - len(finished)
            if len(finished) < n_trials:
                from imbrun.engine.fold import feature_settings  # This imports scikit-learn.

                task = Task(dataset, split, cell.levels, cell.method, cell.leaky, scoring)
                self.work.tasks[identity.key] = task
                self.n_pending[identity.key] = n_trials - len(finished)
                damage = of_stages(cell.levels, "rows", "values")
                shared = dataset.digest, damage, cell.leaky, feature_settings(cell.method)
                groups[shared].append(_PendingCell(identity.key, cell.repeats, finished))
        #: The cells of a group share a job on each fold or, if they are leaky, on each repeat.
        self._groups = [
            sorted(group, key=lambda pending: self._sample_key(pending.key))
            for group in groups.values()
        ]

    def _finished(
        self, store: Store, cell: Cell, identity: Identity, n_trials: int, scoring: Scoring
    ) -> set[tuple[int, int]]:
        stored = store.statuses(identity.key)
        n_damaged = store.damaged[identity.key]
        before = None if stored or n_damaged else store.previous_identity(cell.dataset, identity)
        if before:
            changed = [
                why
                for part, why in _CHANGES.items()
                if getattr(before, part) != getattr(identity, part)
            ]
            if scoring.keeps_predictions and store.without_predictions(before.key):
                changed.append(_NOT_KEPT)
            self._add_reason(" and ".join(changed), n_trials)
        elif store.format == 1 and not stored:
            self._add_reason("the stored trials are of imbrun 0.2, whose code differs", n_trials)
        if cell.method.snapshots:
            self._check_loaded(store, cell, identity.key, stored)
        wanted = {split: status for split, status in stored.items() if split[0] < cell.repeats}
        self._add_reason("they failed before", list(wanted.values()).count("failed"))
        self._add_reason("their stored values are damaged", min(n_damaged, n_trials - len(wanted)))
        finished = {split for split, status in wanted.items() if status != "failed"}
        return finished - self._need_predictions(store, identity.key, finished, scoring)

    def _need_predictions(
        self, store: Store, key: str, finished: set[tuple[int, int]], scoring: Scoring
    ) -> set[tuple[int, int]]:
        """The finished trials that must run again for their predictions. Note the unscored ones."""
        not_kept = store.without_predictions(key) & finished
        again = set(not_kept) if scoring.keeps_predictions else set()
        if scoring.of_rows or scoring.of_resamples:
            trials = {(trial.repeat, trial.fold): trial for trial in store.trials(key)}
            trials |= {(t.repeat, t.fold): t for t in self.restored if t.cell == key}
            for split in sorted(finished - again):
                trial = trials[split]
                if trial.status != "done" or not scoring.is_lacking_in(trial.outcome):
                    continue
                if split in not_kept:
                    again.add(split)
                else:
                    self.unscored.append((trial, scoring))
        self._add_reason(_NOT_KEPT, len(again))
        return again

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
        for trial in filter(is_current, store.archived(key)):
            if stored.get((trial.repeat, trial.fold), "failed") == "failed":
                stored[trial.repeat, trial.fold] = trial.status
                self.restored.append(trial)
        again = [
            t for t in outdated if t.repeat < cell.repeats and (t.repeat, t.fold) not in stored
        ]
        self._add_reason("a module that the method loaded has changed", len(again))

    def _add_reason(self, reason: str, n_trials: int) -> None:
        if n_trials:
            self.reasons[reason] += n_trials

    def _sample_key(self, cell: str) -> tuple[tuple[str, ...], Levels]:
        """Cells with the same key share their sampled rows."""
        task = self.work.tasks[cell]
        return settings_of(task.method.sampler), of_stages(task.levels, "labels")

    def jobs(self, n_workers: int = 1) -> Iterator[Job]:
        """Fold by fold, so that the pace is even and a study cut short has all its cells."""
        repeats = [pending.repeats for group in self._groups for pending in group]
        batch: list[Job] = []
        for repeat in range(max(repeats, default=0)):
            for one_of_each_group in zip_longest(
                *(self._jobs(group, repeat) for group in self._groups)
            ):
                for job in filter(None, one_of_each_group):
                    batch.append(job)
                    if len(batch) == n_workers:
                        yield from batch
                        batch = []
        yield from self._split_last(batch, n_workers)

    def _jobs(self, group: list[_PendingCell], repeat: int) -> Iterator[Job]:
        task = self.work.tasks[group[0].key]
        by_fold = (
            [
                TrialId(key, repeat, fold)
                for key, repeats, finished in group
                if repeat < repeats and (repeat, fold) not in finished
            ]
            for fold in range(task.split.n_folds)
        )
        if task.leaky:
            trial_ids = [trial_id for job in by_fold for trial_id in job]
            yield sorted(trial_ids, key=lambda trial_id: self._sample_key(trial_id.cell)[0])
        else:
            yield from by_fold

    def _split_last(self, jobs: list[Job], n_workers: int) -> list[Job]:
        """Cut the batch jobs by sample, then by cell, while some workers would have none."""
        if len(jobs) < n_workers:
            jobs = [
                list(part)
                for job in jobs
                for _, part in groupby(job, lambda t: self._sample_key(t.cell))
            ]
        if len(jobs) < n_workers:
            jobs = [[trial_id] for job in jobs for trial_id in job]
        return jobs
