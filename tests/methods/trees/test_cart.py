import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

from imbrun.methods import CART


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize(
    "settings",
    [
        {"max_depth": 3},
        {"max_depth": 3, "criterion": "entropy"},
        {"min_samples_leaf": 25},
        {"min_samples_leaf": 0.04, "min_samples_split": 0.2},
        {"min_weight_fraction_leaf": 0.05},
        {"max_leaf_nodes": 9},
        {"min_impurity_decrease": 0.01},
        {"min_impurity_decrease": 0.03, "criterion": "log_loss"},
        {"ccp_alpha": 0.01},
        {"min_samples_leaf": 25, "class_weight": "balanced"},
        {"min_samples_leaf": 25, "class_weight": {1: 5}},
    ],
    ids=str,
)
def test_equals_the_tree_of_scikit_learn_where_no_cuts_tie(settings, n_classes):
    X, y = make_classification(
        1600, 8, n_informative=5, n_classes=n_classes, flip_y=0.2, random_state=0
    )
    X = X.astype(np.float32).astype(np.float64)
    training = X[:800], y[:800], np.random.default_rng(0).uniform(0.5, 2, 800)
    ours, theirs = (
        CART(**settings).fit(*training),
        DecisionTreeClassifier(**settings).fit(*training),
    )
    # Rounding can make scikit-learn split a pure node, which changes no prediction.
    assert 3 < len(ours.tree_.feature) <= theirs.tree_.node_count
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-12)
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-12)


def test_defaults_are_those_of_scikit_learn():
    assert CART().get_params().items() <= DecisionTreeClassifier().get_params().items()
