"""Predictions as the bytes that a store keeps. This layout is part of the store's format.

It is compressed with zlib, and has a header, the scores as doubles, and then the whole numbers:
true classes, predicted classes, the step from each row's number to the next, and any groups.
"""

import struct
import zlib
from base64 import b64decode, b64encode

import numpy as np

from imbrun.arrays import Floats
from imbrun.metrics.predictions import Predictions
from imbrun.metrics.scores import SUM_TOLERANCE

#: The rows, classes and columns of scores; whether those are probabilities; whether groups follow.
_HEADER = struct.Struct("<III??")
_WHOLE = np.dtype("<i4")


def pack(predictions: Predictions) -> bytes:
    """The bytes of a trial's predictions. Of two classes, one score is kept if it gives both."""
    assert predictions.rows is not None
    n_rows, scores = len(predictions.truth), predictions.scores
    if scores is None:
        scores = np.empty((n_rows, 0))
    elif predictions.n_classes == 2:
        implied = _of_negative_class(scores[:, 1], predictions.probabilities)
        if abs(scores[:, 0] - implied).max(initial=0) <= SUM_TOLERANCE:
            scores = scores[:, 1:]
    has_groups = predictions.groups is not None
    whole = np.empty((3 + has_groups, n_rows), _WHOLE)
    whole[0], whole[1], whole[2] = predictions.truth, predictions.predicted, predictions.rows
    whole[2, 1:] -= predictions.rows[:-1]
    if predictions.groups is not None:
        whole[3] = predictions.groups
    header = _HEADER.pack(
        n_rows, predictions.n_classes, scores.shape[1], predictions.probabilities, has_groups
    )
    # First bytes together, then second bytes, and so on: the later ones are nearly all zero.
    planes = whole.view(np.uint8).reshape(-1, _WHOLE.itemsize).T
    return zlib.compress(header + scores.astype("<f8").tobytes() + planes.tobytes(), level=1)


def unpack(packed: bytes, repeat: int = 0, fold: int = 0) -> Predictions:
    """The predictions that `pack` was given."""
    data = zlib.decompress(packed)
    n_rows, n_classes, n_columns, probabilities, has_groups = _HEADER.unpack_from(data)
    scores = np.frombuffer(data, "<f8", n_rows * n_columns, _HEADER.size).reshape(n_rows, n_columns)
    planes = np.frombuffer(data, np.uint8, offset=_HEADER.size + scores.nbytes)
    whole = planes.reshape(_WHOLE.itemsize, -1).T.copy().view(_WHOLE)
    truth, predicted, steps, *groups = whole.reshape(3 + has_groups, n_rows).astype(np.int64)
    if n_columns == 1:
        scores = np.hstack([_of_negative_class(scores, probabilities), scores])
    return Predictions(
        truth,
        predicted,
        scores if n_columns else None,
        n_classes,
        probabilities,
        rows=steps.cumsum(),
        groups=groups[0] if has_groups else None,
        repeat=repeat,
        fold=fold,
    )


def _of_negative_class(of_positive: Floats, probabilities: bool) -> Floats:
    return 1 - of_positive if probabilities else -of_positive


def pack_resampled(values: Floats) -> str:
    """A metric's value on each resample, as text. Single precision is enough for an interval."""
    return b64encode(values.astype("<f4").tobytes()).decode()


def unpack_resampled(text: str) -> Floats:
    """The values that `pack_resampled` was given."""
    return np.frombuffer(b64decode(text), "<f4").astype(float)
