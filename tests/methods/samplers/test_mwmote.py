import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering

from imbrun.methods import MWMOTE
from imbrun.methods.samplers.mwmote import seed_weights


def test_follows_its_six_steps(blobs, pairs):
    X, y = blobs(150, 40, features=2, apart=1.3)
    X[-8:] += 30
    own, foreign = X[150:], X[:150]
    clean = own[(y[cdist(own, X).argsort()[:, 1:6]] == 1).any(axis=1)]
    assert len(clean) < len(own)
    weights = np.zeros(40)
    for row in foreign[np.unique(cdist(clean, foreign).argsort()[:, :3])]:
        distances = np.linalg.norm(own - row, axis=1)
        closeness = 2 * np.minimum(2 / distances, 5) / 5 * (distances <= np.sort(distances)[19])
        weights += closeness**2 / closeness.sum()
    reach = 3 * np.sort(cdist(clean, clean))[:, 1].mean()
    clusters = AgglomerativeClustering(
        None, linkage="average", distance_threshold=reach
    ).fit_predict(own)

    seeds, mates = pairs(MWMOTE(), X, y, 400_000)
    np.testing.assert_allclose(
        np.bincount(seeds, minlength=40) / 400_000, weights / weights.sum(), atol=1.5e-3
    )
    assert set(zip(seeds, mates, strict=True)) == {
        (i, j) for i in np.flatnonzero(weights) for j in np.flatnonzero(clusters == clusters[i])
    }


def test_a_class_of_noise_gets_plain_smote():
    X, y = np.arange(40.0)[:, None], (np.arange(40) % 10 == 0).astype(int)
    assert "a class was all noise, so plain SMOTE was used" in MWMOTE().fit(X, y).fallbacks_


def test_of_equally_near_rows_the_first_get_a_border_rows_weight():
    rows, border = np.array([[1.0], [-2.0], [2.0], [2.0]]), np.array([[0.0]])
    np.testing.assert_allclose(seed_weights(rows, border, 3, cap=5), [0.5, 0.125, 0.125, 0])
