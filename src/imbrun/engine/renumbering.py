"""Parameters that point at a data set's classes or features, as one fit numbers them."""

from dataclasses import replace

import numpy as np

from imbrun.arrays import Ints
from imbrun.engine.sampling import Sample
from imbrun.methods.base import NotApplicableError
from imbrun.methods.class_weights import weights_by_position
from imbrun.study.method import Step
from imbrun.study.weighted_step import CLASS_WEIGHT


def for_classes(step: Step, classes: Ints) -> Step:
    """The step with its members' class weights as it numbers `classes`, which may skip one."""
    member = step.params.get("estimator")
    if step.plugin or not isinstance(member, Step):
        return step
    weights = member.params.get(CLASS_WEIGHT)
    if not isinstance(weights, dict):
        return step
    renumbered = member.params | {CLASS_WEIGHT: weights_by_position(weights, classes)}
    return replace(step, params=step.params | {"estimator": replace(member, params=renumbered)})


def for_columns(step: Step, rows: Sample) -> Step:
    """The step with the features of its views as the columns of the encoded rows."""
    if step.plugin or not step.params.get("views"):
        return step
    sources = rows.encoding.sources()
    if len(sources) != rows.X.shape[1]:
        raise NotApplicableError("'views' need a scaler that keeps the columns")
    views = [np.flatnonzero(np.isin(sources, view)).tolist() for view in step.params["views"]]
    if not all(views):
        raise NotApplicableError("no feature of a view has a value in the training rows")
    return replace(step, params=step.params | {"views": views})
