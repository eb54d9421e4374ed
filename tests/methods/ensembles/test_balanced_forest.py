import numpy as np
import pytest
from imblearn.ensemble import BalancedRandomForestClassifier

from imbrun.methods.ensembles.balanced_forest import BalancedRandomForest
from imbrun.methods.ensembles.draws import Draws


@pytest.mark.parametrize(
    "settings",
    [{}, {"replacement": False, "min_samples_leaf": 0.1}, {"class_weight": {1: 3}, "max_depth": 2}],
    ids=str,
)
def test_on_the_same_samples_it_is_imbalanced_learns(blobs, monkeypatch, settings):
    # With one feature, no tree depends on the random order of the features.
    X, y = blobs(300, 100, 40, features=1, apart=1)
    theirs = BalancedRandomForestClassifier(5, **settings, random_state=0).fit(X, y)
    samples = (sampler.sample_indices_ for sampler in theirs.samplers_)
    draw = "bootstrap" if theirs.replacement else "undersample"
    monkeypatch.setattr(Draws, draw, lambda *_: next(samples))
    ours = BalancedRandomForest(n_estimators=5, **settings).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))


def test_on_its_own_samples_it_is_near_imbalanced_learns(blobs):
    (X, y), (rows, _) = blobs(400, 40, apart=1), blobs(100, 100, apart=1, seed=1)
    ours, theirs = (
        forest(random_state=0).fit(X, y).predict_proba(rows)
        for forest in (BalancedRandomForest, BalancedRandomForestClassifier)
    )
    assert np.abs(ours - theirs).mean() < 0.05


def test_a_bootstrap_draws_again_from_the_balanced_sample(blobs):
    forest = BalancedRandomForest(bootstrap=True, max_samples=0.5, random_state=0)
    roots = np.array([tree.counts[0] for tree in forest.fit(*blobs(400, 40)).trees_])
    assert set(roots.sum(axis=1)) == {40}
    assert roots.mean(axis=0) == pytest.approx([20, 20], abs=1)
