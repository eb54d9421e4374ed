import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from imbrun.methods import MLP


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("early_stopping", [False, True])
def test_equals_a_scaler_before_the_network_of_scikit_learn(blobs, early_stopping):
    X, y = blobs(60, 40)
    X *= [1, 1e3, 1e6, 1e-3]
    settings = {"max_iter": 30, "random_state": 0, "early_stopping": early_stopping}
    theirs = make_pipeline(StandardScaler(), MLPClassifier(**settings)).fit(X, y)
    np.testing.assert_allclose(MLP(**settings).fit(X, y).predict_proba(X), theirs.predict_proba(X))
