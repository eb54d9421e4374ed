import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from imbrun.methods import CART, AdaBoost, KNNImputer
from imbrun.methods.base import number_classes

X, Y = np.arange(12.0).reshape(6, 2), np.array([0, 0, 0, 1, 1, 1])


@pytest.mark.parametrize(
    ("rows", "labels", "message"),
    [
        (np.where(X == 3, np.inf, X), Y, "infinity"),
        (np.where(X == 3, np.nan, X), Y, "NaN"),
        (X, Y[1:], "inconsistent numbers of samples"),
        (X[:0], Y[:0], "0 sample"),
        (X.ravel(), Y, "2D array"),
    ],
)
def test_bad_arrays_of_the_usual_layout_get_the_errors_of_scikit_learn(rows, labels, message):
    with pytest.raises(ValueError, match=message):
        AdaBoost().fit(rows, labels)


def test_unseen_rows_need_a_fit_of_their_width():
    with pytest.raises(NotFittedError):
        KNNImputer().transform(X)
    with pytest.raises(ValueError, match="expecting 2 features"):
        KNNImputer().fit(X).transform(np.ones((2, 3)))


def test_column_names_are_missed_and_then_forgotten():
    model = CART().fit(pd.DataFrame(X, columns=["a", "b"]), Y)
    with pytest.warns(UserWarning, match="feature names"):
        model.predict(X)
    assert not hasattr(model.fit(X, Y), "feature_names_in_")


@pytest.mark.parametrize("labels", [[3, 0, 3, 1], [-1, 1, 1], [10**12, 0], [0]])
def test_classes_are_numbered_as_numpy_does(labels):
    expected = np.unique(labels, return_inverse=True)
    np.testing.assert_equal(number_classes(np.array(labels)), expected)


@pytest.mark.parametrize("model", [CART(max_depth=2), AdaBoost(estimator=CART())])
def test_parameters_are_listed_as_scikit_learn_does(model):
    assert list(model.get_params().items()) == list(BaseEstimator.get_params(model).items())
