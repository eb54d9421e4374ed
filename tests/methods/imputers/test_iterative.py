import numpy as np
import pytest
from sklearn import impute
from sklearn.ensemble import RandomForestRegressor
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.neighbors import KNeighborsRegressor

from imbrun.errors import InputError
from imbrun.methods import IterativeImputer
from imbrun.study.plan import make_plan


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "settings", [{}, {"tol": 0.05}, {"estimator": KNeighborsRegressor(), "max_iter": 3}], ids=str
)
def test_on_numbers_it_equals_scikit_learn(blobs, settings):
    X, _ = blobs(100, 60, features=5)
    X[:, 1:][np.random.default_rng(0).random((160, 4)) < 0.25] = np.nan
    train, test = X[::2], X[1::2]
    test[::5, 0] = np.nan
    test = test[~np.isnan(test).all(axis=1)]
    ours, theirs = IterativeImputer(**settings), impute.IterativeImputer(**settings)
    np.testing.assert_allclose(ours.fit_transform(train), theirs.fit_transform(train), atol=1e-9)
    np.testing.assert_allclose(ours.transform(test), theirs.transform(test), atol=1e-9)
    assert ours.n_iter_ == theirs.n_iter_


@pytest.mark.parametrize("estimator", [None, RandomForestRegressor(5)], ids=str)
def test_a_missing_category_follows_the_other_features(blobs, estimator):
    numbers, category = blobs(140, 60, features=2, apart=4)
    X = np.column_stack([numbers, np.eye(2)[category]])
    X[::4, 2:] = np.nan
    filled = IterativeImputer(estimator=estimator, max_iter=2, random_state=0).fit_transform(X)
    assert np.mean(filled[::4, 2:].argmax(axis=1) == category[::4]) > 0.95
    # This is why scikit-learn's class will not do.
    assert not impute.IterativeImputer().fit_transform(X)[::4, 2:].argmax(axis=1).any()


@pytest.mark.parametrize("name", ["random_forest", "sklearn.ensemble.RandomForestRegressor"])
def test_a_config_names_the_regressor_and_the_study_repeats(study, name):
    forest = {"name": name, "n_estimators": {"sweep": [1, 2]}}
    imputer = {"name": "iterative", "estimator": forest, "max_iter": 1}
    first, again = (
        study(out, dataset="haberman", missing_rate=0.3, imputer=imputer) for out in "ab"
    )
    assert set(first["trials"]) == {3}
    assert first["mean"].equals(again["mean"])
    assert first.groupby("n_estimators")["mean"].sum().nunique() == 2


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        ("random_forrest", "no regressor 'random_forrest'. Did you mean 'random_forest'"),
        ("sklearn.svm.SVC", "must be a scikit-learn regressor"),
        ({"name": "knn", "n_neighbours": 3}, "Did you mean 'n_neighbors'"),
        ({"name": "knn", "n_neighbors": 0}, "'n_neighbors' parameter"),
        ({"name": "knn", "threshold": 0.5}, "no parameter 'threshold'"),
    ],
)
def test_a_bad_regressor_is_refused(estimator, message):
    imputer = {"name": "iterative", "estimator": estimator}
    with pytest.raises(InputError, match=message):
        make_plan({"dataset": "wine", "imputer": imputer, "classifier": "lda"})
