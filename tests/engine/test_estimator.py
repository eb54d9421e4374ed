import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from imbrun.engine.estimator import MethodEstimator
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.splits import RowInfo
from imbrun.study.plan import make_plan

METHODS = [
    {"classifier": "random_forest", "sampler": "smote", "imputer": "knn"},
    {"classifier": {"name": "lda", "threshold": "tune"}, "scaler": "standard"},
    {"classifier": {"name": "cart", "max_depth": {"tune": [1, 3]}}, "imputer": "drop"},
    {
        "classifier": "c45",
        "semi_supervised": "self_training",
        "imputer": "rifid",
        "sampler": "rifid",
    },
    {"classifier": "sklearn.tree.ExtraTreeClassifier", "scaler": "sklearn.decomposition.PCA"},
]


@pytest.mark.filterwarnings("ignore:.*rows without a class")
@pytest.mark.parametrize("steps", METHODS, ids=str)
def test_fitted_to_a_trials_training_rows_it_is_that_trials_model(
    save, blobs, study, classified, steps
):
    X, y = blobs(80, 40, apart=1)
    if "imputer" in steps:
        X[::5, 0] = np.nan
    path = save(X, np.where(np.arange(120) % 9, y, np.nan), town=["Bern", "Oslo", "Rome"] * 40)
    config = {"dataset": path, "protocol": {"kind": "holdout", "repeats": 1}} | steps
    study(**config)
    scored = classified[-1][-1]

    plan, seeds = make_plan(config), Seeds(0, 0, 0)
    data = plan.datasets["data"]
    train, test = plan.splits["data"].rows(RowInfo(data.y), seeds)
    estimator = MethodEstimator(plan.cells[0].method, data.categorical, seeds)
    taken_home = pickle.loads(pickle.dumps(estimator.fit(data.X[train], data.y[train])))
    np.testing.assert_array_equal(taken_home.predict(data.X[test]), scored.labels)
    np.testing.assert_array_equal(taken_home.answer(data.X[test]).scores, scored.scores)


def test_it_works_in_scikit_learn_and_imputes_new_rows_after_complete_training_rows(blobs):
    X, y = blobs(60, 30, apart=4)
    method = make_plan({"dataset": "haberman", "classifier": "lda"}).cells[0].method
    estimator = MethodEstimator(method, np.zeros(4, bool), Seeds(0, 0, 0))
    assert cross_val_score(estimator, X, y).min() == 1
    rows = np.array([[np.nan, 0, 0, 0], [np.nan, 4, 4, 4]])
    assert clone(estimator).fit(X, y).predict(rows).tolist() == [0, 1]
