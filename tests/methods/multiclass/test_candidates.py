import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

from imbrun.methods.multiclass.candidates import fit_candidate

PEERS = {
    "svm": make_pipeline(StandardScaler(), SVC()),
    "logistic_regression": make_pipeline(StandardScaler(), LogisticRegression(C=1e4)),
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
