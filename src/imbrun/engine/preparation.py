"""The first stage of a method: encode, scale and impute, fitted without any label."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from imbrun.arrays import Floats, Mask
from imbrun.engine.answers import as_rows
from imbrun.engine.encoding import Encoding
from imbrun.engine.log import Log, build, show_code_of
from imbrun.methods.abilities import abilities
from imbrun.methods.base import NotApplicableError
from imbrun.protocol.seeds import Seeds
from imbrun.study.method import Method, Step

_MEDIAN = Step("imputer", "median")


class PreparedRows(NamedTuple):
    """The training rows after this stage."""

    X: Floats
    #: The same for a sampler that repairs rows itself: with their missing values, unless an imputer
    #: of another kind has filled them.
    unfilled: Floats
    #: The rows that the imputer has not dropped.
    used: Mask
    encoding: Encoding
    log: Log


@lru_cache(maxsize=1024)
def imputes(method: Method) -> bool:
    """Whether a method has an imputer, or needs one as a later step takes no missing values."""
    later = [step for step in (method.sampler, method.classifier) if step]
    return bool(method.imputer) or not all(
        abilities(step.build(seed=0)).missing_values for step in later
    )


class Preparation:
    """The encoding, the scaler and the imputer of a method."""

    def __init__(self, method: Method, seeds: Seeds) -> None:
        self._scaling, self._seeds = method.scaler, seeds
        self._imputing = (method.imputer or _MEDIAN) if imputes(method) else None
        self._is_named = method.imputer is not None
        self.scaler: Any = None
        self.imputer: Any = None
        self.log = Log()

    def fit_transform(self, X: Floats, categorical: Mask) -> PreparedRows:
        """Fit to the training rows, and prepare them."""
        self.encoding = Encoding(X, categorical)
        if not self.encoding.width:
            raise NotApplicableError("no feature has a value in the training rows")
        numbers = self.encoding.numbers(X)
        if self._scaling and numbers.size:
            self.scaler = build(self._scaling, self._seeds)
            numbers = self._fit(self._scaling, self.scaler, numbers, width=None)
        self._n_numbers = numbers.shape[1]
        scaled = self.encoding.join(numbers, X)
        missing, used = np.isnan(scaled), np.full(len(X), True)
        if self._imputing is None or not missing.any():
            # An imputer can be slow, so on complete rows it waits until a new row needs it.
            self._complete_rows = scaled if self._imputing else None
            return PreparedRows(scaled, scaled, used, self.encoding, self.log)
        filled = self._fit_imputer(self._imputing, scaled)
        self.encoding.snap(filled, missing)
        able = abilities(self.imputer)
        if able.drops_rows:
            used[missing.any(axis=1)] = False
        unfilled = filled if self._is_named and not able.repairs else scaled
        return PreparedRows(filled, unfilled, used, self.encoding, self.log)

    def transform(self, X: Floats) -> Floats:
        """New rows, prepared as the training rows were. None affects another."""
        numbers = self.encoding.numbers(X)
        if self._scaling and self.scaler is not None:
            numbers = self._apply(self._scaling, self.scaler, numbers, self._n_numbers)
        scaled = self.encoding.join(numbers, X)
        missing = np.isnan(scaled)
        if self._imputing is None or (self.imputer is None and not missing.any()):
            return scaled
        if self.imputer is None:
            self._fit_imputer(self._imputing, np.asarray(self._complete_rows))
        filled = self._apply(self._imputing, self.imputer, scaled, scaled.shape[1])
        self.encoding.snap(filled, missing)
        return filled

    def _fit_imputer(self, step: Step, X: Floats) -> Floats:
        imputer = build(step, self._seeds)
        filled = self._fit(step, imputer, X.copy(), X.shape[1])
        if not self._is_named:
            self.log.fallbacks.append(
                "no imputer was named, so the median filled the missing values"
            )
        self.imputer, self._complete_rows = imputer, None
        return filled

    def _fit(self, step: Step, estimator: Any, X: Floats, width: int | None) -> Floats:
        with self.log.running(step, estimator):
            if hasattr(estimator, "fit_transform"):
                return as_rows(estimator.fit_transform(X), len(X), width)
            estimator.fit(X.copy())
            return as_rows(estimator.transform(X), len(X), width)

    def _apply(self, step: Step, estimator: Any, X: Floats, width: int) -> Floats:
        show_code_of(step)
        with self.log.running(step, estimator):
            return as_rows(estimator.transform(X), len(X), width)
