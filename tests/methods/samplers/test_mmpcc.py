import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbrun.methods import MAXR, MINR, MMPCC

SAMPLERS = {
    "selected": MMPCC,
    "negatives": lambda **settings: MMPCC(redundancy="negatives", **settings),
    "maxr": MAXR,
    "minr": MINR,
}


def brute_force(X, y, reading, n):
    with np.errstate(invalid="ignore", divide="ignore"):
        P = np.nan_to_num(np.corrcoef(X))
    relevance, chosen = P[:, y == 1].mean(axis=1), []
    for _ in range(n):
        if reading == "negatives":
            scores = relevance - P[:, y == 0].mean(axis=1)
        elif reading == "maxr" or not chosen:
            scores = relevance
        else:
            scores = relevance * (reading == "selected") - P[:, chosen].mean(axis=1)
        scores = np.where((y == 0) & ~np.isin(np.arange(len(y)), chosen), scores, -np.inf)
        chosen.append(int(np.flatnonzero(scores >= scores.max() - 1e-12)[0]))
    return chosen


@pytest.mark.parametrize(
    ("reading", "picks"), [("selected", [0, 3, 1]), ("maxr", [0, 1, 3]), ("minr", [0, 2, 1])]
)
def test_a_worked_example(reading, picks):
    negatives = [[2, 4, 6, 9], [2, 4, 6, 8.5], [4, 3, 2, 1], [1, 4, 1, 4], [3, 1, 2, 5]]
    X, y = [*negatives, [1, 2, 3, 4], [1, 3, 2, 4]], [0] * 5 + [1] * 2
    assert SAMPLERS[reading](percentage=1.5).fit(X, y).relabelled_.tolist() == picks


@pytest.mark.parametrize("reading", SAMPLERS)
@given(
    n=st.sampled_from([12, 90, 500]),
    d=st.sampled_from([3, 9, 180, 700]),
    levels=st.sampled_from([2, 10**6]),
    lopsided=st.booleans(),
    seed=st.integers(0, 999),
)
def test_the_incremental_search_equals_a_brute_force_one(reading, n, d, levels, lopsided, seed):
    rng = np.random.default_rng(seed)
    # One huge column, as in unscaled data, makes all rows nearly alike.
    X = rng.integers(levels, size=(n, d)) * np.append(1000.0 if lopsided else 1.0, np.ones(d - 1))
    y = (np.arange(n) % 4 == 0).astype(int)
    sampler = SAMPLERS[reading](percentage=0.7)
    rows, labels = sampler.fit_resample(X, y)
    picks = brute_force(X, y, reading, int(0.7 * y.sum()))
    assert sampler.relabelled_.tolist() == picks
    assert np.flatnonzero(labels != y).tolist() == sorted(picks)
    np.testing.assert_array_equal(rows, X)


def test_one_negative_stays(blobs):
    sampler = MMPCC(percentage=9)
    assert np.bincount(sampler.fit_resample(*blobs(6, 4))[1]).tolist() == [1, 9]
    assert sampler.fallbacks_ == ["one negative had to stay"]


def test_two_features_are_refused(blobs):
    with pytest.raises(ValueError, match="needs 3 features"):
        MMPCC().fit(*blobs(9, 4, features=2))
