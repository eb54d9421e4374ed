"""Finished trials in SQLite. No result is ever deleted, and only the parent process writes."""

from imbrun.store.database import FILE_NAME, FORMAT, Store, existing_store, open_store
from imbrun.store.locks import locked
from imbrun.store.trials import Identity, Outcome, Status, Trial

__all__ = [
    "FILE_NAME",
    "FORMAT",
    "Identity",
    "Outcome",
    "Status",
    "Store",
    "Trial",
    "existing_store",
    "locked",
    "open_store",
]
