import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

from imbrun.methods.multiclass.candidates import fit_candidate

# scikit-learn 1.10 replaces `C` by its inverse.
WEAK_PENALTY = {"alpha": 1e-4} if hasattr(LogisticRegression(), "alpha") else {"C": 1e4}
PEERS = {
    "svm": make_pipeline(StandardScaler(), SVC()),
    "logistic_regression": make_pipeline(StandardScaler(), LogisticRegression(**WEAK_PENALTY)),
    "mlp": make_pipeline(
        MinMaxScaler((-1, 1)), MLPClassifier(3, "logistic", solver="lbfgs", random_state=0)
    ),
    **{f"knn{k}": KNeighborsClassifier(k, metric="cosine") for k in (3, 11)},
}


@pytest.mark.parametrize("name", PEERS)
def test_equals_the_pipeline_of_scikit_learn(blobs, name):
    units = [1, 10, 0.1, 1, 0]
    X, y = blobs(60, 30, features=5, apart=3 if name == "mlp" else 1)
    X, rows = X * units + 0.1, blobs(100, 100, features=5, seed=1)[0] * units + 0.1
    X[0] = 0 if name.startswith("knn") else X[0]
    expected = PEERS[name].fit(X, y).predict(rows)
    np.testing.assert_array_equal(fit_candidate(name, X, y, 0).predict(rows), expected)


def test_logistic_regression_has_a_weak_penalty_without_naming_it(blobs):
    X, y = blobs(30, 10, apart=3)
    ours = fit_candidate("logistic_regression", X, y, 0).model
    theirs = LogisticRegression(solver="lbfgs", **WEAK_PENALTY)
    np.testing.assert_allclose(ours.coef_, theirs.fit(StandardScaler().fit_transform(X), y).coef_)
    for name in WEAK_PENALTY:
        assert getattr(ours, name) == getattr(LogisticRegression(), name)
