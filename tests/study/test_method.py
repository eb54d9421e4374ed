from pathlib import Path

import pytest

from imbrun.study.plan import make_plan

GREEDY = """
from sklearn.base import BaseEstimator
class Greedy(BaseEstimator):
    def __init__(self, n_jobs=None): self.threads = n_jobs or 64
    def fit(self, X, y, sample_weight=None): pass
    def predict(self, X): pass
class AllCores(Greedy):
    def __init__(self, n_jobs=-1): self.threads = n_jobs
class Keywords(Greedy):
    def __init__(self, **kwargs): self.n_jobs = kwargs.get("n_jobs")
    threads = property(lambda self: self.n_jobs)
"""


@pytest.mark.parametrize("cls", ["Greedy", "AllCores", "Keywords"])
@pytest.mark.parametrize(("given", "threads"), [({}, 1), ({"n_jobs": None}, 1), ({"n_jobs": 3}, 3)])
def test_a_class_has_one_thread_unless_the_config_gives_it_more(cls, given, threads):
    Path("mine.py").write_text(GREEDY)
    step = {"name": f"mine.py:{cls}", **given}
    outer = {"name": "easy_ensemble", "estimator": step}
    alone, inner = make_plan({"dataset": "wine", "classifier": [step, outer]}).cells
    assert alone.method.classifier.build(0).threads == threads
    assert inner.method.classifier.build(0).estimator.threads == threads


def test_scikit_learn_is_not_given_an_n_jobs_that_it_would_warn_of(study):
    names = ["logistic_regression", "sklearn.linear_model.LogisticRegression"]
    study(dataset="haberman", classifier=names)
    assert "n_jobs" not in Path("out/trials.csv").read_text()
