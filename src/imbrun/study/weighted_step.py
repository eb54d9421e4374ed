"""`class_weight` for a classifier that has no such parameter, but takes row weights."""

from dataclasses import replace
from typing import Any

from sklearn.utils.validation import has_fit_parameter

from imbrun.methods.class_weights import ClassWeighted
from imbrun.study.method import Step

CLASS_WEIGHT = "class_weight"


class WeightedStep(Step):
    """A classifier's step whose `class_weight` is applied from outside, by `ClassWeighted`."""

    def unweighted(self) -> Step:
        """The classifier alone."""
        params = {name: value for name, value in self.params.items() if name != CLASS_WEIGHT}
        return Step(self.role, self.name, params, self.plugin)

    def build(self, seed: int, **inner: Any) -> Any:
        """The unfitted classifier with its weights. A tuned parameter has its first value."""
        first, _ = self.candidates()[0]
        estimator, weights = self.unweighted().build(seed, **inner), first.params.get(CLASS_WEIGHT)
        if weights is None:
            return estimator
        return ClassWeighted(estimator=estimator, class_weight=weights)

    def without(self, defaults: dict[str, Any]) -> Step:
        """The step without the parameters that equal their default, which for weights is none."""
        rest = self.unweighted().without(defaults)
        if self.params[CLASS_WEIGHT] is None:
            return rest
        return replace(self, params=rest.params | {CLASS_WEIGHT: self.params[CLASS_WEIGHT]})


def has_own_class_weight(step: Step) -> bool:
    """Whether a classifier's constructor is the place for `class_weight`."""
    defaults = step.entry.defaults()
    # XGBoost's own class, for one, accepts any keyword and ignores this one.
    return CLASS_WEIGHT in defaults or (
        "**" in defaults and not takes_row_weights(step.entry.load())
    )


def takes_row_weights(classifier: Any) -> bool:
    """Whether the `fit` of a classifier, or of its class, has `sample_weight`."""
    return has_fit_parameter(classifier, "sample_weight")
