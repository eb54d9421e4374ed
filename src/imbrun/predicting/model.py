"""A method as a scikit-learn estimator that takes a table's own columns and names its classes."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from joblib import wrap_non_picklable_objects
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from imbrun.arrays import UNLABELLED, Floats, Ints, Labels
from imbrun.data.coding import NOT_USED, UNKNOWN, ClassCoding
from imbrun.data.columns import Column
from imbrun.data.dataset import Dataset
from imbrun.data.layout import Layout
from imbrun.data.readers.frame import frame_cells, frame_sheet, misread_columns, typed_names
from imbrun.engine.classifying import Answer
from imbrun.engine.dispatch.worker import confined
from imbrun.engine.estimator import MethodEstimator
from imbrun.engine.log import show_code_of
from imbrun.errors import InputError
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.splits import in_training_order
from imbrun.study.method import Method
from imbrun.study.user_code.generators import generators_restored
from imbrun.study.user_code.imports import imports_restored

_Method = TypeVar("_Method")


class Recipe(NamedTuple):
    """What a study has settled before the fit: the method, and how rows and classes are read."""

    name: str
    method: Method
    seed: int
    layout: Layout
    columns: tuple[Column, ...]
    classes: tuple[str, ...]
    coding: ClassCoding

    @classmethod
    def of(cls, name: str, method: Method, seed: int, data: Dataset) -> Self:
        """That of a method on a data set. It holds none of the rows."""
        return cls(name, method, seed, data.layout, data.columns, data.classes, data.coding)

    def __repr__(self) -> str:
        return f"<{self.name}>"


def _gives(kind: str) -> Callable[[_Method], _Method]:
    """Offer a method only if the fitted classifier has it, as scikit-learn's own wrappers do."""
    return available_if(lambda model: getattr(model, "score_kind_", kind) == kind)


class Model(ClassifierMixin, BaseEstimator):
    """One method of a study, from the file's own columns to its class names. See `imbrun.fit`.

    Attributes
    ----------
    classes_ : ndarray
        The classes in sorted order, which is that of the columns of scores. They are numbers or
        truth values if pandas would read them so, and else text.
    positive_class_ : object
        Of two classes the one that the metrics and the threshold are about, and else None.
    threshold_ : float or None
        The positive class's score above which it is predicted, if the config sets or tunes one.
    tuned_ : dict
        The value that inner cross-validation chose for each tuned parameter.
    feature_names_in_ : ndarray
        The columns that it reads.
    score_kind_ : "probability", "decision" or None
        Whether it has `predict_proba`, `decision_function` or neither.
    fallbacks_ : list of str
        Where a step had to depart from its definition.
    """

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe

    @property
    def name(self) -> str:
        """The method's name in its study."""
        return self.recipe.name

    def fit(self, X: Any, y: Any) -> Self:
        """Fit anew, tuning included. Columns and classes are read as in the study."""
        check_consistent_length(X, y)
        codes = self._class_codes(y)
        used = codes != NOT_USED
        return self.fit_coded(self._coded(X)[used], codes[used])

    def fit_coded(
        self, X: Floats, y: Ints, groups: Ints | None = None, copies: Ints | None = None
    ) -> Self:
        """Fit to rows that are coded as a data set's are, just as the first trial would."""
        recipe, seeds = self.recipe, Seeds(self.recipe.seed, 0, 0)
        order = in_training_order(np.arange(len(y)), seeds)
        units = [None if ids is None else ids[order] for ids in (groups, copies)]
        categorical = np.array([column.kind == "category" for column in recipe.columns])
        estimator = MethodEstimator(recipe.method, categorical, seeds)
        with self._running(), confined():
            estimator.fit(X[order], y[order], *units)
        self.estimator_ = estimator
        self.score_kind_ = _score_kind(estimator.classifier_.estimator)
        self.tuned_, self.fallbacks_ = estimator.tuned_, list(dict.fromkeys(estimator.fallbacks_))
        self.threshold_ = estimator.classifier_.method.threshold
        self.feature_names_in_ = np.array([column.name for column in recipe.columns], object)
        self.n_features_in_ = len(recipe.columns)
        self._labels = typed_names(recipe.classes)
        self._sorting = np.argsort(self._labels[estimator.classes_])
        self.classes_ = self._labels[estimator.classes_][self._sorting]
        self.positive_class_ = self._labels.tolist()[1] if len(self._labels) == 2 else None
        return self

    def predict(self, X: Any) -> Labels:
        """The class of each row of a data frame."""
        codes = self.answer(self._coded(X)).labels
        return self._labels[codes]

    @_gives("probability")
    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each of `classes_`."""
        return self._scores(X)

    @_gives("decision")
    def decision_function(self, X: Any) -> Floats:
        """Each row's score for each of `classes_` or, of two, for the second."""
        scores = self._scores(X)
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy on the rows that have a class. `y` may name classes that are merged."""
        check_consistent_length(X, y)
        truth, predicted = self._class_codes(y), self.answer(self._coded(X)).labels
        known = truth >= 0
        weights = None if sample_weight is None else np.asarray(sample_weight)[known]
        return float(accuracy_score(truth[known], predicted[known], sample_weight=weights))

    def answer(self, X: Floats) -> Answer:
        """The classes and scores of coded rows, in the data set's own order of classes."""
        check_is_fitted(self)
        with self._running():
            return self.estimator_.answer(X)

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if self.recipe.method.snapshots and "estimator_" in state:
            # No import would find a class of the user's files, so its code goes into the pickle.
            state["estimator_"] = wrap_non_picklable_objects(self.estimator_, keep_wrapper=False)
        return state

    def _scores(self, X: Any) -> Floats:
        return np.asarray(self.answer(self._coded(X)).scores)[:, self._sorting]

    def _coded(self, X: Any) -> Floats:
        layout, columns = self.recipe.layout, self.recipe.columns
        sheet = frame_sheet(X, [c.name for c in columns], by_position=layout.width > 0)
        coded = layout.read(sheet, columns)
        for remark in misread_columns(columns, coded):
            warnings.warn(remark, stacklevel=3)
        return coded

    def _class_codes(self, y: Any) -> Ints:
        recipe, cells = self.recipe, frame_cells(y)
        codes = recipe.coding.read(cells)
        # What `predict` returns for merged classes is a class too.
        as_merged = ClassCoding(recipe.classes, tuple(range(len(recipe.classes)))).read(cells)
        codes = np.where(codes == UNKNOWN, as_merged, codes)
        if (codes == UNKNOWN).any():
            stranger = np.ravel(y).tolist()[int((codes == UNKNOWN).argmax())]
            raise InputError(f"{stranger!r} is none of the classes {', '.join(recipe.classes)}.")
        if (codes <= UNLABELLED).all():
            raise InputError("No row has a class.")
        return codes

    @contextmanager
    def _running(self) -> Iterator[None]:
        """Let a user's class see its own modules, and leave the caller's state as it was."""
        with imports_restored(), generators_restored():
            show_code_of(*self.recipe.method.steps)
            yield


def _score_kind(classifier: Any) -> str | None:
    if hasattr(classifier, "predict_proba"):
        return "probability"
    return "decision" if hasattr(classifier, "decision_function") else None
