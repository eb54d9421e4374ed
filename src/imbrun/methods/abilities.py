"""What an estimator can take, as it declares itself."""

from typing import Any, NamedTuple

from sklearn.base import BaseEstimator
from sklearn.utils import get_tags


class Abilities(NamedTuple):
    """Read from scikit-learn's tags and, where it has none, from class attributes."""

    holes: bool
    unlabelled: bool
    multi_class: bool
    reconstructed: bool
    #: Whether, as an imputer, it wants incomplete training rows left out.
    drops_rows: bool
    #: Whether it belongs to the family that, as samplers, repair labelled rows class by class.
    repairs: bool


def abilities(estimator: Any) -> Abilities:
    """The abilities of any scikit-learn style estimator."""
    # A class of the user's need not derive from scikit-learn's.
    tags = get_tags(estimator if isinstance(estimator, BaseEstimator) else BaseEstimator())
    is_theirs = type(estimator).__module__.startswith("sklearn.semi_supervised")
    return Abilities(
        holes=tags.input_tags.allow_nan or getattr(estimator, "takes_holes", False),
        unlabelled=getattr(estimator, "takes_unlabelled", is_theirs),
        multi_class=tags.classifier_tags is None or tags.classifier_tags.multi_class,
        reconstructed=getattr(estimator, "reconstructed", False),
        drops_rows=getattr(estimator, "drops_rows", False),
        repairs=getattr(estimator, "repairs", False),
    )
