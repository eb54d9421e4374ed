"""The protocol that leaks: impute and sample the whole data set, then split and score the result.

It exists to show what this does to a paper's figures, and runs only when a config asks for it.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints
from imbrun.engine import sampling
from imbrun.engine.fold import Fold, LastResultCache, PreparedFold, Problem, prepare
from imbrun.engine.preparation import PreparedRows
from imbrun.engine.sampling import Sample
from imbrun.engine.trial import ScoredFold, attempt, ids_of_rows
from imbrun.engine.work import Job, Task, Work
from imbrun.methods.base import NotApplicableError
from imbrun.protocol import conditions
from imbrun.protocol.damage import ADDED, TrialRows
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.splits import ALWAYS_TRAINS, RowInfo
from imbrun.store import Trial
from imbrun.study.method import settings_of

#: The place of a row that a sampler made.
_NEW = -1


class _Damaged(NamedTuple):
    """All rows under the conditions, shuffled and imputed."""

    rows: TrialRows
    prepared: PreparedFold
    #: Where each row stood before the shuffle. Those that a condition added stood last.
    position: Ints


class _Sampled(NamedTuple):
    """The data set after sampling."""

    X: Floats
    y: Ints
    #: Each row's place in the data set, or `ADDED`.
    origin: Ints
    #: Here outliers have no class, so they train in every fold and are never scored.
    info: RowInfo
    #: As before sampling, but with the sampler's log.
    prepared: PreparedFold


def run_leaky_job(work: Work, job: Job) -> Iterator[Trial]:
    """Run the trials of one repeat, whose folds share each sample."""
    seeds = Seeds(work.seed, job[0].repeat, -1)
    damaged, sampled = LastResultCache[_Damaged](), LastResultCache[_Sampled]()
    folds = LastResultCache[ScoredFold]()

    def make_fold(task: Task, fold: int) -> ScoredFold:
        sampler = settings_of(task.method.sampler)
        rows = damaged.get(None, lambda: _damage(task, seeds))
        data = sampled.get(sampler, lambda: _sample(task, rows, seeds))
        return folds.get((sampler, fold), lambda: _split(task, data, replace(seeds, fold=fold)))

    for trial_id in job:
        task = work.tasks[trial_id.cell]
        without_sampler = task._replace(method=task.method._replace(sampler=None))
        yield attempt(trial_id, without_sampler, partial(make_fold, task, trial_id.fold))


def _damage(task: Task, seeds: Seeds) -> _Damaged:
    data = task.dataset
    rows = TrialRows(data.X, data.y, np.arange(len(data.y)), data.X[:0], data.categorical)
    rows = conditions.apply(task.levels, rows, seeds, "rows")
    position = seeds.generator("order").permutation(len(rows.y))
    rows = conditions.apply(task.levels, rows.take(position), seeds, "values")
    problem = Problem(rows.X, rows.X_test, data.categorical, seeds)
    return _Damaged(rows, prepare(problem, task.method), position)


def _sample(task: Task, damaged: _Damaged, seeds: Seeds) -> _Sampled:
    data, (rows, prepared, position) = task.dataset, damaged
    sample = sampling.sample(prepared.train, rows.y, task.method.sampler, seeds)
    unlabelled = np.flatnonzero(prepared.train.used & (rows.y == UNLABELLED))
    places = np.append(_places(prepared.train, rows.y, sample), unlabelled)
    # Back in the file's order, a sampler that changes nothing gives the leak-free splits.
    order = np.where(places == _NEW, len(position), position[places]).argsort(kind="stable")
    X = np.concatenate([sample.X, sample.unlabelled])[order]
    y, places = np.append(sample.y, rows.y[unlabelled])[order], places[order]
    origin = np.where(places == _NEW, ADDED, rows.origin[places])
    is_outlier = (origin == ADDED) & (places != _NEW)

    folds = None
    if data.folds is not None:  # The added rows join the folds in turn.
        turns = (np.cumsum(origin == ADDED) - 1) % task.split.n_folds
        folds = np.where(origin == ADDED, turns, data.folds[origin])
        folds[is_outlier] = ALWAYS_TRAINS
    testable = np.where(is_outlier, UNLABELLED, y)
    info = RowInfo(
        testable, ids_of_rows(data.groups, origin), ids_of_rows(data.copies, origin), folds
    )
    logged = prepared._replace(train=prepared.train._replace(log=sample.log))
    return _Sampled(X, y, origin, info, logged)


def _places(before: PreparedRows, y: Ints, sample: Sample) -> Ints:
    """Each sampled row's place among the rows before sampling, or `_NEW`."""
    given = np.flatnonzero(before.used & (y != UNLABELLED))
    if sample.kept is not None:
        # imbalanced-learn lists a row again for each copy that it made of it.
        kept, firsts = np.unique(sample.kept, return_index=True)
        places = np.full(len(sample.y), _NEW)
        places[firsts] = given[kept]
        return places
    twins: dict[bytes, list[int]] = {}
    for place in given[::-1]:
        twins.setdefault(before.X[place].tobytes(), []).append(place)
    return np.array([(twins.get(row.tobytes()) or [_NEW]).pop() for row in sample.X])


def _split(task: Task, data: _Sampled, seeds: Seeds) -> ScoredFold:
    train, test = task.split.rows(data.info, seeds)
    if not len(train) or not len(test):
        raise NotApplicableError("too few rows are left to split")
    X, X_test, categorical = data.X[train], data.X[test], np.full(data.X.shape[1], False)
    training = data.prepared.train._replace(X=X, unfilled=X, used=np.full(len(X), True))
    prepared = data.prepared._replace(train=training, test=X_test)
    rows = TrialRows(X, data.y[train], train, X_test, categorical)
    fold = Fold(Problem(X, X_test, categorical, seeds), prepared)
    return ScoredFold(fold, rows, data.y[test], data.origin[test])
