"""The protocol that leaks: impute and sample the whole data set, then split and score the result.

It exists to show what this does to a paper's figures, and runs only when a config asks for it.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.engine import pipeline
from imbrun.engine.pipeline import NEW, Features, Log
from imbrun.engine.trial import Job, Task, run_sample, stopped
from imbrun.methods.base import NotApplicableError
from imbrun.protocol.damage import HIDDEN, outliers, punch_holes
from imbrun.protocol.seeds import Draw
from imbrun.protocol.splits import rounded, split
from imbrun.store import Trial
from imbrun.study.method import Step, settings_of


class _Altered(NamedTuple):
    """The data set after sampling."""

    X: Floats
    y: Ints
    #: `y` without the classes of outliers, which train in every fold and are never scored.
    testable: Ints
    groups: Ints | None
    folds: Ints | None
    log: Log


def run_leaky_job(job: Job) -> Iterator[Trial]:
    """Run a job's trials on each of its `leaky_folds`, which share one sample."""
    whole = replace(job.draw, fold=-1)
    draws = [replace(job.draw, fold=fold) for fold in job.leaky_folds]
    try:
        features, y, origin = _prepare(job, whole)
    except Exception as error:
        yield from (stopped(task, draw, error) for task in job.tasks for draw in draws)
        return
    for _, same in groupby(sorted(job.tasks, key=_sampler), _sampler):
        tasks = sorted(same, key=Task.sample_settings)
        try:
            altered = _sample(job, features, y, origin, tasks[0].method.sampler, whole)
        except Exception as error:
            yield from (stopped(task, draw, error) for task in tasks for draw in draws)
            continue
        tasks = [task._replace(method=task.method._replace(sampler=None)) for task in tasks]
        for draw in draws:
            train, test = split(altered.testable, altered.groups, altered.folds, job.scheme, draw)
            if not len(train) or not len(test):
                reason = NotApplicableError("too few rows are left to split")
                yield from (stopped(task, draw, reason) for task in tasks)
                continue
            X = altered.X[train]
            fold = Features(
                X, altered.X[test], X, np.full(len(X), True), features.encoding, altered.log
            )
            for _, alike in groupby(tasks, Task.sample_settings):
                labels = altered.y[train], altered.y[test], len(job.dataset.classes)
                yield from run_sample(list(alike), fold, *labels, draw)


def _sampler(task: Task) -> tuple[str, ...]:
    return settings_of(task.method.sampler)


def _prepare(job: Job, draw: Draw) -> tuple[Features, Ints, Ints]:
    """All rows damaged and imputed, their classes, and their places; outliers' come last."""
    data, damage = job.dataset, job.damage
    X, y, rng = data.X, data.y, draw.generator("outliers")
    if n_outliers := rounded(damage.pollution * len(y)):
        rows, labels = outliers(X, y, data.categorical, n_outliers, damage.sigma, rng)
        X, y = np.concatenate([X, rows]), np.concatenate([y, labels])
    origin = draw.generator("order").permutation(len(y))
    X = X[origin]
    punch_holes(X, damage.missing_rate, draw.generator("training holes"))
    return (
        pipeline.prepare(X, X[:1], data.categorical, job.tasks[0].method, draw),
        y[origin],
        origin,
    )


def _sample(
    job: Job, features: Features, y: Ints, origin: Ints, sampler: Step | None, draw: Draw
) -> _Altered:
    data, rows = job.dataset, pipeline.sample(features, y, sampler, draw)
    unlabelled = np.flatnonzero(features.used & (y == HIDDEN))
    places = np.append(rows.places, unlabelled)
    # Back in the file's order, a sampler that changes nothing gives the leak-free splits.
    origin = np.where(places == NEW, len(y), origin[places])
    order = origin.argsort(kind="stable")
    X = np.concatenate([rows.X, rows.unlabelled])[order]
    labels, origin = np.append(rows.y, y[unlabelled])[order], origin[order]
    is_outlier, added = (len(data.y) <= origin) & (origin < len(y)), origin >= len(data.y)

    def carried(parts: Ints | None, fresh: Ints) -> Ints | None:
        return None if parts is None else np.append(parts[origin[~added]], fresh)

    # An added row is a group of its own, and joins fixed folds in turn.
    turns = np.arange(added.sum())
    groups = carried(data.groups, turns + (0 if data.groups is None else data.groups.max() + 1))
    folds = carried(data.folds, np.where(is_outlier[added], -1, turns % job.scheme.folds))
    return _Altered(X, labels, np.where(is_outlier, HIDDEN, labels), groups, folds, rows.log)
