"""What samplers share: input is checked here, so that a subclass holds only its method."""

from __future__ import annotations

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags, check_consistent_length, column_or_1d
from sklearn.utils.validation import validate_data

from imbrun.arrays import Floats, Ints, Labels
from imbrun.methods.base import number_classes
from imbrun.methods.inputs import training_set
from imbrun.methods.parameters import Estimator, Seed, check_parameters, generator, parameters
from imbrun.methods.samplers.amounts import Oversampling, by_class
from imbrun.methods.sklearn_bases import OneToOneFeatureMixin


class Sampler(OneToOneFeatureMixin, Estimator):
    """The base of our samplers.

    A subclass writes `_resample`, which gets rows of floats and the classes numbered from 0.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels, sorted.
    """

    takes_holes: ClassVar[bool] = False

    classes_: Labels
    fallbacks_: list[str]

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Sample and discard the result. Use `fit_resample`."""
        self.fit_resample(X, y)
        return self

    def fit_resample(self, X: ArrayLike, y: ArrayLike) -> tuple[Any, Any]:
        """The sampled rows and their classes, as arrays, lists or pandas objects like the input."""
        check_parameters(self)
        rows, labels = self._check_input(X, y)
        self.classes_, codes = number_classes(labels)
        self.fallbacks_ = []
        rows, codes = self._resample(rows, codes)
        index = getattr(rows, "index", None)
        return _like(X, rows, index), _like(y, self.classes_[codes], index)

    def _check_input(self, X: ArrayLike, y: ArrayLike) -> tuple[Any, Labels]:
        return training_set(self, X, y, self.takes_holes, [np.float64, np.float32])

    def _resample(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "sampler"
        tags.target_tags.required = True
        tags.input_tags.allow_nan = self.takes_holes
        return tags


def _like(given: ArrayLike, values: Any, index: Any) -> Any:
    if hasattr(given, "iloc"):
        import pandas as pd

        if isinstance(given, pd.DataFrame):
            return pd.DataFrame(values, index, given.columns)
        if isinstance(given, pd.Series):
            return pd.Series(values, index, name=given.name, dtype=given.dtype)
    return values.tolist() if isinstance(given, list) else values


class RowPickingSampler(Sampler):
    """Picks rows by their class alone, so the columns may hold anything, and keep their types.

    `_resample` gets an array of any type, or the given DataFrame. Both have `take`.
    """

    takes_holes = True

    def _check_input(self, X: ArrayLike, y: ArrayLike) -> tuple[Any, Labels]:
        if hasattr(X, "iloc") and np.ndim(X) == 2:
            validate_data(self, X, y, skip_check_array=True)
            check_consistent_length(X, y)
            return X, column_or_1d(y, warn=True)
        # NumPy would turn the numbers of a list that also holds text into text.
        dtype = object if isinstance(X, list) else None
        return training_set(self, X, y, allow_nan=True, dtype=dtype)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags


@parameters
class OverSampler(Oversampling, Sampler):
    """Adds rows to each smaller class, after the given rows. A subclass writes `_new_rows`.

    Attributes
    ----------
    sampling_strategy_ : dict
        For each class that was sampled, the number of rows added.
    """

    random_state: Seed = None

    def _resample(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        rng, amounts = generator(self.random_state), self._rows_to_add(self.classes_, y)
        self.sampling_strategy_ = by_class(amounts, self.classes_)
        rows, labels = [X], [y]
        for label, n_new in amounts.items():
            if n_new:
                rows.append(self._new_rows(X, y, label, n_new, rng))
                labels.append(np.full(n_new, label))
        return np.concatenate(rows, dtype=X.dtype), np.concatenate(labels)

    def _new_rows(
        self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator
    ) -> Floats:
        """`n_new` rows of the class `label`."""
        raise NotImplementedError


class UnderSampler(Sampler):
    """Keeps some of the rows, in their order. A subclass writes `_kept_rows`.

    Attributes
    ----------
    sample_indices_ : ndarray of shape (n_kept,)
        The positions of the rows that were kept.
    """

    def _resample(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        self.sample_indices_ = self._kept_rows(X, y)
        return X.take(self.sample_indices_, axis=0), y[self.sample_indices_]

    def _kept_rows(self, X: Floats, y: Ints) -> Ints:
        raise NotImplementedError
