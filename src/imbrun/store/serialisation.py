"""An outcome as JSON, with a checksum that shows whether it was damaged on disk."""

import json
from collections.abc import Sequence
from zlib import crc32

from pydantic import TypeAdapter

from imbrun.store.trials import Outcome, Status, Trial

#: The first entry of a stored outcome: a checksum of the others, and of the trial's columns.
_CHECKSUM = b'{"crc": "%08x", '
_CHECKSUM_LENGTH = len(_CHECKSUM % 0)
#: A trial's repeat, fold and status, which have columns of their own.
_COLUMNS = TypeAdapter(tuple[int, int, Status])
_OUTCOME = TypeAdapter(Outcome)


def encode_outcome(trial: Trial) -> str:
    """The text to store for a trial's outcome."""
    entries = json.dumps(vars(trial.outcome)).encode().removeprefix(b"{")
    return (_checksum((trial.repeat, trial.fold, trial.status), entries) + entries).decode()


def decode_outcome(text: bytes) -> Outcome:
    """The outcome in a stored text that is intact."""
    return _OUTCOME.validate_json(text)


def is_intact(columns: Sequence[object], text: bytes) -> bool:
    """Whether a trial's repeat, fold, status and outcome are as they were stored."""
    if b'"crc"' in text[:_CHECKSUM_LENGTH]:
        return text.startswith(_checksum(columns, text[_CHECKSUM_LENGTH:]))
    # Early stores have no checksums.
    try:
        status, outcome = _COLUMNS.validate_python(columns)[2], _OUTCOME.validate_json(text)
        Outcome(**json.loads(text))  # pydantic passes over a misspelt key.
    except (ValueError, TypeError):
        return False
    counts = outcome.confusion or [[]]
    is_square = all(len(row) == len(counts) for row in [*counts, outcome.labelled or []])
    return status != "done" or is_square


def _checksum(columns: Sequence[object], entries: bytes) -> bytes:
    return _CHECKSUM % crc32(entries, crc32(repr(columns).encode()))
