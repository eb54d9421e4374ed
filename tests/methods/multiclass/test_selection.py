from functools import partial

import numpy as np
import pytest
from imblearn.metrics import geometric_mean_score
from sklearn.metrics import accuracy_score, balanced_accuracy_score, f1_score, roc_auc_score

from imbrun.methods.multiclass import candidates, selection
from imbrun.methods.multiclass.candidates import POOL, fit_candidate, scores_of
from imbrun.methods.multiclass.selection import assign_folds, select

METRICS = {
    "accuracy": accuracy_score,
    "balanced_accuracy": balanced_accuracy_score,
    "g_mean": geometric_mean_score,
    "f_value": partial(f1_score, pos_label=0),
    "roc_auc": roc_auc_score,
}


@pytest.mark.parametrize("by", METRICS)
@pytest.mark.parametrize("seed", range(3))
def test_the_winner_is_that_of_fitting_every_candidate_on_every_fold(blobs, seed, by):
    X, y = blobs(12, 31, features=3, apart=1 + seed / 2, seed=seed)
    folds = assign_folds(y, np.random.default_rng(seed))

    def score(name, held):
        model = fit_candidate(name, X[~held], y[~held], seed)
        answer = scores_of(model, X[held]) if by == "roc_auc" else model.predict(X[held])
        return METRICS[by](y[held], answer)

    means = np.round([np.mean([score(name, folds == f) for f in range(5)]) for name in POOL], 10)
    assert select(POOL, X, y, folds, seed, by) == POOL[means.argmax()]


@pytest.mark.parametrize("name", POOL)
def test_a_candidate_scores_the_rows_highest_that_it_calls_1(blobs, name):
    X, y = blobs(40, 30, features=3, apart=2)
    model = fit_candidate(name, X + 1, y, 0)
    assert roc_auc_score(model.predict(X + 1), scores_of(model, X + 1)) == 1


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
