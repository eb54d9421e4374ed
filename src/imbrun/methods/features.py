"""Finding the columns of a feature: by its name, or as the one-hot columns of a category."""

from collections.abc import Sequence

import numpy as np

from imbrun.arrays import Floats
from imbrun.errors import InputError, suggest


def feature_places(given: Sequence[int | str], names: Sequence[str], n_features: int) -> list[int]:
    """The places of features that are counted from 0, or else given by name.

    >>> feature_places(["bmi", 0, 2020], ["age", "2020", "bmi"], 3)
    [2, 0, 1]
    """
    places = []
    for feature in given:
        if isinstance(feature, int) and 0 <= feature < n_features:
            places.append(feature)
        elif str(feature) in names:
            places.append(names.index(str(feature)))
        else:
            advice = suggest(feature, names) if names else f"Count from 0 to {n_features - 1}."
            raise InputError(f"There is no feature {feature!r}. {advice}")
    return places


def feature_blocks(X: Floats) -> list[slice]:
    """The columns of each feature: one for a number, and a run of several for a category.

    Such a run holds 0s and a single 1 in each row, unless all its values are missing.

    >>> feature_blocks(np.array([[0.5, 1, 0], [0.1, 0, 1], [0.3, np.nan, np.nan]]))
    [slice(0, 1, None), slice(1, 3, None)]
    """
    blocks, start = [], 0
    while start < X.shape[1]:
        stop = _end_of_category(X, start) or start + 1
        blocks.append(slice(start, stop))
        start = stop
    return blocks


def _end_of_category(X: Floats, start: int) -> int | None:
    missing = np.isnan(X[:, start])
    ones = np.zeros(np.count_nonzero(~missing))
    for column in range(start, X.shape[1]):
        flags = X[~missing, column]
        if not (np.isnan(X[missing, column]).all() and ((flags == 0) | (flags == 1)).all()):
            return None
        ones += flags
        if (ones > 1).any():
            return None
        if ones.all():
            return column + 1
    return None
