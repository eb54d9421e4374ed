"""The stored predictions of a study as one table: `predictions.csv` and `imbrun.predictions`."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from imbrun.errors import InputError
from imbrun.metrics.predictions import NOT_IN_DATA, Predictions
from imbrun.report.stored import NOT_KEPT, cell_trials, kept_predictions, last_record
from imbrun.report.writers.formats import csv_field, csv_text
from imbrun.report.writers.summary import axis_columns
from imbrun.store import Store, existing_store
from imbrun.study.record import Record

if TYPE_CHECKING:
    import pandas as pd


def predictions(folder: str | os.PathLike[str]) -> "pd.DataFrame":
    """What each method said of each test row, in the last run of a results folder.

    Parameters
    ----------
    folder : path
        A results folder with its `store.sqlite`.

    Returns
    -------
    DataFrame
        A row for each trial and test row: the study's axes, `repeat`, `fold`, `row` (from 0, among
        the data's rows), `truth`, `predicted`, and `score_CLASS` for each class. A score is a
        probability if the classifier gives those, and else its decision value.

    Raises
    ------
    InputError
        If the folder has no stored run, or the predictions were not kept.
    """
    with existing_store(Path(folder)) as store:
        record = last_record(Path(folder), store)
        return pa.concat_tables(_tables(store, record, for_csv=False)).to_pandas()


def write_predictions(store: Store, record: Record, file: BinaryIO) -> None:
    """Write the same as CSV, a cell at a time."""
    options = pyarrow.csv.WriteOptions(include_header=False, batch_size=16_384)
    for at, table in enumerate(_tables(store, record, for_csv=True)):
        if at == 0:
            file.write(csv_text([table.column_names]).encode())
        pyarrow.csv.write_csv(table, file, options)


def _tables(store: Store, record: Record, *, for_csv: bool) -> Iterator[pa.Table]:
    """A table for each cell with finished trials. All have the same columns."""
    classes = {data.name: [name for name, _ in data.classes] for data in record.datasets}
    all_classes = list(dict.fromkeys(name for names in classes.values() for name in names))
    places = [axis_columns(record.axes, cell.axes) for cell in record.cells]
    axes = {axis: _axis_column([place[axis] for place in places], for_csv) for axis in record.axes}
    n_cells = 0
    for at, cell in enumerate(record.cells):
        done = [trial for trial in cell_trials(store, record, cell) if trial.status == "done"]
        if not done:
            continue
        kept = kept_predictions(store, done)
        if not kept:
            raise InputError(NOT_KEPT)
        own_classes = classes[str(cell.axes["dataset"])]
        columns = _label_columns(kept, _axis_column(list(own_classes), for_csv))
        scores = _scores(kept)
        for name in all_classes:
            is_own = name in own_classes
            values = scores[:, own_classes.index(name)] if is_own else np.full(len(scores), np.nan)
            columns[f"score_{name}"] = pa.array(values, from_pandas=True)  # NaN is no value.
        place = {axis: pa.repeat(column[at], len(scores)) for axis, column in axes.items()}
        n_cells += 1
        yield pa.table([*place.values(), *columns.values()], names=[*place, *columns])
    if not n_cells:
        raise InputError("No trial of this study has finished, so there are no predictions.")


def _label_columns(kept: list[Predictions], classes: pa.Array) -> dict[str, pa.Array]:
    sizes = [len(trial.truth) for trial in kept]
    rows, truth, predicted = (
        np.concatenate([getattr(trial, name) for trial in kept])
        for name in ("rows", "truth", "predicted")
    )
    return {
        "repeat": pa.array(np.repeat([trial.repeat for trial in kept], sizes)),
        "fold": pa.array(np.repeat([trial.fold for trial in kept], sizes)),
        "row": pa.array(rows, mask=rows == NOT_IN_DATA),
        "truth": classes.take(truth),
        "predicted": classes.take(predicted),
    }


def _scores(kept: list[Predictions]) -> np.ndarray:
    """The scores of all trials, with NaN where a trial has none."""
    return np.concatenate(
        [
            np.full((len(t.truth), t.n_classes), np.nan) if t.scores is None else t.scores
            for t in kept
        ]
    )


def _axis_column(values: list[object], for_csv: bool) -> pa.Array:
    """Values as a column of one type: text, if any of them is."""
    if not for_csv and not any(isinstance(value, str) for value in values):
        return pa.array(values)
    as_text = _csv_name if for_csv else str
    return pa.array([None if value is None else as_text(value) for value in values], pa.string())


def _csv_name(value: object) -> str:
    """A name as a field. A class such as -1 or +1 is no formula, and stays as the data have it."""
    is_signed_number = isinstance(value, str) and value[1:].replace(".", "", 1).isdecimal()
    return str(value) if is_signed_number and str(value)[0] in "+-" else csv_field(value)
