"""Reading a study back from its store: the record, a cell's trials, and their predictions."""

from pathlib import Path

from pydantic import ValidationError

from imbrun.errors import InputError
from imbrun.metrics.packing import unpack
from imbrun.metrics.predictions import Predictions
from imbrun.store import Store, Trial
from imbrun.study.record import CellRecord, Record

NOT_KEPT = (
    "The store lacks the predictions of some trials: imbrun 0.2 or `predictions: false` kept none, "
    "or they were damaged. Run the study again, with that key removed if it has it."
)


def last_record(folder: Path, store: Store) -> Record:
    """The record of the last run in a folder's store."""
    stored = store.last_run()
    if not stored:
        raise InputError(
            f"{folder} has no stored run. Make one with `imbrun run` or `imbrun tables`."
        )
    try:
        return Record.model_validate_json(stored)
    except ValidationError:
        raise InputError(
            f"The record of the last run in {folder} is damaged. Run the study again, which "
            "reuses its trials."
        ) from None


def cell_trials(store: Store, record: Record, cell: CellRecord) -> list[Trial]:
    """The stored trials of a cell, as many repeats of them as the study has."""
    data = next(data for data in record.datasets if data.name == cell.axes["dataset"])
    return store.trials(cell.key, data.repeats or record.repeats) if cell.key else []


def kept_predictions(store: Store, done: list[Trial]) -> list[Predictions]:
    """The predictions of these finished trials, or none if the store lacks any of them."""
    kept = [(store.predictions(trial), trial.repeat, trial.fold) for trial in done]
    found = [unpack(packed, repeat, fold) for packed, repeat, fold in kept if packed]
    return found if len(found) == len(done) else []
