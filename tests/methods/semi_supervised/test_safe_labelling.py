import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import minmax_scale

from imbrun.data.load import load
from imbrun.data.spec import DataSpec
from imbrun.methods import SafeLabelling
from imbrun.methods.semi_supervised.nystroem_ridge import NystroemRidge
from imbrun.methods.semi_supervised.safe_labelling import label_by_refitting, label_safely


def fast_and_literal(X, y, n_folds, pooled=True):
    """Labels by rank-one updates, and by refitting scikit-learn's ridge on the same features."""
    known = y >= 0
    fast = NystroemRidge(X, y, y.max() + 1, alpha=0.1, n_components=100, seed=0)
    features, weights = fast.features(X), dict(enumerate(fast.class_weights))

    class Literal(RidgeClassifier):
        def fit(self, X, y):
            return super().fit(X, y, sample_weight=[weights[label] for label in y])

    literal = Literal(alpha=0.1, fit_intercept=False).fit(features[known], y[known])
    fast.fit(X[known], y[known])
    return (
        label_safely(fast, X, y, n_folds, pooled, np.random.default_rng(0)),
        label_safely(literal, features, y, n_folds, pooled, np.random.default_rng(0)),
        np.where(known, y, fast.predict(X)),
    )


def hide(y, kept):
    visible = np.full(len(y), -1)
    for label, n in enumerate(kept):
        visible[np.flatnonzero(y == label)[:n]] = label
    return visible


@pytest.mark.parametrize("pooled", [True, False])
@pytest.mark.parametrize(
    ("sizes", "kept", "n_folds"),
    [
        ((50, 20), (6, 3), 5),
        ((30, 20), (2, 2), 5),  # An empty fold.
        ((30, 15), (5, 1), 3),  # A training part with one class.
        ((25, 15, 10), (4, 3, 1), 4),
    ],
)
def test_the_fast_search_gives_the_labels_of_literal_refitting(blobs, sizes, kept, n_folds, pooled):
    X, y = blobs(*sizes, apart=0.6)
    fast, literal, first_guess = fast_and_literal(X, hide(y, kept), n_folds, pooled)
    np.testing.assert_array_equal(fast, literal)
    assert (fast != first_guess).any(), "the search must matter on these rows"


def test_and_does_so_on_real_data():
    data = load(DataSpec(name="ionosphere"))
    X, y = minmax_scale(data.X[::2]), hide(data.y[::2], (11, 6))
    fast, literal, _ = fast_and_literal(X, y, 5)
    np.testing.assert_array_equal(fast, literal)


def test_a_row_takes_the_class_with_the_best_accuracy_against_the_current_prediction():
    # The last row is nearest to 4.9, of class 0, but that row is in its own fold. As class 1 it
    # is predicted rightly from the other fold, and mends the prediction of the row at 6.
    X = np.array([[0.0], [1], [4.9], [6], [20], [21], [5.3]])
    y = np.array([0, 0, 0, 1, 1, 1, -1])
    nearest = KNeighborsClassifier(1).fit(X[:-1], y[:-1])
    assert nearest.predict(X[-1:]) == [0]
    assert label_by_refitting(nearest, X, y, np.arange(7) % 2, 2, True)[-1] == 1


def test_any_classifier_can_be_the_inner_one(blobs):
    X, y = blobs(15, 10, apart=5)
    model = SafeLabelling(estimator=GaussianNB(), random_state=0).fit(X, hide(y, (6, 6)))
    np.testing.assert_array_equal(model.transduction_, y)
    np.testing.assert_array_equal(model.predict(X), y)
