"""The second stage of a method: sample the labelled training rows."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints
from imbrun.engine.answers import as_labels, as_rows
from imbrun.engine.encoding import Encoding
from imbrun.engine.log import Log, build
from imbrun.engine.preparation import PreparedRows
from imbrun.methods.abilities import abilities
from imbrun.methods.base import NotApplicableError
from imbrun.protocol.seeds import Seeds
from imbrun.study.method import Step


class Sample(NamedTuple):
    """The labelled rows after sampling, and the unlabelled ones."""

    X: Floats
    y: Ints
    #: Which of the labelled rows come first, before the new ones; None if the sampler does not say.
    kept: Ints | None
    unlabelled: Floats
    #: Of this stage and the one before.
    log: Log
    encoding: Encoding


def sample(rows: PreparedRows, visible: Ints, step: Step | None, seeds: Seeds) -> Sample:
    """Sample the labelled rows. The sampler never meets an unlabelled one."""
    labelled = rows.used & (visible != UNLABELLED)
    # Later stages copy what they hand to an estimator, so only a sampler needs its own rows.
    X = rows.X if step is None and labelled.all() else rows.X[labelled]
    y, unlabelled = visible[labelled], rows.X[rows.used & ~labelled]
    log = replace(rows.log, fallbacks=list(rows.log.fallbacks))
    if not len(y):
        row = "training row" if rows.used.all() else "complete training row"
        raise NotApplicableError(f"no {row} has a label")
    classes, all_rows = np.flatnonzero(np.bincount(y)), np.arange(len(y))
    if step is None or len(classes) == 1:
        return Sample(X, y, all_rows, unlabelled, log, rows.encoding)

    sampler = build(step, seeds)
    with log.running(step, sampler):
        X, y = sampler.fit_resample(rows.unfilled[labelled] if abilities(sampler).repairs else X, y)
    y = as_labels(y, None, classes)
    X = as_rows(X, len(y), rows.X.shape[1])
    rows.encoding.snap(X)
    if not len(y):
        raise NotApplicableError("the sampler left no row")
    if not np.bincount(y, minlength=classes[-1] + 1)[classes].all():
        log.fallbacks.append(f"{step.name}: a class lost all its rows")
    # One of our samplers without `sample_indices_` keeps every row, and appends new ones.
    kept = getattr(sampler, "sample_indices_", None if step.plugin else all_rows)
    return Sample(X, y, kept, unlabelled, log, rows.encoding)
