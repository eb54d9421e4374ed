import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from imbrun.methods import CART, KNN, C45Classifier, COSNet
from imbrun.methods.abilities import abilities
from imbrun.methods.ensembles.balance_cascade import BalanceCascade
from imbrun.methods.ensembles.balanced_forest import BalancedRandomForest
from imbrun.methods.ensembles.easy_ensemble import EasyEnsemble
from imbrun.methods.ensembles.rusboost import RUSBoost
from imbrun.methods.ensembles.self_paced import SelfPacedEnsemble

AVERAGING = [EasyEnsemble, BalanceCascade, SelfPacedEnsemble]
ENSEMBLES = [*AVERAGING, RUSBoost, BalancedRandomForest]


@pytest.mark.parametrize("ensemble", ENSEMBLES)
@pytest.mark.parametrize("sizes", [(50, 5), (50, 1), (1, 1), (9, 9), (60, 20, 6)])
def test_small_classes_and_many_classes_are_learnt(blobs, ensemble, sizes):
    X, y = blobs(*sizes, apart=8)
    names = np.array(["c", "a", "b"])
    model = ensemble(n_estimators=10, random_state=0).fit(X, names[y])
    rows, truth = blobs(*[20] * len(sizes), apart=8, seed=1)
    assert balanced_accuracy_score(names[truth], model.predict(rows)) > 0.9
    np.testing.assert_allclose(model.predict_proba(rows).sum(axis=1), 1)


@pytest.mark.parametrize("ensemble", ENSEMBLES)
def test_identical_rows_give_finite_scores(ensemble):
    X, y = np.ones((30, 2)), np.repeat([0, 1], [25, 5])
    assert np.isfinite(ensemble(n_estimators=3, random_state=0).fit(X, y).predict_proba(X)).all()


@pytest.mark.parametrize("ensemble", [EasyEnsemble, BalanceCascade])
@pytest.mark.parametrize(("ratio", "majority"), [(1.0, 10), (0.25, 40), (0.01, 90)])
def test_each_member_gets_the_whole_minority_and_different_majority_rows(
    spy, ensemble, ratio, majority
):
    X, y = np.linspace(0, 1, 100)[:, None], np.repeat([0, 1], [90, 10])
    model = ensemble(estimator=spy, n_estimators=4, ratio=ratio, random_state=0).fit(X, y)
    assert [np.bincount(m.y_).tolist() for m in model.estimators_] == [[majority, 10]] * 4
    assert {len(np.unique(member.X_)) for member in model.estimators_} == {majority + 10}


@pytest.mark.parametrize("ensemble", [*AVERAGING, RUSBoost])
def test_a_sampling_strategy_goes_by_the_names_of_the_classes(spy, ensemble):
    X, y = np.linspace(0, 1, 100)[:, None], np.repeat(["a", "b"], [90, 10])
    model = ensemble(estimator=spy, n_estimators=1, sampling_strategy={"a": 30}).fit(X, y)
    member = (
        model.booster_.estimators_[0].estimator if ensemble is RUSBoost else model.estimators_[0]
    )
    assert np.bincount(member.y_).tolist() == [30, 10]


@pytest.mark.parametrize("ensemble", ENSEMBLES)
def test_a_class_that_the_strategy_leaves_out_is_never_predicted(blobs, ensemble):
    X, y = blobs(30, 20, 10, apart=9)
    model = ensemble(n_estimators=3, sampling_strategy={1: 0}, random_state=0).fit(X, y)
    assert set(model.predict(X)) == {0, 2}


def test_bare_trees_score_as_scikit_learns_do(blobs):
    X, y = blobs(200, 40, features=1, apart=1)
    ours, theirs = (
        EasyEnsemble(estimator=tree(max_depth=2), random_state=0).fit(X, y).predict_proba(X)
        for tree in (CART, DecisionTreeClassifier)
    )
    np.testing.assert_allclose(ours, theirs)


def test_members_without_probabilities_vote(blobs):
    X, y = blobs(60, 15, apart=1)
    model = EasyEnsemble(estimator=SVC(), n_estimators=4, random_state=0).fit(X, y)
    votes = np.mean([member.predict(X) for member in model.estimators_], axis=0)
    np.testing.assert_allclose(model.predict_proba(X)[:, 1], votes)


@pytest.mark.parametrize("ensemble", AVERAGING)
def test_abilities_are_those_of_the_estimator(blobs, ensemble):
    assert not abilities(ensemble()).missing_values
    assert not abilities(ensemble(estimator=COSNet())).multi_class
    X, y = blobs(60, 20, apart=5)
    X[::4, 0] = np.nan
    model = ensemble(estimator=C45Classifier(), n_estimators=3, random_state=0)
    assert model.fit(X, y).score(X, y) > 0.9


def test_the_members_fallbacks_are_recorded_once(blobs):
    model = EasyEnsemble(estimator=KNN()).fit(*blobs(20, 2))
    assert model.fallbacks_ == ["k was cut to the number of rows"]


def test_a_bad_parameter_of_a_tree_is_refused(blobs):
    with pytest.raises(ValueError, match="'max_depth' parameter"):
        EasyEnsemble(estimator=CART(max_depth=-1)).fit(*blobs(20, 5))
