import numpy as np
import pytest
import sklearn.semi_supervised
from sklearn.datasets import make_moons

from imbrun.methods.semi_supervised.label_spreading import LabelSpreading


@pytest.mark.parametrize("alpha", [0.2, 0.9])
def test_on_the_same_graph_it_is_scikit_learns(blobs, alpha):
    (X, y), (rows, _) = blobs(90, 40, 20, apart=1), blobs(9, 9, 9, apart=1, seed=1)
    y[np.arange(len(y)) % 4 > 0] = -1
    settings = {"alpha": alpha, "tol": 1e-9, "max_iter": 999}
    ours = LabelSpreading(**settings).fit(X, y)

    def kernel(nodes, others):
        graph = ours.graph_
        return (graph.weights if others is nodes else graph.edges_to(others).T).toarray()

    theirs = sklearn.semi_supervised.LabelSpreading(kernel, **settings).fit(X, y)
    np.testing.assert_allclose(ours.label_distributions_, theirs.label_distributions_, atol=1e-9)
    np.testing.assert_allclose(ours.predict_proba(rows), theirs.predict_proba(rows), atol=1e-9)


def test_two_labels_follow_the_unlabelled_rows_round_two_moons():
    X, truth = make_moons(200, noise=0.04, random_state=0)
    labelled = [truth.argmin(), truth.argmax()]
    y = np.where(np.isin(np.arange(200), labelled), truth, -1)
    assert LabelSpreading().fit(X, y).score(X, truth) == 1
    assert LabelSpreading().fit(X[labelled], y[labelled]).score(X, truth) < 0.9


def test_the_size_of_the_features_does_not_matter_and_far_rows_have_scores(blobs):
    X, y = blobs(60, 20)
    y[::2] = -1
    model, large = LabelSpreading().fit(X, y), LabelSpreading().fit(100 * X, y)
    np.testing.assert_allclose(large.predict_proba(100 * X), model.predict_proba(X))
    far = np.array([[-1e6] * 4, [1e6] * 4])
    np.testing.assert_allclose(model.predict_proba(far), np.eye(2), atol=0.05)


def test_rows_that_no_label_reaches_get_the_labelled_shares():
    X, y = [[0], [1], [2], [3], [90], [91], [92]], [0, 1, 1, 1, -1, -1, -1]
    model = LabelSpreading(n_neighbors=2).fit(X, y)
    assert model.predict_proba([[91]]).tolist() == [[0.25, 0.75]]
    assert model.transduction_[4:].tolist() == [1, 1, 1]
    assert model.fallbacks_ == ["no label reached some rows"]


def test_stopping_early_is_recorded(blobs):
    model = LabelSpreading(alpha=0.99, max_iter=2).fit(*blobs(20, 10))
    assert model.fallbacks_ == ["the labels had not settled at max_iter"]
