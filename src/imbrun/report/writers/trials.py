"""`trials.csv`: a row for each stored trial."""

import csv
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TextIO

from imbrun.arrays import Floats
from imbrun.metrics.predictions import Predictions
from imbrun.report.cells import CellResult, summarise, trial_scores
from imbrun.report.stored import cell_trials, kept_predictions
from imbrun.report.writers.formats import csv_field, csv_text
from imbrun.report.writers.summary import summary_key
from imbrun.store import Store, Trial
from imbrun.study.record import CellRecord, DataRecord, Record, is_leaky

_TRIAL_FIELDS = (
    "confusion",
    "labelled",
    "sampled",
    "prepare_seconds",
    "fit_seconds",
    "predict_seconds",
)
#: The parameters that can have a value for each class.
_BY_CLASS = ("class_weight", "sampling_strategy")


def write_trials(store: Store, record: Record, trials_file: TextIO) -> Iterator[CellResult]:
    """Write the trials and yield each cell's result, so that the store is read only once."""
    metrics = [m.label for m in record.metrics if m.is_own or m.label not in _TRIAL_FIELDS]
    before = [*record.axes, "leaky", "repeat", "fold", "status"]
    after = [*_TRIAL_FIELDS, "tuned", "fallbacks", "reason"]
    # A user's function may have the name of another column.
    headings = [f"metric.{name}" if name in (*before, *after) else name for name in metrics]
    trials_file.write(csv_text([[*before, *headings, *after]]))
    writer = csv.writer(trials_file, lineterminator="\n")
    datasets = {data.name: data for data in record.datasets}
    for cell in record.cells:
        data = datasets[str(cell.axes["dataset"])]
        repeats = data.repeats or record.repeats
        trials = cell_trials(store, record, cell)
        trials = [_with_class_names(trial, data) for trial in trials]
        done = [trial for trial in trials if trial.status == "done"]
        scores = trial_scores(done, record.metrics)
        key = [*summary_key(record.axes, cell.axes), csv_field(is_leaky(cell.axes))]
        writer.writerows([*key, *row] for row in _trial_rows(trials, scores, metrics))
        planned = repeats * data.folds if cell.key else 0
        single_split = record.split(data).tests_same_rows(repeats)
        result = summarise(
            cell.axes, planned, trials, record.metrics, scores, single_split=single_split
        )
        result.predictions = partial(_read_predictions, store, record, cell)
        yield result


def _with_class_names(trial: Trial, data: DataRecord) -> Trial:
    """The trial with names in its tuned class weights and sizes, where the store has positions."""
    if not trial.outcome.tuned:
        return trial
    tuned = dict(trial.outcome.tuned)
    for name, value in trial.outcome.tuned.items():
        if name.rpartition(".")[2] in _BY_CLASS and isinstance(value, dict):
            tuned[name] = {data.classes[int(at)][0]: item for at, item in value.items()}
    return trial._replace(outcome=replace(trial.outcome, tuned=tuned))


def _read_predictions(store: Store, record: Record, cell: CellRecord) -> list[Predictions]:
    trials = cell_trials(store, record, cell)
    return kept_predictions(store, [trial for trial in trials if trial.status == "done"])


def _trial_rows(
    trials: list[Trial], scores: dict[str, Floats], metrics: list[str]
) -> Iterator[Iterator[str]]:
    columns = [iter(scores[metric].tolist() if scores else ()) for metric in metrics]
    for _, repeat, fold, status, outcome, _ in trials:
        values = [next(column) if status == "done" else None for column in columns]
        details = [getattr(outcome, name) for name in _TRIAL_FIELDS]
        tuned = json.dumps(outcome.tuned, ensure_ascii=False) if outcome.tuned else None
        remarks = tuned, "; ".join(outcome.fallbacks), outcome.reason
        yield map(csv_field, (repeat, fold, status, *values, *details, *remarks))
