import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.neural_network import MLPClassifier

from imbrun.methods.multiclass import perceptron
from imbrun.methods.multiclass.perceptron import Loss, fit_perceptron


def test_the_loss_and_its_gradient_follow_the_formula(blobs):
    X, y = blobs(30, 20, apart=1)
    loss = Loss(X, y, n_units=3)
    weights = 3 * np.random.default_rng(0).normal(size=(X.shape[1] + 2) * 3 + 1)

    def formula(weights):
        network = loss.network(weights)
        squares = sum(np.square(layer[:-1]).sum() for layer in network)
        return (np.logaddexp(0, (1 - 2 * y) * network.log_odds(X)).sum() + 1e-4 * squares / 2) / 50

    value, gradient = loss(weights)
    assert value == pytest.approx(formula(weights), rel=1e-6)
    np.testing.assert_allclose(gradient, approx_fprime(weights, formula), atol=1e-6)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_it_takes_scikit_learns_first_steps(blobs, monkeypatch):
    X, y = blobs(60, 30, apart=1)
    monkeypatch.setitem(perceptron._STOPPING, "maxiter", 8)
    theirs = MLPClassifier(3, "logistic", solver="lbfgs", max_iter=8, random_state=5).fit(X, y)
    ours = fit_perceptron(X, y, n_units=3, seed=5)
    np.testing.assert_allclose(ours.hidden[:-1], theirs.coefs_[0], atol=1e-3)
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))
