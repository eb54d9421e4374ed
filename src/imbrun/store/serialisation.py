"""A trial as it is stored, with checksums that show whether it was damaged on disk."""

import json
from collections.abc import Sequence
from typing import Any
from zlib import crc32

from pydantic import TypeAdapter

from imbrun.store.trials import Outcome, Status, Trial

#: The first entry of a stored outcome: a checksum of the others, and of the trial's columns.
_CHECKSUM = b'{"crc": "%08x", '
_CHECKSUM_LENGTH = len(_CHECKSUM % 0)
#: A trial's repeat, fold and status, which have columns of their own.
_COLUMNS = TypeAdapter(tuple[int, int, Status])
_OUTCOME = TypeAdapter(Outcome)
_SINCE_FORMAT_2 = b'"metric_errors": '


def encode_outcome(trial: Trial) -> str:
    """The text to store for a trial's outcome."""
    entries = json.dumps(vars(trial.outcome)).encode().removeprefix(b"{")
    return (_checksum((trial.repeat, trial.fold, trial.status), entries) + entries).decode()


def decode_outcome(text: bytes) -> Outcome:
    """The outcome in a stored text that is intact."""
    if _SINCE_FORMAT_2 in text:
        return _OUTCOME.validate_json(text)
    return _OUTCOME.validate_python(_from_format_1(text))


def _from_format_1(text: bytes) -> dict[str, Any]:
    """The entries of an outcome of format 1, which had fields for its only two such metrics."""
    entries: dict[str, Any] = json.loads(text)
    scores = {name: entries.pop(name, None) for name in ("roc_auc", "pr_auc")}
    return entries | {"scores": scores | entries.get("scores", {})}


def is_intact(columns: Sequence[object], text: bytes) -> bool:
    """Whether a trial's repeat, fold, status and outcome are as they were stored."""
    if b'"crc"' in text[:_CHECKSUM_LENGTH]:
        return text.startswith(_checksum(columns, text[_CHECKSUM_LENGTH:]))
    # Early stores have no checksums.
    try:
        status, outcome = _COLUMNS.validate_python(columns)[2], decode_outcome(text)
        Outcome(**_from_format_1(text))  # pydantic passes over a misspelt key.
    except (ValueError, TypeError, AttributeError):
        return False
    counts = outcome.confusion or [[]]
    is_square = all(len(row) == len(counts) for row in [*counts, outcome.labelled or []])
    return status != "done" or is_square


def encode_predictions(packed: bytes | None) -> bytes | None:
    """A trial's packed predictions with a checksum in front."""
    return packed and crc32(packed).to_bytes(4) + packed


def decode_predictions(stored: bytes | None) -> bytes | None:
    """The packed predictions, or None if there are none or they are damaged."""
    return stored[4:] if stored and encode_predictions(stored[4:]) == stored else None


def _checksum(columns: Sequence[object], entries: bytes) -> bytes:
    return _CHECKSUM % crc32(entries, crc32(repr(columns).encode()))
