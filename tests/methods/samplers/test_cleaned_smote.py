import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imblearn.under_sampling import EditedNearestNeighbours, TomekLinks

from imbrun.methods import SMOTE
from imbrun.methods.samplers.cleaned_smote import SMOTEENN, SMOTETomek


@pytest.mark.parametrize("sizes", [(300, 40), (30, 200, 80)])
@pytest.mark.parametrize(
    ("ours", "cleaner"),
    [
        (SMOTEENN(), EditedNearestNeighbours(sampling_strategy="all")),
        (
            SMOTEENN(kind_sel="mode", n_neighbors=4),
            EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode", n_neighbors=4),
        ),
        (SMOTETomek(), TomekLinks(sampling_strategy="all")),
    ],
)
def test_it_is_smote_and_then_imbalanced_learns_cleaner(blobs, sizes, ours, cleaner):
    X, y = blobs(*sizes, apart=0.7)
    grown, labels = SMOTE(random_state=0).fit_resample(X, y)
    cleaner.fit_resample(grown, labels)
    kept = np.sort(cleaner.sample_indices_)
    assert len(kept) < len(grown)
    rows, classes = ours.set_params(random_state=0).fit_resample(X, y)
    np.testing.assert_array_equal(rows, grown[kept])
    np.testing.assert_array_equal(classes, labels[kept])


@pytest.mark.parametrize("cleaned", [SMOTEENN, SMOTETomek])
@given(sizes=st.lists(st.integers(1, 25), min_size=1, max_size=4), seed=st.integers(0, 99))
def test_every_class_stays_and_the_given_rows_come_first(blobs, cleaned, sizes, seed):
    X, y = blobs(*sizes, apart=0.3, seed=seed)
    sampler = cleaned(random_state=seed)
    rows, labels = sampler.fit_resample(X, y)
    kept = sampler.sample_indices_
    assert set(labels) == set(y)
    np.testing.assert_array_equal(rows[: len(kept)], X[kept])
    assert all(sizes[label] < max(sizes) for label in labels[len(kept) :])


@pytest.mark.parametrize("cleaned", [SMOTEENN, SMOTETomek])
def test_a_class_that_cleaning_would_erase_is_kept_and_recorded(cleaned):
    X = np.append(np.arange(200.0), np.arange(6) * 30 + 0.1)[:, None]
    sampler = cleaned(percentage=0)
    counts = np.bincount(sampler.fit_resample(X, np.repeat([0, 1], [200, 6]))[1])
    assert counts[0] < 200
    assert counts[1] == 6
    assert sampler.fallbacks_ == ["a class that would have vanished was kept"]


@pytest.mark.parametrize("gap", [2, 50])
def test_large_classes_are_cleaned_as_by_imbalanced_learn(gap):
    y = np.arange(8400) % 2
    X = np.random.default_rng(0).normal(size=(len(y), 10)) + gap * y[:, None]
    for ours, cleaner in (SMOTEENN, EditedNearestNeighbours), (SMOTETomek, TomekLinks):
        theirs = cleaner(sampling_strategy="all")
        theirs.fit_resample(X, y)
        assert ours().fit(X, y).sample_indices_.tolist() == sorted(theirs.sample_indices_)
