import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler

from imbrun.methods.registry import REGISTRY

TREES = ["c45", "cart", "hddt", "mc_hddt", "random_forest", "adaboost", "gradient_boosting"]
SCALERS = {
    "minmax": MinMaxScaler(),
    "standard": StandardScaler(),
    "tiny": FunctionTransformer(lambda X: X * 1e-12),
    "shifted": FunctionTransformer(lambda X: X + 1.7e9),
}


def counts(n_rows, seed):
    """Small whole numbers, so that test rows lie exactly on thresholds."""
    rng = np.random.default_rng(seed)
    X = rng.integers(201, size=(n_rows, 2)).astype(float)
    return X, X[:, 0] + rng.normal(0, 15, n_rows) > 130


@pytest.mark.parametrize("huge", [200, 2e9])
@pytest.mark.parametrize("scaler", SCALERS)
@pytest.mark.parametrize("name", TREES)
def test_predictions_do_not_depend_on_the_scaler(name, scaler, huge):
    (X, y), (rows, truth) = counts(120, seed=0), counts(1000, seed=1)
    X[:4, 0] = huge
    tree = REGISTRY["classifier"][name].load()()
    if hasattr(tree, "random_state"):
        tree.random_state = 0
    unscaled = tree.fit(X, y).predict(rows)
    assert np.mean(unscaled == truth) > 0.8
    scaled = make_pipeline(SCALERS[scaler], tree).fit(X, y).predict(rows)
    np.testing.assert_array_equal(scaled, unscaled)
