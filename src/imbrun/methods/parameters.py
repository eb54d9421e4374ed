"""An estimator's parameters: declared as annotated fields, checked against those annotations."""

from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from inspect import get_annotations, signature
from typing import Annotated, Any, TypeVar, dataclass_transform

import numpy as np
from pydantic import AfterValidator, ConfigDict, Field, TypeAdapter, ValidationError
from sklearn.utils import check_random_state

from imbrun.methods.docstrings import inherit_entries
from imbrun.methods.sklearn_bases import BaseEstimator

_Class = TypeVar("_Class", bound=type)
#: The fields of each class that has `parameters`.
_DECLARED: dict[type, tuple[Any, ...]] = {}


class ParameterError(ValueError, TypeError):
    """A parameter has a value that is not allowed. It is of both kinds, as scikit-learn's is."""


def _check_classifier(value: Any) -> Any:
    if value is not None and not (hasattr(value, "fit") and hasattr(value, "predict")):
        raise ValueError("a classifier")
    return value


Count = Annotated[int, Field(ge=1)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
NonNegative = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Share = Annotated[float, Field(gt=0, le=1)]
Seed = Annotated[int, Field(ge=0, lt=2**32)] | np.random.RandomState | None
InnerClassifier = Annotated[Any, AfterValidator(_check_classifier)]


@dataclass_transform(kw_only_default=True, eq_default=False)
def parameters(cls: _Class) -> _Class:
    """Give an estimator a constructor that takes its fields by keyword and only stores them.

    Its docstring gains the Parameters and Attributes of its bases, and the entry of `random_state`.
    """
    # Some modules keep their annotations as text, so that `help` prints `ArrayLike` in one word.
    cls.__annotations__ = get_annotations(cls, eval_str=True)
    _DECLARED[cls] = fields(dataclass(kw_only=True, eq=False, repr=False)(cls))
    # The annotations hold validators, which would bury the names and defaults in a signature.
    vars(cls)["__init__"].__annotations__ = {}
    return inherit_entries(cls)


class Estimator(BaseEstimator):
    """The base of our estimators. Its `get_params` is faster, since it caches the names.

    Attributes
    ----------
    n_features_in_ : int
        The number of features seen in fitting.
    feature_names_in_ : ndarray of shape (n_features,)
        Their names. It exists only after fitting on a DataFrame whose column names are strings.
    fallbacks_ : list of str
        Each departure from the method that the training rows forced, such as a lower k.
    """

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters by name and, if `deep`, those of inner estimators as `outer__inner`."""
        cls: type = type(self)
        values = {name: getattr(self, name) for name in _constructor_names(cls)}
        if deep and any(hasattr(value, "get_params") for value in values.values()):
            return super().get_params()
        return values


def check_parameters(estimator: Any) -> None:
    """Raise `ParameterError` for the first parameter that its annotation does not allow.

    A rule that spans parameters goes in the estimator's `check_together`. Parameters that a
    user's subclass adds are its own to check.
    """
    for field in _declared_fields(estimator.__class__):
        name, value = field.name, getattr(estimator, field.name)
        if value is field.default:
            continue
        try:
            plain = value.item() if isinstance(value, np.generic) else value
            _adapter(field).validate_python(plain)
        except ValidationError as error:
            allowed = dict.fromkeys(
                problem["msg"].removeprefix("Input should be ").removeprefix("Value error, ")
                for problem in error.errors()
            )
            raise ParameterError(
                f"The {name!r} parameter of {type(estimator).__name__} must be "
                f"{', or '.join(allowed)}. Got {value!r} instead."
            ) from None
    if hasattr(estimator, "check_together"):
        estimator.check_together()


def refusal(estimator: Any) -> str | None:
    """Why an estimator, ours or scikit-learn's, refuses its parameters. Nothing is fitted."""
    try:
        if is_dataclass(estimator):
            check_parameters(estimator)
        else:
            # scikit-learn checks the parameters before it finds that there are no data.
            estimator.fit(None, None)
    except (ValueError, TypeError) as error:
        if isinstance(error, ValueError) and isinstance(error, TypeError):
            return str(error)
    except LookupError:  # scikit-learn does not check the length of a pair.
        return f"A list among the parameters of {type(estimator).__name__} is too short."
    return None


@cache
def _constructor_names(cls: type) -> list[str]:
    listed = signature(cls).parameters.values()
    return sorted(p.name for p in listed if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD))


@cache
def _declared_fields(cls: type) -> tuple[Any, ...]:
    return next((_DECLARED[base] for base in cls.__mro__ if base in _DECLARED), ())


@cache
def _adapter(field: Any) -> TypeAdapter[Any]:
    return TypeAdapter(field.type, config=ConfigDict(strict=True, arbitrary_types_allowed=True))


def generator(random_state: Seed) -> np.random.Generator:
    """The one source of an estimator's randomness, from scikit-learn's kinds of `random_state`."""
    if not isinstance(random_state, int | np.integer):
        random_state = int(check_random_state(random_state).randint(2**31))
    return np.random.default_rng(random_state)


def draw_seed(rng: np.random.Generator) -> int:
    """A seed for an inner estimator or a compiled kernel."""
    return int(rng.integers(2**31))
