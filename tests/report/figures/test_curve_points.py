import numpy as np
import pytest
from sklearn import calibration, metrics

from imbrun.metrics.predictions import Predictions
from imbrun.report.figures.curve_points import (
    mean_curve,
    precision_recall_curve,
    reliability_curve,
    roc_curve,
    thinned,
)


def sample(seed, n_rows=80, digits=1):
    """Classes and probabilities. With few digits, many of those are equal."""
    rng = np.random.default_rng(seed)
    truth = np.append([0, 1], rng.random(n_rows - 2) < 0.2).astype(int)
    return truth, (0.3 * truth + 0.7 * rng.random(n_rows)).round(digits)


def ranking(truth, scores):
    [found] = Predictions(truth, truth, np.column_stack([-scores, scores]), 2).rankings
    return found


def corners(x, y):
    """A curve's points, without those inside a level or an upright run."""
    points = np.column_stack([x, y])
    is_inside = ((points[2:] == points[1:-1]) & (points[1:-1] == points[:-2])).any(axis=1)
    return points[~np.concatenate([[False], is_inside, [False]])]


@pytest.mark.parametrize("seed", range(10))
def test_the_curves_of_one_split_are_those_of_scikit_learn(seed):
    truth, scores = sample(seed, digits=1 + seed % 3)
    fpr, tpr, _ = metrics.roc_curve(truth, scores, drop_intermediate=False)
    np.testing.assert_allclose(corners(*roc_curve(*ranking(truth, scores))), corners(fpr, tpr))

    precision, recall, _ = metrics.precision_recall_curve(truth, scores)
    ours = precision_recall_curve(*ranking(truth, scores))
    np.testing.assert_allclose(corners(*ours), corners(recall[::-1], precision[::-1]))

    found, promised = calibration.calibration_curve(
        truth, scores, n_bins=3 + 2 * seed, strategy="quantile"
    )
    np.testing.assert_allclose(reliability_curve(truth, scores, 3 + 2 * seed), [promised, found])


@pytest.mark.parametrize(("n_rows", "digits", "within"), [(60, 1, 1e-12), (9000, 9, 1e-3)])
def test_the_area_under_a_mean_curve_is_the_mean_area(n_rows, digits, within):
    folds = [sample(seed, n_rows + seed, digits) for seed in range(4)]
    x, y = mean_curve([roc_curve(*ranking(*fold)) for fold in folds], in_steps=False)
    areas = [metrics.roc_auc_score(*fold) for fold in folds]
    assert np.trapezoid(y, x) == pytest.approx(np.mean(areas), abs=within)

    x, y = mean_curve([precision_recall_curve(*ranking(*fold)) for fold in folds], in_steps=True)
    areas = [metrics.average_precision_score(*fold) for fold in folds]
    assert np.diff(x) @ y[1:] == pytest.approx(np.mean(areas), abs=within)


def test_a_long_curve_keeps_few_of_its_points_and_its_shape():
    whole = roc_curve(*ranking(*sample(0, 100_000, 9)))
    few = thinned(whole)
    assert len(few.x) <= 1002 < len(whole.x) / 10
    assert set(zip(*few, strict=True)) <= set(zip(*whole, strict=True))
    assert np.trapezoid(few.y, few.x) == pytest.approx(np.trapezoid(whole.y, whole.x), abs=1e-3)
