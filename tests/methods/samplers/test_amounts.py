from collections import Counter

import numpy as np
import pytest
from imblearn.over_sampling import RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler

from imbrun.methods import (
    ADASYN,
    FID,
    SMOTE,
    BalancedRandomForest,
    NearMiss,
    RandomOver,
    RandomUnder,
    RUSBoost,
)

NAMES = np.array(["oak", "elm", "yew"])
OVER = ["auto", "all", "minority", "not minority", "not majority", {"yew": 25, "oak": 50}]
UNDER = ["auto", "all", "majority", "not minority", "not majority", {"oak": np.int64(15)}]
CASES = [
    *((ours, RandomOverSampler, s) for ours in (RandomOver, SMOTE, ADASYN, FID) for s in OVER),
    *((ours, RandomUnderSampler, s) for ours in (RandomUnder, NearMiss) for s in UNDER),
    (SMOTE, RandomOverSampler, 0.7),
    (RandomUnder, RandomUnderSampler, 0.7),
    (RandomUnder, RandomUnderSampler, lambda y: {"elm": len(y) // 10}),
]


@pytest.mark.parametrize(("ours", "theirs", "strategy"), CASES)
def test_a_sampling_strategy_means_what_it_does_in_imbalanced_learn(blobs, ours, theirs, strategy):
    X, y = blobs(40, 20) if isinstance(strategy, float) else blobs(40, 20, 10)
    ours, theirs = ours(sampling_strategy=strategy), theirs(sampling_strategy=strategy)
    found, expected = (Counter(each.fit_resample(X, NAMES[y])[1]) for each in (ours, theirs))
    assert found == expected
    assert ours.sampling_strategy_ == theirs.sampling_strategy_


@pytest.mark.parametrize("method", [SMOTE, RandomUnder, RUSBoost, BalancedRandomForest])
def test_a_strategy_and_a_ratio_exclude_each_other(blobs, method):
    with pytest.raises(ValueError, match="'ratio' or 'sampling_strategy', not both"):
        method(ratio=0.5, sampling_strategy=0.5).fit(*blobs(9, 3))


@pytest.mark.parametrize(
    ("strategy", "message"),
    [("most", "'sampling_strategy' parameter"), ({7: 20}, "not present"), ({0: 2}, "greater")],
)
def test_a_strategy_that_cannot_be_met_is_refused(blobs, strategy, message):
    with pytest.raises(ValueError, match=message):
        SMOTE(sampling_strategy=strategy).fit(*blobs(9, 3))
