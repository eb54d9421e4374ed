"""The protocol's side of a trial: pose the problem, hand it over, and score the answer."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from sklearn import config_context

from imbrun.arrays import Ints
from imbrun.data.dataset import Dataset
from imbrun.engine import pipeline
from imbrun.engine.pipeline import Features, Prediction, Sample
from imbrun.methods.base import NotApplicableError, class_counts
from imbrun.metrics.counts import areas, confusion
from imbrun.protocol.damage import Damage, damaged, hide_labels
from imbrun.protocol.seeds import Draw
from imbrun.protocol.splits import Scheme, split
from imbrun.store import Outcome, Trial
from imbrun.study.method import Method, settings_of


class Task(NamedTuple):
    """What tells the trials of one job apart."""

    cell: str
    label_ratio: float
    method: Method

    def sample_settings(self) -> tuple[float, tuple[str, ...]]:
        """Tasks that agree in this share their sample."""
        return self.label_ratio, settings_of(self.method.sampler)


class Job(NamedTuple):
    """The trials on one fold that share their outliers, holes, scaling and imputation."""

    dataset: Dataset
    scheme: Scheme
    damage: Damage
    draw: Draw
    tasks: list[Task]
    #: If it preprocesses before the split, the folds that it runs in place of the one of `draw`.
    leaky_folds: tuple[int, ...] = ()

    @property
    def n_trials(self) -> int:
        """How many trials it holds."""
        return len(self.tasks) * (len(self.leaky_folds) or 1)


def run_job(job: Job) -> Iterator[Trial]:
    """Run a job's trials, computing what they share once. A fault fails only those it touches."""
    data, draw = job.dataset, job.draw
    waiting = sorted(job.tasks, key=Task.sample_settings)
    try:
        train, test = split(data.y, data.groups, data.folds, job.scheme, draw)
        X_train, y_train, X_test = damaged(
            data.X, data.y, data.categorical, train, test, job.damage, draw
        )
        features = pipeline.prepare(X_train, X_test, data.categorical, waiting[0].method, draw)
    except Exception as error:
        yield from (stopped(task, draw, error) for task in waiting)
        return
    for _, tasks in groupby(waiting, Task.sample_settings):
        yield from run_sample(list(tasks), features, y_train, data.y[test], len(data.classes), draw)


def run_sample(
    tasks: list[Task], features: Features, y_train: Ints, y_test: Ints, n_classes: int, draw: Draw
) -> Iterator[Trial]:
    """Run tasks that share their hidden labels and their sample."""
    visible = hide_labels(y_train, tasks[0].label_ratio, draw)
    try:
        rows = pipeline.sample(features, visible, tasks[0].method.sampler, draw)
    except Exception as error:
        yield from (stopped(task, draw, error) for task in tasks)
        return
    for task in tasks:
        try:
            with config_context(skip_parameter_validation=True):  # The plan has checked them.
                prediction = pipeline.fit_predict(rows, features.test, task.method, draw)
            outcome = _outcome(prediction, rows, visible, y_test, n_classes)
        except Exception as error:
            yield stopped(task, draw, error)
        else:
            yield Trial(task.cell, draw.repeat, draw.fold, "done", outcome)


def _outcome(
    prediction: Prediction, rows: Sample, visible: Ints, y_test: Ints, n_classes: int
) -> Outcome:
    roc_auc = pr_auc = None
    if prediction.scores is not None:
        scores = np.zeros((len(y_test), n_classes))  # A class absent from training ranks no row.
        scores[:, prediction.classes] = prediction.scores
        roc_auc, pr_auc = areas(y_test, scores)
    return Outcome(
        confusion=confusion(y_test, prediction.labels, n_classes).tolist(),
        roc_auc=roc_auc,
        pr_auc=pr_auc,
        labelled=class_counts(visible, n_classes).tolist(),
        sampled=class_counts(rows.y, n_classes).tolist(),
        prepare_seconds=round(rows.log.seconds, 6),
        fit_seconds=round(prediction.log.seconds, 6),
        predict_seconds=round(prediction.seconds, 6),
        fallbacks=list(dict.fromkeys(rows.log.fallbacks + prediction.log.fallbacks)),
    )


def stopped(task: Task, draw: Draw, error: Exception) -> Trial:
    """The trial of a task that this error ended."""
    if isinstance(error, NotApplicableError):
        return Trial(task.cell, draw.repeat, draw.fold, "not applicable", Outcome(str(error)))
    reason = f"{type(error).__name__}: {' '.join(str(error).split())}"
    return Trial(task.cell, draw.repeat, draw.fold, "failed", Outcome(reason))
