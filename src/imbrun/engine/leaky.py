"""The protocol that leaks: impute and sample the whole data set, then split and score the result.

It exists to show what this does to a paper's figures, and runs only when a config asks for it.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints
from imbrun.engine import pipeline
from imbrun.engine.fold import Fold, LastResultCache, Problem
from imbrun.engine.pipeline import PreparedRows, Sample
from imbrun.engine.trial import ScoredFold, attempt
from imbrun.engine.work import Job, Task, Work
from imbrun.methods.base import NotApplicableError
from imbrun.protocol.damage import outliers, punch_holes
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.splits import rounded, split
from imbrun.store import Trial
from imbrun.study.method import settings_of

#: The place of a row that a sampler made.
_NEW = -1


class _Prepared(NamedTuple):
    """All rows damaged and imputed, their classes, and their places; outliers' come last."""

    features: PreparedRows
    y: Ints
    origin: Ints


class _Altered(NamedTuple):
    """The data set after sampling."""

    X: Floats
    y: Ints
    #: `y` without the classes of outliers, which train in every fold and are never scored.
    testable: Ints
    groups: Ints | None
    folds: Ints | None
    copies: Ints | None
    #: Those before sampling, with the sampler's log.
    features: PreparedRows


def run_leaky_job(work: Work, job: Job) -> Iterator[Trial]:
    """Run the trials of one repeat, whose folds share each sample."""
    whole = Seeds(work.seed, job[0].repeat, -1)
    prepared, altered, posed = (
        LastResultCache[_Prepared](),
        LastResultCache[_Altered](),
        LastResultCache[ScoredFold](),
    )

    def pose(task: Task, fold: int) -> ScoredFold:
        sampler = settings_of(task.method.sampler)
        rows = prepared.get(None, lambda: _prepare(task, whole))
        data = altered.get(sampler, lambda: _sample(task, rows, whole))
        return posed.get((sampler, fold), lambda: _split(task, data, replace(whole, fold=fold)))

    for trial_id in job:
        task = work.tasks[trial_id.cell]
        sampled = task._replace(method=task.method._replace(sampler=None))
        yield attempt(trial_id, sampled, partial(pose, task, trial_id.fold))


def _prepare(task: Task, seeds: Seeds) -> _Prepared:
    data, damage = task.dataset, task.damage
    X, y, rng = data.X, data.y, seeds.generator("outliers")
    if n_outliers := rounded(damage.pollution * len(y)):
        rows, labels = outliers(X, y, data.categorical, n_outliers, damage.sigma, rng)
        X, y = np.concatenate([X, rows]), np.concatenate([y, labels])
    origin = seeds.generator("order").permutation(len(y))
    X = X[origin]
    punch_holes(X, damage.missing_rate, seeds.generator("training holes"))
    features = pipeline.prepare(X, X[:1], data.categorical, task.method, seeds)
    return _Prepared(features, y[origin], origin)


def _sample(task: Task, prepared: _Prepared, seeds: Seeds) -> _Altered:
    data, (features, y, origin) = task.dataset, prepared
    rows = pipeline.sample(features, y, task.method.sampler, seeds)
    unlabelled = np.flatnonzero(features.used & (y == UNLABELLED))
    places = np.append(_places(features, y, rows), unlabelled)
    # Back in the file's order, a sampler that changes nothing gives the leak-free splits.
    origin = np.where(places == _NEW, len(y), origin[places])
    order = origin.argsort(kind="stable")
    X = np.concatenate([rows.X, rows.unlabelled])[order]
    labels, origin = np.append(rows.y, y[unlabelled])[order], origin[order]
    is_outlier, added = (len(data.y) <= origin) & (origin < len(y)), origin >= len(data.y)

    def carried(parts: Ints | None, fresh: Ints) -> Ints | None:
        return None if parts is None else np.append(parts[origin[~added]], fresh)

    # An added row is a group of its own, and joins fixed folds in turn.
    turns = np.arange(added.sum())
    groups, copies = (
        None if parts is None else carried(parts, turns + parts.max() + 1)
        for parts in (data.groups, data.copies)
    )
    folds = carried(data.folds, np.where(is_outlier[added], -1, turns % task.scheme.folds))
    testable = np.where(is_outlier, UNLABELLED, labels)
    return _Altered(X, labels, testable, groups, folds, copies, features._replace(log=rows.log))


def _places(features: PreparedRows, y: Ints, rows: Sample) -> Ints:
    """Each sampled row's place among the rows before sampling, or `_NEW`."""
    given = np.flatnonzero(features.used & (y != UNLABELLED))
    if rows.kept is not None:
        return np.append(given[rows.kept], np.full(len(rows.y) - len(rows.kept), _NEW))
    twins: dict[bytes, list[int]] = {}
    for place in given[::-1]:
        twins.setdefault(features.train[place].tobytes(), []).append(place)
    return np.array([(twins.get(row.tobytes()) or [_NEW]).pop() for row in rows.X])


def _split(task: Task, data: _Altered, seeds: Seeds) -> ScoredFold:
    train, test = split(data.testable, data.groups, data.folds, task.scheme, seeds, data.copies)
    if not len(train) or not len(test):
        raise NotApplicableError("too few rows are left to split")
    X, X_test = data.X[train], data.X[test]
    features = data.features._replace(train=X, test=X_test, unfilled=X, used=np.full(len(X), True))
    problem = Problem(X, X_test, np.full(X.shape[1], False), None, seeds)
    return ScoredFold(Fold(problem, features), data.y[train], data.y[test])
