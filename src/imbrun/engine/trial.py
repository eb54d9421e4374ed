"""The protocol's side of a trial: pose the problem, hand it over, and score the answer."""

import traceback
from collections.abc import Callable, Iterator
from functools import cache
from time import perf_counter
from typing import Any

import numpy as np

from imbrun.arrays import Ints
from imbrun.engine.fold import Fold, Problem
from imbrun.engine.pipeline import Prediction, Sample
from imbrun.engine.tuning import choose
from imbrun.engine.work import Job, Task, TrialId, Work
from imbrun.methods.base import NotApplicableError, class_counts
from imbrun.metrics.counts import areas, confusion
from imbrun.protocol.damage import damaged, hide_labels
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.splits import split
from imbrun.store import Outcome, Trial


class ScoredFold:
    """A fold with the true labels, which stay here."""

    def __init__(self, fold: Fold, y_train: Ints, y_test: Ints) -> None:
        self._fold, self._y_test = fold, y_test
        self._visible = cache(lambda ratio: hide_labels(y_train, ratio, fold.problem.seeds))

    def outcome(self, task: Task) -> Outcome:
        """Run a task's method on this fold, and score it."""
        method, visible = task.method, self._visible(task.label_ratio)
        start = perf_counter()
        tuned: dict[str, Any] = {}
        fallbacks: list[str] = []
        if method.tuning:
            method, tuned, fallbacks = choose(self._fold.problem, visible, method, method.tuning)
        tuning_seconds = perf_counter() - start
        rows, prediction = self._fold.run(method, visible)
        prediction.log.seconds += tuning_seconds
        prediction.log.fallbacks += fallbacks
        return self._scored(prediction, rows, visible, tuned, len(task.dataset.classes))

    def _scored(
        self,
        prediction: Prediction,
        rows: Sample,
        visible: Ints,
        tuned: dict[str, Any],
        n_classes: int,
    ) -> Outcome:
        scores = prediction.scores_of_all(n_classes)
        roc_auc, pr_auc = (None, None) if scores is None else areas(self._y_test, scores)
        return Outcome(
            confusion=confusion(self._y_test, prediction.labels, n_classes).tolist(),
            roc_auc=roc_auc,
            pr_auc=pr_auc,
            labelled=class_counts(visible, n_classes).tolist(),
            sampled=class_counts(rows.y, n_classes).tolist(),
            prepare_seconds=round(rows.log.seconds, 6),
            fit_seconds=round(prediction.log.seconds, 6),
            predict_seconds=round(prediction.seconds, 6),
            fallbacks=list(dict.fromkeys(rows.log.fallbacks + prediction.log.fallbacks)),
            tuned=tuned,
        )


def run_job(work: Work, job: Job) -> Iterator[Trial]:
    """Run the trials of one fold, computing what they share once."""
    first = work.tasks[job[0].cell]
    posed = cache(lambda: _pose(first, Seeds(work.seed, job[0].repeat, job[0].fold)))
    for trial_id in job:
        yield attempt(trial_id, work.tasks[trial_id.cell], posed)


def _pose(task: Task, seeds: Seeds) -> ScoredFold:
    data = task.dataset
    train, test = split(data.y, data.groups, data.folds, task.scheme, seeds, data.copies)
    X_train, y_train, X_test, rows = damaged(
        data.X, data.y, data.categorical, train, test, task.damage, seeds
    )

    def of_training_rows(parts: Ints | None) -> Ints | None:
        """An outlier is a group of its own, and no copy."""
        if parts is None:
            return None
        return np.where(rows < 0, parts.max() + np.cumsum(rows < 0), parts[rows])

    groups, copies = of_training_rows(data.groups), of_training_rows(data.copies)
    problem = Problem(X_train, X_test, data.categorical, groups, seeds, copies)
    return ScoredFold(Fold(problem), y_train, data.y[test])


def attempt(trial_id: TrialId, task: Task, posed: Callable[[], ScoredFold]) -> Trial:
    """The trial, however it ends. An error fails no other."""
    try:
        return Trial(*trial_id, "done", posed().outcome(task))
    except NotApplicableError as error:
        return Trial(*trial_id, "not applicable", Outcome(str(error)))
    except (Exception, SystemExit) as error:
        reason = f"{type(error).__name__}: {' '.join(str(error).split())}"
        return Trial(*trial_id, "failed", Outcome(reason, traceback=traceback.format_exc()))
