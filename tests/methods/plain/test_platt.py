import numpy as np
from scipy.special import expit

from imbrun.methods.plain.platt import couple, fit_sigmoid


def test_the_sigmoid_that_drew_the_labels_is_found_again():
    rng = np.random.default_rng(0)
    margins = rng.normal(size=50_000)
    positive = rng.random(len(margins)) < expit(2 * margins - 1)
    np.testing.assert_allclose(fit_sigmoid(margins, positive), [2, -1], atol=0.05)


def test_pairs_that_agree_give_back_their_probabilities():
    shares = np.random.default_rng(0).dirichlet(np.ones(5), size=20)
    first, second = np.triu_indices(5, 1)
    second_wins = shares[:, second] / (shares[:, first] + shares[:, second])
    np.testing.assert_allclose(couple(second_wins, 5), shares)
