import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from imbrun.methods import CART, KNN, AdaBoost


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    ("our_base", "their_base", "rate"),
    [
        (None, None, 1.0),
        (None, None, 0.3),
        (
            CART(max_depth=2, min_samples_leaf=30),
            DecisionTreeClassifier(max_depth=2, min_samples_leaf=30),
            1.0,
        ),
        (GaussianNB(), GaussianNB(), 0.5),
    ],
)
def test_equals_scikit_learn(our_base, their_base, rate, n_classes):
    X, y = make_classification(
        600, 6, n_informative=4, n_classes=n_classes, flip_y=0.2, random_state=1
    )
    X = X.astype(np.float32).astype(np.float64)
    settings = {"n_estimators": 20, "learning_rate": rate}
    ours = AdaBoost(estimator=our_base, **settings).fit(X, y)
    theirs = AdaBoostClassifier(their_base, **settings).fit(X, y)
    votes = theirs.estimator_weights_[: len(theirs.estimators_)]
    np.testing.assert_allclose(ours.estimator_weights_, votes, atol=1e-8)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-8)


def test_the_vote_of_a_worked_example():
    # The best stump gets one row of six wrong: ln 5 + ln 2.
    model = AdaBoost(n_estimators=1).fit([[0], [0], [0], [1], [1], [1]], [0, 0, 0, 1, 1, 2])
    assert model.estimator_weights_ == pytest.approx([2.302585])


def test_a_first_member_at_chance_is_kept_and_recorded():
    model = AdaBoost().fit([[0], [0], [1], [1]], [0, 1, 0, 1])
    assert len(model.estimators_) == len(model.fallbacks_) == 1


def test_a_classifier_without_row_weights_is_refused():
    with pytest.raises(ValueError, match="takes no row weights"):
        AdaBoost(estimator=KNN()).fit([[0], [1]], [0, 1])


def test_defaults_are_those_of_scikit_learn():
    assert AdaBoost().get_params() == AdaBoostClassifier().get_params()
