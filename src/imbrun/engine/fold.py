"""The rows of one split as methods get them, and the stages that methods share on them.

No test label and no hidden label is ever passed to this module, or to a stage.
"""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from sklearn import config_context

from imbrun.arrays import Floats, Ints, Mask
from imbrun.engine import classifying, sampling
from imbrun.engine.classifying import FittedClassifier
from imbrun.engine.preparation import Preparation, PreparedRows, imputes
from imbrun.engine.sampling import Sample
from imbrun.protocol.seeds import Seeds
from imbrun.study.method import Method, settings_of

_Result = TypeVar("_Result")


class Problem(NamedTuple):
    """The rows of a fold. It holds no label."""

    X_train: Floats
    X_test: Floats
    categorical: Mask
    seeds: Seeds
    #: The group of each training row and its set of copies, which inner folds keep together.
    groups: Ints | None = None
    copies: Ints | None = None


class PreparedFold(NamedTuple):
    """A problem's rows after encoding, scaling and imputing, and what did that."""

    preparation: Preparation
    train: PreparedRows
    test: Floats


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

    def __init__(self, problem: Problem, prepared: PreparedFold | None = None) -> None:
        self.problem, self._given = problem, prepared
        self._prepared, self._sample = LastResultCache[PreparedFold](), LastResultCache[Sample]()

    def prepared(self, method: Method) -> PreparedFold:
        """The rows as this method's sampler and classifier get them."""
        key = feature_settings(method)
        return self._given or self._prepared.get(key, lambda: prepare(self.problem, method))

    def fit(self, method: Method, visible: Ints) -> tuple[Sample, FittedClassifier]:
        """Prepare, sample and fit, knowing only the `visible` labels. Nothing is tuned here."""
        rows, seeds = self.prepared(method).train, self.problem.seeds
        sample = self._sample.get(
            (feature_settings(method), settings_of(method.sampler), visible.tobytes()),
            lambda: sampling.sample(rows, visible, method.sampler, seeds),
        )
        # The plan has checked the parameters of our own methods.
        with config_context(skip_parameter_validation=not method.has_plugin):
            return sample, classifying.fit_classifier(sample, method, seeds)


def prepare(problem: Problem, method: Method) -> PreparedFold:
    """Fit a method's first stage to the training rows, and pass the test rows through it."""
    preparation = Preparation(method, problem.seeds)
    train = preparation.fit_transform(problem.X_train, problem.categorical)
    test = preparation.transform(problem.X_test) if len(problem.X_test) else train.X[:0]
    return PreparedFold(preparation, train, test)


def feature_settings(method: Method) -> tuple[object, ...]:
    """Methods that agree in this get the same prepared rows."""
    return imputes(method), *settings_of(method.imputer, method.scaler)
