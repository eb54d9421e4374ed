import numpy as np
import pytest

from imbrun.methods import DECOC, DOVO


def test_the_svm_wins_a_worked_example():
    X = [[shift + i, i] for shift in (0, 100) for i in range(1, 11)]
    assert DOVO(random_state=0).fit(X, [0] * 10 + [1] * 10).winners_ == ["svm"]


def test_each_task_gets_the_candidate_that_suits_it():
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1, 2], 60)
    X = rng.normal(size=(180, 2))
    X[:120, 1] = X[:120, 0] + np.where(y[:120], 0.05, -0.05)  # Only a slanted line parts these.
    X[120:, 0] += np.tile([30, -30], 30)  # No line parts these from the others.
    model = DOVO(pool=["logistic_regression", "cart"], random_state=0).fit(X, y)
    assert model.winners_ == ["logistic_regression", "cart", "cart"]


def test_a_side_of_one_row_gets_cart_and_is_recorded(blobs):
    model = DOVO(random_state=0).fit(*blobs(20, 20, 1, apart=20))
    assert model.winners_ == ["svm", "cart", "cart"]
    assert len(model.fallbacks_) == 1


def test_decoc_weighs_the_columns_of_a_sparse_code(blobs):
    X, y = blobs(30, 20, 10, apart=1.5)
    model = DECOC(pool=["svm", "cart"], random_state=0).fit(X, y)
    assert len(model.winners_) == len(model.column_weights_) == 6
    assert np.ptp(model.column_weights_)


@pytest.mark.parametrize("pool", [[], ["svm", "tree"], "svm"])
def test_a_bad_pool_is_refused(blobs, pool):
    with pytest.raises(ValueError, match="'pool'"):
        DOVO(pool=pool).fit(*blobs(5, 5))
