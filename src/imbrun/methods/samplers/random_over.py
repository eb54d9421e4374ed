"""Random oversampling."""

from typing import Any

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.parameters import parameters
from imbrun.methods.samplers.base import OverSampler, RowPickingSampler


@parameters
class RandomOver(RowPickingSampler, OverSampler):
    """Random oversampling: copies of rows of the smaller classes, drawn with replacement.

    The columns may be of any type and have missing values. A DataFrame keeps its types.

    References
    ----------
    .. [1] Batista, Prati & Monard (2004). "A study of the behavior of several methods for balancing
       machine learning training data". ACM SIGKDD Explorations Newsletter 6(1), 20-29.

    Examples
    --------
    >>> from imbrun.methods import RandomOver
    >>> RandomOver().fit_resample([[1], [2], [3], [9]], [0, 0, 0, 1])
    ([[1], [2], [3], [9], [9], [9]], [0, 0, 0, 1, 1, 1])
    """

    def _resample(self, X: Any, y: Ints) -> tuple[Any, Ints]:
        picked, labels = super()._resample(np.arange(len(y)), y)  # type: ignore[arg-type]
        rows = X.take(picked, axis=0)
        # Copies in a DataFrame must not share their index with the originals.
        return rows.reset_index(drop=True) if hasattr(rows, "iloc") else rows, labels

    def _new_rows(
        self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator
    ) -> Floats:
        return X[rng.choice(np.flatnonzero(y == label), n_new)]
