import numpy as np
import pytest

from imbrun.methods import EMImputer


def expect(Z, mean, covariance):
    """The textbook E step, on the covariance and row by row."""
    filled, spread = Z.copy(), np.zeros_like(covariance)
    for row in filled:
        m, o = np.isnan(row), ~np.isnan(row)
        gain = covariance[np.ix_(m, o)] @ np.linalg.inv(covariance[np.ix_(o, o)])
        row[m] = mean[m] + gain @ (row[o] - mean[o])
        spread[np.ix_(m, m)] += covariance[np.ix_(m, m)] - gain @ covariance[np.ix_(o, m)]
    return filled, spread


@pytest.mark.parametrize(("n", "d"), [(200, 6), (30, 50)])
def test_equals_the_textbook_steps(n, d):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 3)) @ rng.normal(size=(3, d)) + rng.normal(5, 0.3, size=(n, d))
    X[:, 1:][rng.random((n, d - 1)) < 0.4] = np.nan
    model = EMImputer().fit(X)
    assert model.n_iter_ > 2

    centre, scale = np.nanmean(X, axis=0), np.nanstd(X, axis=0)
    Z, mean, covariance = (X - centre) / scale, np.zeros(d), np.eye(d)
    shrinkage, history = np.clip(d / (2 * n), 0.01, 0.5), []
    while len(history) < 2 or np.sqrt(np.mean((history[-1] - history[-2]) ** 2)) >= 1e-3:
        filled, spread = expect(Z, mean, covariance)
        history.append(filled[np.isnan(Z)])
        mean = filled.mean(axis=0)
        covariance = (1 - shrinkage) * (np.cov(filled.T, ddof=0) + spread / n) + shrinkage * np.eye(
            d
        )
    assert model.n_iter_ == len(history)
    np.testing.assert_allclose(model.transform(X), expect(Z, mean, covariance)[0] * scale + centre)


def test_a_very_wide_table_gets_nearly_the_same_values_and_a_record_of_it(monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20, 3)) @ rng.normal(size=(3, 200)) + rng.normal(size=(20, 200))
    X[rng.random(X.shape) < 0.1] = np.nan
    full = EMImputer().fit(X)
    monkeypatch.setattr("imbrun.methods.imputers.em._MANY_FEATURES", 199)
    wide = EMImputer().fit(X)
    np.testing.assert_allclose(wide.transform(X), full.transform(X), atol=0.1)
    assert not full.fallbacks_
    assert "very wide" in wide.fallbacks_[0]
    assert not hasattr(wide, "precision_")
