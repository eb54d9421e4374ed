import numpy as np
import pytest
from imblearn.ensemble import EasyEnsembleClassifier

from imbrun.methods import AdaBoost
from imbrun.methods.ensembles.draws import Draws
from imbrun.methods.ensembles.easy_ensemble import EasyEnsemble


@pytest.mark.parametrize(("sizes", "estimator"), [((300, 60), None), ((300, 100, 60), AdaBoost())])
def test_on_the_same_samples_it_is_imbalanced_learns(blobs, monkeypatch, sizes, estimator):
    X, y = blobs(*sizes, features=1, apart=1)
    theirs = EasyEnsembleClassifier(n_estimators=3, random_state=0).fit(X, y)
    samples = (member["sampler"].sample_indices_ for member in theirs.estimators_)
    monkeypatch.setattr(Draws, "undersample", lambda *_: next(samples))
    ours = EasyEnsemble(estimator=estimator, n_estimators=3).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))
