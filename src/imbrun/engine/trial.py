"""The protocol's side of a trial: make the fold, hand it to the method, and score the answer."""

import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from imbrun.arrays import Ints
from imbrun.data.dataset import Dataset
from imbrun.engine.estimator import MethodEstimator
from imbrun.engine.fold import Fold, Problem
from imbrun.engine.work import Job, Task, TrialId, Work
from imbrun.methods.base import NotApplicableError, class_counts
from imbrun.metrics.packing import pack
from imbrun.metrics.predictions import NOT_IN_DATA, Predictions
from imbrun.protocol import conditions
from imbrun.protocol.conditions import Levels
from imbrun.protocol.damage import ADDED, TrialRows
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.splits import RowInfo
from imbrun.store import Outcome, Trial


class ScoredFold:
    """A fold with the true labels, which stay here."""

    def __init__(self, fold: Fold, rows: TrialRows, y_test: Ints, origin_test: Ints) -> None:
        self._fold, self._rows, self._y_test = fold, rows, y_test
        #: Each test row's place in the data set, or `ADDED`.
        self._origin_test = origin_test
        self._labels: dict[Levels, Ints] = {}

    def _visible(self, levels: Levels) -> Ints:
        if levels not in self._labels:
            seeds = self._fold.problem.seeds
            self._labels[levels] = conditions.apply(levels, self._rows, seeds, "labels").y
        return self._labels[levels]

    def run(self, task: Task) -> tuple[Outcome, bytes | None]:
        """Run a task's method on this fold. Give its scores, and the predictions to keep."""
        fold, visible = self._fold, self._visible(task.levels)
        estimator = MethodEstimator(task.method, fold.problem.categorical, fold.problem.seeds)
        answer = estimator.fit_fold(fold, visible).answer_fold(fold)
        if len(answer.classes) == 1:  # It is sure of the only class that it has seen.
            answer = answer._replace(scores=np.ones((len(self._y_test), 1)), probabilities=True)
        n_classes = len(task.dataset.classes)
        predictions = self._with_rows(answer.against(self._y_test, n_classes), task.dataset)
        outcome = Outcome(
            confusion=predictions.confusion().tolist(),
            labelled=class_counts(visible, n_classes).tolist(),
            sampled=class_counts(estimator.sampled_, n_classes).tolist(),
            prepare_seconds=round(estimator.prepare_seconds_, 6),
            fit_seconds=round(estimator.fit_seconds_, 6),
            predict_seconds=round(answer.log.seconds, 6),
            fallbacks=list(dict.fromkeys(estimator.fallbacks_ + answer.log.fallbacks)),
            tuned=estimator.tuned_,
        )
        task.scoring.complete(outcome, predictions)
        return outcome, pack(predictions) if task.scoring.keeps_predictions else None

    def _with_rows(self, predictions: Predictions, data: Dataset) -> Predictions:
        origin = self._origin_test
        return replace(
            predictions,
            rows=np.where(origin == ADDED, NOT_IN_DATA, data.row_numbers[origin]),
            groups=ids_of_rows(data.copies if data.groups is None else data.groups, origin),
        )


def run_job(work: Work, job: Job) -> Iterator[Trial]:
    """Run the trials of one fold, computing what they share once."""
    first = work.tasks[job[0].cell]
    fold = cache(lambda: _make_fold(first, Seeds(work.seed, job[0].repeat, job[0].fold)))
    for trial_id in job:
        yield attempt(trial_id, work.tasks[trial_id.cell], fold)


def _make_fold(task: Task, seeds: Seeds) -> ScoredFold:
    data = task.dataset
    train, test = task.split.rows(RowInfo.of(data), seeds)
    rows = TrialRows(data.X[train], data.y[train], train, data.X[test], data.categorical)
    rows = conditions.apply(task.levels, rows, seeds, "rows", "values")
    if rows.shuffle is not None:
        rows = rows.take(rows.shuffle)
    groups, copies = (ids_of_rows(parts, rows.origin) for parts in (data.groups, data.copies))
    problem = Problem(rows.X, rows.X_test, data.categorical, seeds, groups, copies)
    return ScoredFold(Fold(problem), rows, data.y[test], test)


def ids_of_rows(parts: Ints | None, origin: Ints) -> Ints | None:
    """The groups or sets of copies of rows that came from these places. An added row is alone."""
    if parts is None:
        return None
    is_added = origin == ADDED
    return np.where(is_added, parts.max() + np.cumsum(is_added), parts[origin])


def attempt(trial_id: TrialId, task: Task, fold: Callable[[], ScoredFold]) -> Trial:
    """The trial, however it ends. An error fails no other."""
    try:
        return Trial(*trial_id, "done", *fold().run(task))
    except NotApplicableError as error:
        return Trial(*trial_id, "not applicable", Outcome(str(error)))
    except (Exception, SystemExit) as error:
        reason = f"{type(error).__name__}: {' '.join(str(error).split())}"
        return Trial(*trial_id, "failed", Outcome(reason, traceback=traceback.format_exc()))
