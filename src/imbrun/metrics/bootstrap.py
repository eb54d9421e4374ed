"""Bootstrap resamples of the test rows, on which a single split's intervals and tests rest."""

from collections.abc import Iterator

import numpy as np

from imbrun.metrics.predictions import Predictions

N_RESAMPLES = 1000
#: About so many weights are held at once.
_BATCH = 2_000_000


def fewest_tested(predictions: Predictions) -> int:
    """The fewest rows, or groups, that a tested class has. Intervals are no better than those."""
    truth, groups = predictions.truth, predictions.groups
    if groups is not None:
        truth = np.unique(np.column_stack([truth, groups]), axis=0)[:, 0]
    return int(np.unique(truth, return_counts=True)[1].min())


def resamples(predictions: Predictions) -> Iterator[Predictions]:
    """The predictions with the weights of all resamples, some at a time.

    A resample draws as many rows, or whole groups, as there are. It depends on nothing but their
    number, so all methods meet the same ones.
    """
    n_rows, groups = len(predictions.truth), predictions.groups
    unit_of_row = None if groups is None else np.unique(groups, return_inverse=True)[1]
    n_units = n_rows if unit_of_row is None else int(unit_of_row.max()) + 1
    rng = np.random.default_rng(0)
    at_once = max(1, _BATCH // n_rows)
    for start in range(0, N_RESAMPLES, at_once):
        times_drawn = np.empty((min(at_once, N_RESAMPLES - start), n_units))
        for resample in times_drawn:
            resample[:] = np.bincount(rng.integers(n_units, size=n_units), minlength=n_units)
        weights = np.ascontiguousarray(times_drawn.T)
        yield predictions.resampled(weights if unit_of_row is None else weights[unit_of_row])
