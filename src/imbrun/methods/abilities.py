"""What an estimator can take, as it declares itself."""

from typing import Any, NamedTuple

from sklearn.base import BaseEstimator
from sklearn.utils import get_tags


class Abilities(NamedTuple):
    """Read from scikit-learn's tags and, where it has none, from class attributes."""

    #: Whether it takes rows with missing values.
    missing_values: bool
    #: Whether it learns from rows whose label is -1.
    unlabelled: bool
    multi_class: bool
    #: Whether essential parts were rebuilt without the authors' full description.
    reconstructed: bool
    #: Whether, as an imputer, it wants incomplete training rows left out.
    drops_rows: bool
    #: Whether it is of the FID family, whose samplers fill missing values class by class.
    repairs: bool


def abilities(estimator: Any) -> Abilities:
    """The abilities of any scikit-learn style estimator."""
    # A class of the user's need not derive from scikit-learn's.
    tags = get_tags(estimator if isinstance(estimator, BaseEstimator) else BaseEstimator())
    return Abilities(
        missing_values=tags.input_tags.allow_nan or getattr(estimator, "takes_holes", False),
        unlabelled=_takes_unlabelled(estimator),
        multi_class=tags.classifier_tags is None or tags.classifier_tags.multi_class,
        reconstructed=getattr(estimator, "reconstructed", False),
        drops_rows=getattr(estimator, "drops_rows", False),
        repairs=getattr(estimator, "repairs", False),
    )


def has_own_decision_rule(classifier: Any) -> bool:
    """Whether a fitted classifier's `predict` may differ from the class of its highest score.

    One of ours says so by `own_decision_rule = True`. If its rule needs only the scores, it can
    also offer `predict_from_scores(scores)`, which spares computing them again.
    """
    return getattr(classifier, "own_decision_rule", False)


def _takes_unlabelled(estimator: Any) -> bool:
    if hasattr(estimator, "takes_unlabelled"):
        return estimator.takes_unlabelled
    modules = [base.__module__ for base in type(estimator).__mro__]
    if "sklearn.pipeline" in modules:
        return _takes_unlabelled(estimator[-1])
    return any(module.startswith("sklearn.semi_supervised") for module in modules)
