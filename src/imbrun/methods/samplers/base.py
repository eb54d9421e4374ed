"""What samplers share: input is checked here, so that a subclass holds only its method."""

import math
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OneToOneFeatureMixin
from sklearn.utils import Tags

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import number_classes
from imbrun.methods.inputs import training_set
from imbrun.methods.parameters import (
    Estimator,
    NonNegative,
    ParameterError,
    Seed,
    Share,
    check_parameters,
    generator,
    parameters,
)


class Sampler(OneToOneFeatureMixin, Estimator):
    """A subclass writes `_resample`, on float rows and on classes numbered from 0."""

    takes_holes: ClassVar[bool] = False
    #: Each departure from the method that these rows forced, in a few words.
    fallbacks_: list[str]

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Sample and discard the result. Use `fit_resample`."""
        self.fit_resample(X, y)
        return self

    def fit_resample(self, X: ArrayLike, y: ArrayLike) -> tuple[Any, Any]:
        """The sampled rows and their classes, as the arrays, lists or pandas objects that came."""
        check_parameters(self)
        rows, labels = training_set(self, X, y, self.takes_holes, [np.float64, np.float32])
        classes, codes = number_classes(labels)
        self.fallbacks_ = []
        rows, codes = self._resample(rows, codes)
        return _like(X, rows), _like(y, classes[codes])

    def _resample(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "sampler"
        tags.target_tags.required = True
        tags.input_tags.allow_nan = self.takes_holes
        return tags


def _like(given: ArrayLike, values: Any) -> Any:
    if hasattr(given, "iloc"):
        import pandas as pd

        if isinstance(given, pd.DataFrame):
            return pd.DataFrame(values, columns=given.columns)
        if isinstance(given, pd.Series):
            return pd.Series(values, name=given.name, dtype=given.dtype)
    return values.tolist() if isinstance(given, list) else values


def whole_rows(amount: float) -> int:
    """`amount` rounded down, but not for a rounding error: 0.29 × 100 is 29."""
    return math.floor(amount + 1e-9)


@parameters
class OverSampler(Sampler):
    """Adds rows to each smaller class, after the given rows. A subclass writes `_new_rows`.

    Classes grow to the size of the largest, or to `ratio` times that size, or by `percentage`
    times their own size (0.5 adds one row for every two).
    """

    ratio: Share | None = None
    percentage: NonNegative | None = None
    random_state: Seed = None

    def check_together(self) -> None:
        """Refuse parameters that exclude each other."""
        if self.ratio is not None and self.percentage is not None:
            raise ParameterError("Give either 'ratio' or 'percentage', not both.")

    def _resample(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        rng = generator(self.random_state)
        counts = np.bincount(y)
        rows, labels = [X], [y]
        for label in np.flatnonzero(counts < counts.max()).tolist():
            if self.percentage is None:
                n_new = whole_rows((self.ratio or 1) * counts.max()) - counts[label]
            else:
                n_new = whole_rows(self.percentage * counts[label])
            if n_new > 0:
                rows.append(self._new_rows(X, y, label, n_new, rng))
                labels.append(np.full(n_new, label))
        return np.concatenate(rows, dtype=X.dtype), np.concatenate(labels)

    def _new_rows(
        self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator
    ) -> Floats:
        """`n_new` rows of the class `label`."""
        raise NotImplementedError


class UnderSampler(Sampler):
    """Keeps some of the rows, in their order. A subclass writes `_kept_rows`."""

    def _resample(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        self.sample_indices_ = self._kept_rows(X, y)
        return X[self.sample_indices_], y[self.sample_indices_]

    def _kept_rows(self, X: Floats, y: Ints) -> Ints:
        raise NotImplementedError
