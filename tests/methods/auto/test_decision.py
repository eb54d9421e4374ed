"""The rule against a search, by the metrics' own formulas, on expected confusion matrices."""

from typing import get_args

import numpy as np
import pytest

from imbrun.methods.auto.decision import Metric, best_rule
from imbrun.metrics.counts import Counts
from imbrun.metrics.table import METRICS


def expected(metric, probabilities, choices):
    classes = np.eye(probabilities.shape[1])
    confusions = np.array([probabilities.T @ classes[chosen] for chosen in choices])
    return METRICS[metric].of_counts(Counts(confusions))


@pytest.mark.parametrize("metric", get_args(Metric))
@pytest.mark.parametrize("shape", [(4, 0.3), (0.5, 0.05), (1, 2)])
def test_no_threshold_is_better(metric, shape):
    probabilities = np.random.default_rng(0).dirichlet(shape, 2000)
    chosen = best_rule(metric, probabilities).choose(probabilities)
    others = [(probabilities[:, 1] > cut).astype(int) for cut in np.linspace(0, 1, 200)]
    ours, *searched = expected(metric, probabilities, [chosen, *others])
    assert ours > max(searched) - 0.001


@pytest.mark.parametrize("metric", get_args(Metric))
def test_no_weighting_of_three_classes_is_better(metric):
    rng = np.random.default_rng(0)
    probabilities = rng.dirichlet([2, 0.6, 0.1], 1000)
    chosen = best_rule(metric, probabilities).choose(probabilities)
    weights = np.exp(rng.normal(size=(300, 3)) + np.arange(3))
    others = [(probabilities * weight).argmax(axis=1) for weight in weights]
    ours, *searched = expected(metric, probabilities, [chosen, *others])
    assert ours > max(searched) - 0.002
