"""A problem as methods get it, and the stages that they have in common on it."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from sklearn import config_context

from imbrun.arrays import Floats, Ints, Mask
from imbrun.engine import pipeline
from imbrun.engine.pipeline import Prediction, PreparedRows, Sample
from imbrun.protocol.seeds import Seeds
from imbrun.study.method import Method, settings_of

_Result = TypeVar("_Result")


class Problem(NamedTuple):
    """The rows of a fold. It holds no label."""

    X_train: Floats
    X_test: Floats
    categorical: Mask
    #: The group of each training row, which inner folds keep whole.
    groups: Ints | None
    seeds: Seeds
    #: A number for each training row that its copies share, which inner folds keep together.
    copies: Ints | None = None


class LastResultCache(Generic[_Result]):
    """The result of a stage, or its error, for as long as the same settings ask for it."""

    def __init__(self) -> None:
        self._key: object = None
        self._kept: list[_Result | Exception] = []

    def get(self, key: object, compute: Callable[[], _Result]) -> _Result:
        """What `compute` gives. It is called only if `key` differs from the last."""
        if not self._kept or key != self._key:
            self._key, self._kept = key, []  # The old result may be large.
            try:
                self._kept.append(compute())
            except Exception as error:
                self._kept.append(error)
        if isinstance(result := self._kept[0], Exception):
            raise result
        return result


class Fold:
    """Runs methods on one problem. Those in a row that agree in a stage share its result."""

    def __init__(self, problem: Problem, features: PreparedRows | None = None) -> None:
        self.problem, self._given = problem, features
        self._features, self._sample = LastResultCache[PreparedRows](), LastResultCache[Sample]()

    def run(self, method: Method, visible: Ints) -> tuple[Sample, Prediction]:
        """Prepare, sample, fit and predict, knowing only the `visible` labels."""
        X_train, X_test, categorical, _, seeds, _ = self.problem
        key = feature_settings(method)
        features = self._given or self._features.get(
            key, lambda: pipeline.prepare(X_train, X_test, categorical, method, seeds)
        )
        rows = self._sample.get(
            (key, settings_of(method.sampler), visible.tobytes()),
            lambda: pipeline.sample(features, visible, method.sampler, seeds),
        )
        # The plan has checked the parameters of our own methods.
        with config_context(skip_parameter_validation=not method.has_plugin):
            return rows, pipeline.fit_predict(rows, features.test, method, seeds)


def feature_settings(method: Method) -> tuple[object, ...]:
    """Methods that agree in this get the same features."""
    return pipeline.fills_holes(method), *settings_of(method.imputer, method.scaler)
