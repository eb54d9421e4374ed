"""How often a single split's interval holds the truth, and how often its test is a false alarm.

Two methods are equally good: a row's score is normal, higher for a positive row, and the methods
share half of its variance. One row in eleven is positive. The truth is from two million rows.

    python scripts/simulate_intervals.py [test sets for each size]
"""

import sys
from collections import defaultdict

import numpy as np
from scipy.special import expit, ndtri

from imbrun.arrays import Floats
from imbrun.metrics.bootstrap import fewest_tested, resamples
from imbrun.metrics.predictions import Predictions
from imbrun.metrics.table import METRICS
from imbrun.report.statistics.estimates import bootstrap_estimate, bootstrap_interval
from imbrun.report.statistics.hypothesis_tests import LEVEL

NAMES = ("sensitivity", "g_mean", "f_value", "mcc", "roc_auc", "pr_auc", "brier")
POSITIVE_SHARE, SEPARATION, THRESHOLD = 1 / 11, 2.3, 1.6


def two_methods(n_rows: int, rng: np.random.Generator) -> list[Predictions]:
    """Their predictions for the same fresh rows, of which at least two are positive."""
    truth = np.zeros(n_rows, int)
    while truth.sum() < 2:
        truth = (rng.random(n_rows) < POSITIVE_SHARE).astype(int)
    shared, methods = rng.normal(size=n_rows), []
    for _ in range(2):
        margin = SEPARATION * truth + (shared + rng.normal(size=n_rows)) / np.sqrt(2) - THRESHOLD
        chance = expit(SEPARATION * margin)
        scores = np.column_stack([1 - chance, chance])
        methods.append(Predictions(truth, (margin > 0).astype(int), scores, 2, probabilities=True))
    return methods


def scored(predictions: Predictions) -> dict[str, tuple[float, Floats]]:
    """Each metric on the rows, and on their resamples."""
    batches = list(resamples(predictions))
    return {
        name: (
            float(METRICS[name].of_rows(predictions)),
            np.concatenate([METRICS[name].of_rows(batch) for batch in batches]),
        )
        for name in NAMES
    }


def main(n_sets: int) -> None:
    """Print a line for each size and metric."""
    rng = np.random.default_rng(0)
    everyone = two_methods(2_000_000, rng)[0]
    truths = {name: float(METRICS[name].of_rows(everyone)) for name in NAMES}
    print("positives  metric       no interval  covered  false alarms")
    for n_positives in (5, 10, 20, 100):
        outcomes = defaultdict(list)
        for _ in range(n_sets):
            methods = two_methods(round(n_positives / POSITIVE_SHARE), rng)
            n_rarest = fewest_tested(methods[0])
            first, second = map(scored, methods)
            for name in NAMES:
                low, high = bootstrap_interval(first[name][1], n_rarest)
                lead, leads = (a - b for a, b in zip(first[name], second[name], strict=True))
                p = bootstrap_estimate(float(lead), np.asarray(leads), n_rarest).p
                outcomes[name].append((np.isnan(low), low <= truths[name] <= high, p < LEVEL))
        for name, own in outcomes.items():
            lacking, covered, alarms = np.mean(own, axis=0)
            shares = f"{lacking:11.1%}  {covered / (1 - lacking):7.1%}  {alarms:12.1%}"
            print(f"{n_positives:9}  {name:11}  {shares}", flush=True)


def best_of_many() -> None:
    """Print what choosing does to equally good methods whose errors are normal and independent."""
    print("methods  the best is too high by  others marked as worse")
    for n_methods in (2, 10, 100):
        errors = np.sort(np.random.default_rng(0).normal(size=(20_000, n_methods)))
        best, others = errors[:, -1:], errors[:, :-1]
        marked = (best - others) / np.sqrt(2) > ndtri(1 - LEVEL / 2)
        print(f"{n_methods:7}  {best.mean():7.1f} standard errors  {marked.mean():22.0%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
    best_of_many()
