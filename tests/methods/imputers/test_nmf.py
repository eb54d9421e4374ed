import numpy as np

from imbrun.methods import NMFImputer


def test_equals_the_updates_written_plainly():
    rng = np.random.default_rng(3)
    X = rng.random((2000, 4)) @ rng.random((4, 40)) * 50 - 9
    X[rng.random(X.shape) < 0.3] = np.nan
    low, span, M = np.nanmin(X, axis=0), np.nanmax(X, axis=0) - np.nanmin(X, axis=0), ~np.isnan(X)
    A, draws = np.nan_to_num((X - low) / span), np.random.default_rng(7)
    start = np.sqrt(A[M].mean() / 10)
    W, H = start * draws.uniform(0.5, 1.5, (2000, 10)), start * draws.uniform(0.5, 1.5, (10, 40))
    unseen = np.full((2000, 10), start)
    for _ in range(30):
        W = W * (A @ H.T) / ((M * (W @ H)) @ H.T + 0.3 * W + 1e-9)
        H = H * (W.T @ A) / (W.T @ (M * (W @ H)) + 0.3 * H + 1e-9)
    for _ in range(30):
        unseen = unseen * (A @ H.T) / ((M * (unseen @ H)) @ H.T + 0.3 * unseen + 1e-9)

    model = NMFImputer(max_iter=30, random_state=7)
    for filled, weights in ((model.fit_transform(X), W), (model.transform(X), unseen)):
        expected = np.where(M, X, (weights @ H).clip(0, 1) * span + low)
        np.testing.assert_allclose(filled, expected, atol=1e-5 * span.max())
