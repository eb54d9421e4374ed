import numpy as np
import pytest
from sklearn.metrics import accuracy_score, balanced_accuracy_score

from imbrun.methods.multiclass import candidates, selection
from imbrun.methods.multiclass.candidates import POOL, fit_candidate
from imbrun.methods.multiclass.selection import assign_folds, select


@pytest.mark.parametrize("seed", range(6))
def test_the_winner_is_that_of_fitting_every_candidate_on_every_fold(blobs, seed):
    X, y = blobs(31, 12, features=3, apart=1 + seed / 4, seed=seed)
    folds = assign_folds(y, np.random.default_rng(seed))
    metric = balanced_accuracy_score if seed % 2 else accuracy_score

    def score(name, held):
        return metric(y[held], fit_candidate(name, X[~held], y[~held], seed).predict(X[held]))

    means = np.round([np.mean([score(name, folds == f) for f in range(5)]) for name in POOL], 10)
    assert select(POOL, X, y, folds, seed, balanced=bool(seed % 2)) == POOL[means.argmax()]


def test_folds_are_stratified_and_no_more_than_the_smaller_side_has_rows():
    y, rng = np.tile([0, 0, 1], 10), np.random.default_rng(0)
    folds = assign_folds(y, rng)
    assert [np.bincount(y[folds == f]).tolist() for f in range(5)] == [[4, 2]] * 5
    assert np.bincount(assign_folds(y[:9], rng)).tolist() == [3, 3, 3]


def test_all_k_share_one_search_a_fold(blobs, monkeypatch):
    searches, nearest = [], candidates.nearest
    monkeypatch.setattr(candidates, "nearest", lambda *a: searches.append(a) or nearest(*a))
    X, y = blobs(40, 40, apart=0)
    select(POOL[1:6], X, y, assign_folds(y, np.random.default_rng(0)), 0)
    assert len(searches) == 5


def test_nothing_is_fitted_after_a_flawless_candidate(blobs, monkeypatch):
    fitted = []
    monkeypatch.setattr(
        selection, "fit_candidate", lambda *a: fitted.append(a[0]) or fit_candidate(*a)
    )
    X, y = blobs(20, 20, apart=20)
    select(POOL, X, y, assign_folds(y, np.random.default_rng(0)), 0)
    assert fitted == ["svm"] * 5


def test_a_k_above_the_number_of_rows_is_skipped(blobs):
    X, y = blobs(4, 4)
    folds = assign_folds(y, np.random.default_rng(0))
    assert select(["knn7", "knn5"], X, y, folds, 0) == "knn5"
    assert select(["knn7"], X, y, folds, 0) is None
