"""Which data set and which method of a study to fit: the one named, or the stored best."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from imbrun.data.dataset import Dataset
from imbrun.engine.dispatch.schedule import Schedule
from imbrun.engine.identity import identify
from imbrun.engine.scoring import Scoring
from imbrun.errors import InputError, suggest
from imbrun.protocol.conditions import Levels
from imbrun.report.cells import summarise
from imbrun.report.grouping import has_every_score
from imbrun.report.stored import kept_predictions
from imbrun.store import Store, Trial, existing_store
from imbrun.study.method import Method
from imbrun.study.metrics import MetricSpec
from imbrun.study.plan import Cell, Plan
from imbrun.study.record import PROBLEM, Value, show
from imbrun.words import some

#: Means that agree to so many decimals are equal.
_DECIMALS = 12
#: The levels of a cell whose rows no condition changes.
_UNDAMAGED: Levels = ()


class Choice(NamedTuple):
    """A method, its name, and a sentence on why it was chosen."""

    method: Method
    name: str
    reason: str


def chosen_dataset(plan: Plan, name: str | None) -> tuple[str, Dataset]:
    """The data set of this name, or the only one."""
    if name is None and len(plan.datasets) > 1:
        raise InputError(
            f"The study has several data sets: {some(plan.datasets)}. Name one as the dataset."
        )
    name = next(iter(plan.datasets)) if name is None else name
    if name not in plan.datasets:
        raise InputError(f"The study has no data set {name!r}. {suggest(name, plan.datasets)}")
    if isinstance(found := plan.datasets[name], str):
        raise InputError(found)
    return name, found


def chosen_method(plan: Plan, dataset: str, name: str | None, results: Path) -> Choice:
    """The method of this name or, of several or all, the best by the trials stored in `results`."""
    cells = _cells_by_method(plan, dataset)
    if name is not None:
        cells = _named(cells, name)
    if len(cells) == 1:
        [(label, own)] = cells.items()
        return Choice(own[0].method, label, "" if name else "It is the study's only method.")
    return _stored_best(plan, cells, results)


def _cells_by_method(plan: Plan, dataset: str) -> dict[str, list[Cell]]:
    """The cells under names such as `smote+knn(n_neighbors=3)`, where a sweep needs them."""
    cells = [cell for cell in plan.cells if cell.dataset == dataset]
    if not cells:
        raise InputError(f"No table or figure shows {dataset}, so no method runs on it.")
    values: dict[tuple[Value, str], set[Value]] = defaultdict(set)
    for cell in cells:
        for axis in cell.axes.keys() - set(PROBLEM):
            values[cell.axes["method"], axis].add(cell.axes[axis])
    shares = {axis for variant in plan.variants for axis in variant.percent_axes}
    found: dict[str, list[Cell]] = defaultdict(list)
    for cell in cells:
        name = cell.axes["method"]
        swept = ", ".join(
            f"{axis}={show(value, percent=axis in shares)}"
            for axis, value in cell.axes.items()
            if len(values[name, axis]) > 1
        )
        found[f"{name}({swept})" if swept else str(name)].append(cell)
    return found


def _named(cells: dict[str, list[Cell]], name: str) -> dict[str, list[Cell]]:
    """The method of this name, or all the settings of a sweep that is named without any."""
    if name in cells:
        return {name: cells[name]}
    found = {
        label: own
        for label, own in cells.items()
        if label.replace(" ", "") == name.replace(" ", "") or own[0].axes["method"] == name
    }
    if not found:
        raise InputError(f"The study has no method {name!r}. {suggest(name, cells)}")
    return found


def _stored_best(plan: Plan, cells: dict[str, list[Cell]], results: Path) -> Choice:
    """The method with the best mean of the first metric, if all have their trials."""
    metric, remedy = plan.config.metrics[0], f"name a method: {some(cells)}"
    leak_free = [cell for own in cells.values() for cell in own if not cell.leaky]
    if not leak_free:
        raise InputError(f"Leaky scores cannot choose, and the study has no others. So {remedy}.")
    # The fit is to undamaged rows, so the scores on those say most about it.
    conditions = {cell.levels for cell in leak_free}
    if _UNDAMAGED in conditions:
        conditions = {_UNDAMAGED}
    judged = {
        label: [cell for cell in own if not cell.leaky and cell.levels in conditions]
        for label, own in cells.items()
    }
    with existing_store(results) as store:
        scores = {
            label: [_score(plan, cell, store, metric) for cell in own]
            for label, own in judged.items()
        }
    if lacking := [label for label, own in scores.items() if None in own]:
        who = "any method" if len(lacking) == len(cells) else some(lacking)
        raise InputError(
            f"{results} has no finished results of {who} for the config, data and code as they are "
            "now, so none is known to be the best. Run the study first, name its results folder "
            f"if that is another, or {remedy}."
        )
    means = {
        label: round(float(np.mean(np.array(own, float))), _DECIMALS)
        for label, own in scores.items()
        if len(own) >= len(conditions)
    }
    means = {label: mean for label, mean in means.items() if not np.isnan(mean)}
    if not means:
        raise InputError(f"No method has a value of {metric.title} on every split. So {remedy}.")
    best = max(means, key=lambda label: metric.sign * means[label])
    reason = (
        f"It is the best of the {len(means)} methods in {results} by {metric.title}: "
        f"{means[best]:.4g}"
    )
    if len(conditions) > 1:
        reason += f", as the mean over {len(conditions)} conditions"
    elif any(cell.levels for cell in leak_free):
        is_undamaged = _UNDAMAGED in conditions
        reason += ", on undamaged rows" if is_undamaged else ", under the study's one condition"
    reason += ". The best of several is flattered by being chosen."
    if tied := [label for label in means if means[label] == means[best] and label != best]:
        reason += f" As good, but later in the config: {some(tied)}."
    if passed_over := [label for label in cells if label not in means]:
        reason += f" Passed over, for lack of a score on some split: {some(passed_over)}."
    return Choice(cells[best][0].method, best, reason)


def _score(plan: Plan, cell: Cell, store: Store, metric: MetricSpec) -> float | None:
    """A cell's mean. It is NaN if some trial gave no score, and None if some has yet to run."""
    identity = identify(plan, cell)
    assert identity is not None
    trials = store.trials(identity.key, cell.repeats)
    planned = cell.repeats * plan.splits[cell.dataset].n_folds
    outdated = Schedule(replace(plan, cells=[cell]), [identity], store, []).outdated
    if len(trials) < planned or outdated or not _add_metric(store, trials, metric):
        return None
    result = summarise(cell.axes, planned, trials, [metric])
    return result.score(metric.label)[0] if has_every_score(result, metric.label) else np.nan


def _add_metric(store: Store, trials: list[Trial], metric: MetricSpec) -> bool:
    """Score the trials that ran before the config had this metric, if their predictions allow."""
    scoring = Scoring.of([metric], single_split=False, keep=False)
    lacking = [t for t in trials if t.status == "done" and scoring.is_lacking_in(t.outcome)]
    kept = kept_predictions(store, lacking)
    for trial, predictions in zip(lacking, kept, strict=False):
        scoring.complete(trial.outcome, predictions)
    return len(kept) == len(lacking)
