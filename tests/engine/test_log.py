from pathlib import Path

import pytest

GUESSER = """
import numpy as np
class Guesser:
    def __init__(self, unused=0, estimator=None, random_state=None):
        self.estimator, self.random_state = estimator, random_state
    def fit(self, X, y): pass
    def predict(self, X):
        own = np.random.default_rng(self.random_state).random(len(X))
        inner = self.estimator.predict(X) if self.estimator else 0
        return (own + np.random.random(len(X)) > 1) ^ inner
"""


def test_writing_out_a_default_changes_no_score(study):
    name = "imblearn.over_sampling.SVMSMOTE"
    sampler = [name, {"name": name, "k_neighbors": 5}]
    bare, written = study(dataset="haberman", sampler=sampler, metrics="g_mean")["mean"]
    assert bare == written


@pytest.mark.parametrize("place", ["classifier", "inner", "wrapper"])
def test_a_setting_without_effect_changes_no_score_whether_swept_or_tuned(study, place):
    Path("mine.py").write_text(GUESSER)
    name, methods = "mine.py:Guesser", {}
    for label, unused in {
        "fixed": 1,
        "swept": {"sweep": [2, 3]},
        "tuned": {"tune": [4, 5]},
    }.items():
        step = {"name": name, "unused": unused}
        methods[label] = {
            "classifier": {"classifier": step},
            "inner": {"classifier": {"name": name, "estimator": step}},
            "wrapper": {"semi_supervised": step, "classifier": name},
        }[place]
    summary = study(dataset="haberman", methods=methods, metrics="mcc")
    assert (len(summary), summary["mean"].nunique()) == (4, 1)
    assert summary["std"].min() > 0


def test_each_role_and_each_fold_has_a_seed_of_its_own(study):
    Path("mine.py").write_text("""
class Spy:
    def __init__(self, random_state=None): self.seed = random_state
    def fit(self, X, y): print(self.seed, file=open("seeds", "a"), flush=True)
    def fit_resample(self, X, y): return self.fit(X, y) or (X, y)
    def predict(self, X): return [0] * len(X)
""")
    study(dataset="haberman", sampler="mine.py:Spy", classifier="mine.py:Spy")
    assert len(set(Path("seeds").read_text().split())) == 6
