import imblearn.over_sampling
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbrun.methods import SMOTE, RandomOver, RandomUnder
from imbrun.methods.registry import REGISTRY
from imbrun.methods.samplers.base import OverSampler
from imbrun.methods.samplers.cleaned_smote import CleanedSMOTE

SAMPLERS = [entry.load() for entry in REGISTRY["sampler"].values()]
OVERSAMPLERS = [
    sampler
    for sampler in SAMPLERS
    if issubclass(sampler, OverSampler) and not issubclass(sampler, CleanedSMOTE)
]


@pytest.mark.parametrize("sampler", OVERSAMPLERS)
@given(sizes=st.lists(st.integers(1, 25), min_size=1, max_size=4), seed=st.integers(0, 99))
def test_classes_of_any_size_are_balanced_within_their_own_bounds(blobs, sampler, sizes, seed):
    X, y = blobs(*sizes, seed=seed)
    rows, labels = sampler(random_state=seed).fit_resample(X, y)
    np.testing.assert_array_equal(rows[: len(X)], X)
    assert np.bincount(labels).tolist() == [max(sizes)] * len(sizes)
    for label in range(len(sizes)):
        own, grown = X[y == label], rows[labels == label]
        assert ((own.min(axis=0) <= grown + 1e-12) & (grown - 1e-12 <= own.max(axis=0))).all()


@pytest.mark.parametrize("sampler", OVERSAMPLERS)
@pytest.mark.parametrize(
    ("amount", "minority"),
    [
        ({"ratio": 0.5}, 200),
        ({"ratio": 0.1}, 100),
        ({"percentage": 0.29}, 129),
        ({"percentage": 0}, 100),
    ],
)
def test_amounts(blobs, sampler, amount, minority):
    _, labels = sampler(**amount).fit_resample(*blobs(400, 100))
    assert np.bincount(labels).tolist() == [400, minority]


@pytest.mark.parametrize("sampler", OVERSAMPLERS)
def test_identical_rows_and_many_classes_are_balanced(sampler):
    y = np.repeat(np.arange(15), [*range(1, 15), 20])
    for X in (np.ones((len(y), 3)), np.tile(y[:, None] * 100.0, 3)):
        rows, labels = sampler(random_state=0).fit_resample(X, y)
        assert set(np.bincount(labels)) == {20}
        np.testing.assert_allclose(rows[:, 0], X[np.searchsorted(y, labels), 0])


def test_ratio_means_what_it_does_in_imbalanced_learn(blobs):
    X, y = blobs(103, 11)
    theirs = imblearn.over_sampling.RandomOverSampler(sampling_strategy=0.7).fit_resample(X, y)[1]
    np.testing.assert_array_equal(RandomOver(ratio=0.7).fit_resample(X, y)[1], theirs)


def test_two_amounts_are_refused(blobs):
    with pytest.raises(ValueError, match="not both"):
        SMOTE(ratio=0.5, percentage=1).fit_resample(*blobs(9, 3))


@pytest.mark.parametrize(("sampler", "size"), [(RandomOver, 8), (RandomUnder, 4)])
def test_random_samplers_take_any_columns_and_keep_their_types(sampler, size):
    frame = pd.DataFrame(
        {
            "number": range(6),
            "text": ["007", "b", None, "d", "e", "f"],
            "kind": pd.Categorical(list("uvuvuv")),
            "day": pd.date_range("2020-01-01", periods=6),
        },
        index=list("pqrstu"),
    )
    y = pd.Series(["no"] * 4 + ["yes"] * 2, frame.index, name="sick")
    rows, labels = sampler(random_state=0).fit_resample(frame, y)
    assert rows.index.is_unique
    assert len(rows) == size
    pd.testing.assert_frame_equal(rows, frame.iloc[rows["number"]].set_axis(rows.index))
    pd.testing.assert_series_equal(labels, y.iloc[rows["number"]].set_axis(rows.index))
    listed = [[1, "a"], [2, "b"], [3, "c"]]
    assert all(row in listed for row in sampler().fit_resample(listed, [0, 0, 1])[0])
