import numpy as np
import pytest
from scipy import stats

from imbrun.metrics.bootstrap import resamples
from imbrun.metrics.predictions import Predictions
from imbrun.metrics.table import METRICS
from imbrun.report.statistics.estimates import (
    bootstrap_estimate,
    bootstrap_interval,
    corrected_mean,
)


@pytest.mark.parametrize(("n", "ratio"), [(10, 1 / 9), (100, 1), (2, 0.25), (30, 0)])
def test_the_corrected_t_is_the_paired_t_shrunk_by_the_overlap(n, ratio):
    first, second = np.random.default_rng(n).normal([0, 0.3], size=(n, 2)).T
    plain, estimate = stats.ttest_rel(first, second), corrected_mean(first - second, ratio)
    widening = np.sqrt(1 + n * ratio)
    assert estimate.p == pytest.approx(2 * stats.t.sf(abs(plain.statistic) / widening, n - 1))
    ends = np.array(plain.confidence_interval())
    assert estimate.interval == pytest.approx(ends.mean() + (ends - ends.mean()) * widening)


def test_values_without_variance_have_no_interval_and_no_test_unless_they_are_zero():
    same = np.array([0.3, 0.1 + 0.2])
    assert corrected_mean(same - 0.3, 1).p == bootstrap_estimate(0, same - 0.3, 9).p == 1
    assert np.isnan([corrected_mean(same, 1).p, bootstrap_estimate(0.3, same, 9).p]).all()
    assert not corrected_mean(same, 1).interval.exists
    assert not bootstrap_interval(same, 9).exists


def test_undefined_resamples_are_passed_over_and_one_test_row_gives_no_interval():
    values = np.linspace(0, 1, 500)
    assert bootstrap_interval(np.append(values, [np.nan] * 9), 30) == bootstrap_interval(values, 30)
    assert not bootstrap_interval(np.full(9, np.nan), 30).exists
    assert not bootstrap_interval(values, 1).exists


def test_on_many_rows_intervals_and_errors_are_those_of_scipy():
    rng = np.random.default_rng(0)
    truth = (rng.random(1000) < 0.3).astype(int)
    first, second = (np.where(rng.random(1000) < 0.8, truth, 1 - truth) for _ in range(2))

    def ours(predicted):
        [batch] = resamples(Predictions(truth, predicted, None, 2))
        return METRICS["f_value"].of_rows(batch)

    def f_value(truth, predicted, axis):
        return 2 * (truth * predicted).sum(axis) / (truth + predicted).sum(axis)

    def lead(truth, first, second, axis):
        return f_value(truth, first, axis) - f_value(truth, second, axis)

    # Two draws of resamples give ends that differ by about 0.002.
    options = {"paired": True, "method": "percentile", "n_resamples": 2000, "rng": 1}
    theirs = stats.bootstrap((truth, first), f_value, **options).confidence_interval
    assert bootstrap_interval(ours(first), truth.sum()) == pytest.approx(tuple(theirs), abs=0.007)
    theirs = stats.bootstrap((truth, first, second), lead, **options)
    estimate = bootstrap_estimate(lead(truth, first, second, 0), ours(first) - ours(second), 300)
    assert estimate.error == pytest.approx(theirs.standard_error, rel=0.08)
    assert estimate.interval == pytest.approx(tuple(theirs.confidence_interval), abs=0.007)


@pytest.mark.parametrize("n_positives", [10, 100])
def test_intervals_cover_the_truth_and_equal_methods_raise_few_alarms(n_positives):
    # Negative and positive rows that are called positive by both methods, one, the other, neither.
    shares = np.array([[0.025, 0.025, 0.025, 0.925], [0.63, 0.12, 0.12, 0.13]]) * [[10], [1]] / 11

    def f_value(counts, method):
        called = counts[..., 0] + counts[..., method]
        return 2 * called[..., 1] / (called.sum(axis=-1) + counts[..., 1, :].sum(axis=-1))

    rng, n, covered, alarms = np.random.default_rng(0), 11 * n_positives, [], []
    for counts in rng.multinomial(n, shares.ravel(), 600):
        again = rng.multinomial(n, counts / n, 500).reshape(-1, 2, 4)
        counts = counts.reshape(2, 4)
        with np.errstate(invalid="ignore"):
            first, second = f_value(again, 1), f_value(again, 2)
        low, high = bootstrap_interval(first, counts[1].sum())
        covered.append(low <= f_value(shares, 1) <= high)
        lead = f_value(counts, 1) - f_value(counts, 2)
        alarms.append(bootstrap_estimate(lead, first - second, counts[1].sum()).p < 0.05)
    assert 0.93 < np.mean(covered) < 0.99
    assert 0.01 < np.mean(alarms) < 0.07
