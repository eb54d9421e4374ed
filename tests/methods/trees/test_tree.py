import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler

from imbrun.methods import CART
from imbrun.methods.registry import REGISTRY
from imbrun.methods.trees.tree import rank_rows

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


def test_ranks_of_a_table_of_several_blocks_are_those_of_each_column():
    X = np.random.default_rng(0).integers(50, size=(300, 2000)).astype(float)
    ranked = rank_rows(X)
    for f in range(0, 2000, 3):
        values, ranks = np.unique(X[:, f], return_inverse=True)
        assert ranked.values[ranked.starts[f] : ranked.starts[f + 1]].tolist() == values.tolist()
        assert ranked.ranks[f].tolist() == ranks.tolist()


def test_a_compact_tree_of_many_classes_is_smaller_and_answers_the_same():
    rng = np.random.default_rng(0)
    X, y = rng.random((2000, 3)), rng.integers(100, size=2000)
    tree = CART(min_samples_split=3).fit(X, y, rng.random(2000)).tree_
    compact = tree.compact()
    assert compact.counts.data.nbytes < tree.counts.nbytes / 10
    np.testing.assert_array_equal(compact.shares(X), tree.shares(X))
    np.testing.assert_array_equal(compact.predict(X), tree.predict(X))


@pytest.mark.parametrize("name", TREES)
def test_ranks_in_one_byte_give_the_same_model(name, monkeypatch):
    rng = np.random.default_rng(0)
    X = np.c_[rng.permutation(1020) % 255, rng.integers(6, size=(1020, 3))].astype(float)
    y = (X[:, 0] / 50 + X[:, 1] + rng.normal(size=1020) > 6).astype(int)

    def scores():
        model = REGISTRY["classifier"][name].load()()
        if "random_state" in model.get_params():
            model.set_params(random_state=0)
        return model.fit(X, y).predict_proba(X + 0.3)

    expected = scores()
    monkeypatch.setattr("imbrun.methods.trees.tree._MANY_CELLS", 0)
    assert rank_rows(X).ranks.dtype == np.uint8
    np.testing.assert_array_equal(scores(), expected)


@pytest.mark.parametrize("n_values", [256, 257])
def test_no_rank_overflows_a_byte(n_values, monkeypatch):
    monkeypatch.setattr("imbrun.methods.trees.tree._MANY_CELLS", 0)
    assert rank_rows(np.arange(float(n_values))[:, None]).ranks.tolist() == [list(range(n_values))]
