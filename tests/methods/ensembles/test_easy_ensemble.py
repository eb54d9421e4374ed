import numpy as np
from imblearn.ensemble import EasyEnsembleClassifier

from imbrun.methods.ensembles.draws import Draws
from imbrun.methods.ensembles.easy_ensemble import EasyEnsemble


def test_on_the_same_samples_it_is_imbalanced_learns(blobs, monkeypatch):
    X, y = blobs(300, 100, 60, features=1, apart=1)
    theirs = EasyEnsembleClassifier(n_estimators=3, random_state=0).fit(X, y)
    samples = (member["sampler"].sample_indices_ for member in theirs.estimators_)
    monkeypatch.setattr(Draws, "undersample", lambda *_: next(samples))
    ours = EasyEnsemble(n_estimators=3).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))
