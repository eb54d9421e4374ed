import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

from imbrun.methods.auto.boosting import ShallowBooster, SlantedBooster
from imbrun.methods.auto.forest import Forest, column_relevance
from imbrun.methods.auto.kernels import GraphRidge, RelevanceKernel, WhitenedKernel
from imbrun.methods.auto.ridge import PENALTIES, LinearRidge, draw_rows, solve_ridge
from imbrun.methods.auto.scaling import Scaling
from imbrun.methods.auto.training import Training

MEMBERS = {
    "forest": Forest,
    "linear": LinearRidge,
    "relevance": lambda: RelevanceKernel(np.ones(4)),
    "whitened": WhitenedKernel,
    "graph": GraphRidge,
    "slanted": lambda: SlantedBooster(np.ones(4)),
    "shallow": ShallowBooster,
}


def training_on(X, y):
    rng = np.random.default_rng(0)
    scaling = Scaling(X, rng)
    return Training(scaling.transform(X), y, scaling, rng), scaling


def auc(y, scores):
    return roc_auc_score(y, scores[:, 1] - scores[:, 0])


@pytest.mark.parametrize("name", MEMBERS)
@pytest.mark.parametrize("n_rows", [800, 3000])
def test_held_out_scores_are_as_good_as_those_of_new_rows_and_no_better(name, n_rows):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(n_rows + 3000, 4))
    y = (X[:, 0] + rng.normal(size=len(X)) > 1).astype(int)
    training, scaling = training_on(X[:n_rows], y[:n_rows])
    member = MEMBERS[name]()
    held_out = auc(y[:n_rows], member.fit(training))
    new = auc(y[n_rows:], member.scores(scaling.transform(X[n_rows:])))
    assert new > 0.75
    assert held_out == pytest.approx(new, abs=0.05)


@pytest.mark.parametrize("n_features", [4, 30])
def test_ridge_agrees_with_refitting_without_each_row(n_features):
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(15, n_features)), rng.uniform(0.5, 2, 15)
    targets = np.eye(3)[X[:, :3].argmax(axis=1)] - 1 / 3
    coefficients, left_out = solve_ridge(X, targets, weights)

    def fitted(penalty, rows):
        return Ridge(penalty, fit_intercept=False).fit(X[rows], targets[rows], weights[rows])

    (penalty,) = (p for p in PENALTIES if np.allclose(fitted(p, ...).coef_.T, coefficients))
    refitted = [fitted(penalty, np.arange(15) != row).predict(X[[row]])[0] for row in range(15)]
    np.testing.assert_allclose(left_out, refitted, atol=1e-7)


def test_small_classes_are_drawn_whole():
    y = np.repeat([0, 1, 2], [500, 3, 100])
    drawn = draw_rows(training_on(y[:, None] * 1.0, y)[0], 43)
    assert len(set(drawn)) == 43
    assert np.bincount(y[drawn]).tolist() == [20, 3, 20]


def test_the_columns_that_make_the_class_are_the_relevant_ones():
    X = np.random.default_rng(0).normal(size=(1000, 12))
    relevance = column_relevance(training_on(X, (X[:, 3] + X[:, 7] > 1).astype(int))[0])
    assert np.flatnonzero(relevance > 1).tolist() == [3, 7]
