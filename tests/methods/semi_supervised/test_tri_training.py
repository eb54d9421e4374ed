from math import ceil, floor

import numpy as np
import pytest
from scipy.stats import mode
from sklearn.base import clone
from sklearn.naive_bayes import GaussianNB

from imbrun.methods import KNN, TriTraining


def tri_training(learner, X, y, rng):
    """Table I of the paper, with a bootstrap of each class. Also counts the subsamples."""
    L, labels, U = X[y >= 0], y[y >= 0], X[y < 0]
    h, n_subsamples = [], 0
    for _ in range(3):
        classes = [np.flatnonzero(labels == k) for k in np.unique(labels)]
        S = np.concatenate([rng.choice(rows, len(rows)) for rows in classes])
        h.append(clone(learner).fit(L[S], labels[S]))
    last_e, last_l = [0.5] * 3, [0] * 3
    while True:
        updates = {}
        for i, j, k in ((0, 1, 2), (1, 0, 2), (2, 0, 1)):
            agree = h[j].predict(L) == h[k].predict(L)
            e = np.mean(h[j].predict(L)[agree] != labels[agree])
            if e >= last_e[i]:
                continue
            L_i = np.flatnonzero(h[j].predict(U) == h[k].predict(U))
            if last_l[i] == 0:
                last_l[i] = floor(e / (last_e[i] - e) + 1 + 1e-9)
            if last_l[i] >= len(L_i):
                continue
            if e * len(L_i) < last_e[i] * last_l[i] - 1e-9:
                size = len(L_i)
            elif last_l[i] > e / (last_e[i] - e) + 1e-9:
                size = ceil(last_e[i] * last_l[i] / e - 1 - 1e-9)
                n_subsamples += 1
            else:
                continue
            L_i = np.sort(rng.choice(L_i, size, replace=False))
            updates[i] = e, U[L_i], h[j].predict(U[L_i])
        if not updates:
            return h, n_subsamples
        for i, (e, rows, guesses) in updates.items():
            h[i] = clone(learner).fit(np.vstack([L, rows]), np.append(labels, guesses))
            last_e[i], last_l[i] = e, len(rows)


@pytest.mark.parametrize(
    ("learner", "n_rounds"), [(GaussianNB(), 1), (KNN(n_neighbors=1), 2)], ids=str
)
@pytest.mark.parametrize("sizes", [(150, 60), (100, 70, 40)], ids=str)
def test_follows_the_steps_of_the_paper(blobs, learner, n_rounds, sizes):
    n_subsamples, most_rounds = 0, 0
    for seed in range(6):
        X, y = blobs(*sizes, apart=1, seed=seed)
        y[np.arange(len(y)) % 5 > 0] = -1
        ours = TriTraining(estimator=learner, random_state=seed).fit(X, y)
        theirs, n = tri_training(learner, X, y, np.random.default_rng(seed))
        scores = np.mean([model.predict_proba(X) for model in theirs], axis=0)
        np.testing.assert_allclose(ours.predict_proba(X), scores)
        winners, n_votes = mode([model.predict(X) for model in theirs])
        np.testing.assert_array_equal(
            ours.predict(X), np.where(n_votes > 1, winners, scores.argmax(axis=1))
        )
        n_subsamples, most_rounds = n_subsamples + n, max(most_rounds, ours.n_rounds_)
    assert n_subsamples > 0
    assert most_rounds >= n_rounds
