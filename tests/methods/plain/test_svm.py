import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss
from sklearn.svm import SVC

from imbrun.methods import SVM


def problem(n_rows, n_classes=2):
    """Training rows, their classes, and 300 more rows with theirs."""
    X, y = make_classification(
        n_rows + 300, 6, n_informative=4, n_classes=n_classes, flip_y=0.1, random_state=0
    )
    return X[:n_rows], y[:n_rows], X[n_rows:], y[n_rows:]


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("n_rows", [60, 700])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"C": 30, "gamma": "auto"},
        {"C": 0.01},
        {"gamma": 3},
        {"gamma": 3, "cache_size": 0.02},
        {"kernel": "linear"},
        {"kernel": "poly"},
        {"kernel": "poly", "degree": 2, "coef0": 1},
        {"kernel": "poly", "coef0": -1},
        {"kernel": "sigmoid", "coef0": 0.3},
        {"class_weight": "balanced"},
        {"class_weight": {1: 5}},
    ],
    ids=str,
)
def test_its_decision_values_are_libsvms(settings, n_rows, n_classes):
    X, y, rows, _ = problem(n_rows, n_classes)
    weights = np.random.default_rng(0).uniform(0.2, 2, n_rows)
    ours, theirs = (model(tol=1e-6, **settings).fit(X, y, weights) for model in (SVM, SVC))
    np.testing.assert_allclose(
        ours.decision_function(rows), theirs.decision_function(rows), atol=1e-3
    )
    np.testing.assert_array_equal(ours.predict(rows), theirs.predict(rows))


def test_at_the_default_tolerance_it_is_as_near_the_optimum_as_libsvm():
    X, y, rows, _ = problem(1500)
    optimum = SVC(tol=1e-8).fit(X, y).decision_function(rows)
    ours, theirs = (np.abs(m.fit(X, y).decision_function(rows) - optimum) for m in (SVM(), SVC()))
    assert ours.mean() < 2 * theirs.mean()
    assert ours.max() < 2e-3


def test_equal_votes_go_to_the_first_class_or_by_the_margins():
    rng = np.random.default_rng(0)
    X, y, rows = rng.random((100, 3)), rng.integers(5, size=100), rng.random((300, 3))
    predicted = {}
    for break_ties in (False, True):
        ours, theirs = (model(break_ties=break_ties, tol=1e-7).fit(X, y) for model in (SVM, SVC))
        predicted[break_ties] = ours.predict(rows)
        np.testing.assert_array_equal(predicted[break_ties], theirs.predict(rows))
        from_scores = ours.predict_from_scores(ours.decision_function(rows))
        np.testing.assert_array_equal(from_scores, predicted[break_ties])
    assert (predicted[False] != predicted[True]).any()


def test_a_row_of_weight_0_is_left_out_and_so_is_a_class():
    X, y, rows, _ = problem(300, 3)
    kept = (y != 1) & (np.arange(300) % 4 > 0)
    ours = SVM(gamma=0.1, tol=1e-7).fit(X, y, kept)
    theirs = SVC(gamma=0.1, tol=1e-7).fit(X[kept], y[kept])
    np.testing.assert_array_equal(ours.predict(rows), theirs.predict(rows))
    assert set(ours.support_) == set(np.flatnonzero(kept)[theirs.support_])


def test_a_large_offset_does_not_blur_the_rbf_kernel():
    X, y, rows, _ = problem(200)
    near, far = (
        SVM(gamma=0.2, tol=1e-6).fit(X + shift, y).decision_function(rows + shift)
        for shift in (0, 1.7e9)
    )
    np.testing.assert_allclose(far, near, atol=1e-4)


def test_max_iter_counts_libsvms_steps():
    X, y, rows, _ = problem(200)
    with pytest.warns(ConvergenceWarning):
        ours, theirs = (model(max_iter=9).fit(X, y).decision_function(rows) for model in (SVM, SVC))
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


@pytest.mark.parametrize("n_rows", [20, 300])
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_values_that_overflow_are_refused(n_rows):
    X, y, _, _ = problem(n_rows)
    with pytest.raises(ValueError, match="Scale the features"):
        SVM(kernel="poly", gamma=1).fit(1e120 * X, y)


@pytest.mark.skipif("probability" not in SVC().get_params(), reason="scikit-learn dropped it")
@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("n_classes", [2, 4])
def test_its_probabilities_are_libsvms_up_to_the_folds(n_classes):
    X, y, rows, truth = problem(800, n_classes)
    ours, theirs = (model(probability=True, random_state=0).fit(X, y) for model in (SVM, SVC))
    a, b = ours.predict_proba(rows), theirs.predict_proba(rows)
    assert np.abs(a - b).mean() < 0.01
    assert log_loss(truth, a) == pytest.approx(log_loss(truth, b), rel=0.02)
    assert not hasattr(SVM(), "predict_proba")
    assert not hasattr(ours, "predict_from_scores")


def test_probabilities_need_only_one_row_a_class():
    shares = SVM(probability=True).fit([[0], [1], [2]], [0, 1, 2]).predict_proba([[0.5]])
    assert shares.sum() == pytest.approx(1)
