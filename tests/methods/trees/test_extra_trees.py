import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import ExtraTreesClassifier

from imbrun.methods import ExtraTrees


@pytest.mark.parametrize(
    "settings", [{}, {"class_weight": "balanced", "min_samples_leaf": 5}], ids=str
)
def test_differs_from_scikit_learn_no_more_than_its_seeds_differ(settings):
    X, y = make_classification(900, 12, weights=[0.85], flip_y=0.1, random_state=0)

    def shares(forest, seed):
        model = forest(n_estimators=200, random_state=seed, **settings).fit(X[:300], y[:300])
        return model.predict_proba(X[300:])[:, 1]

    theirs = shares(ExtraTreesClassifier, 0)
    noise = np.abs(theirs - shares(ExtraTreesClassifier, 1)).mean()
    assert np.abs(theirs - shares(ExtraTrees, 0)).mean() < 1.3 * noise


def test_defaults_are_those_of_scikit_learn():
    assert ExtraTrees().get_params().items() <= ExtraTreesClassifier().get_params().items()
