from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import minmax_scale

from imbrun.data.load import load
from imbrun.data.spec import DataSpec
from imbrun.methods.registry import REGISTRY


def imputer(name):
    entry = REGISTRY["imputer"][name]
    return entry.load()(**entry.fixed or {})


@pytest.mark.parametrize("name", REGISTRY["imputer"])
@given(n=st.integers(1, 12), d=st.integers(1, 5), rate=st.floats(0, 1), seed=st.integers(0, 99))
def test_any_missing_values_are_filled_and_no_value_changes(name, n, d, rate, seed):
    rng = np.random.default_rng(seed)
    X, unseen = np.where(
        rng.random((2, n, d)) < rate, np.nan, rng.integers(3, size=(2, n, d)) + 0.1
    )
    model = imputer(name)
    for rows, filled in ((X, model.fit_transform(X)), (unseen, model.transform(unseen))):
        assert np.isfinite(filled).all()
        np.testing.assert_array_equal(filled[~np.isnan(rows)], rows[~np.isnan(rows)])
        assert not filled[np.isnan(rows) & np.isnan(X).all(axis=0)].any()


@pytest.mark.parametrize(
    ("name", "data"),
    [*product(["em", "knn", "nmf"], ["wine", "satimage", "libras"]), ("iterative", "wine")],
)
def test_beats_the_mean_on_held_out_cells_of_real_data(name, data):
    rng = np.random.default_rng(0)
    truth = rng.permutation(minmax_scale(load(DataSpec(name=data)).X))[:1000]
    missing = rng.random(truth.shape) < 0.2
    train, test = np.array_split(np.where(missing, np.nan, truth), 2)

    def errors(model):
        squares = (np.vstack([model.fit_transform(train), model.transform(test)]) - truth) ** 2
        return np.sqrt([part.sum() for part in np.array_split(squares, 2)])

    assert (errors(imputer(name)) < 0.9 * errors(imputer("mean"))).all()
