import importlib
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import TomekLinks
from sklearn import semi_supervised
from sklearn.decomposition import PCA
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import NearestCentroid

import imbrun
from imbrun.engine.identity import identify
from imbrun.report.outputs import rebuild
from imbrun.study.plan import make_plan

DOUBLER = """
import numpy as np

class Doubler:
    def fit_resample(self, X, y):
        from amounts import TIMES
        rare = y == 1
        return np.vstack([X, *[X[rare]] * TIMES]).tolist(), [*y, *list(y[rare]) * TIMES]
"""


def write(**files):
    for name, text in files.items():
        Path(f"{name}.py").write_text(text)


def sampled(folder="out"):
    return pd.read_csv(f"{folder}/trials.csv")["sampled"].iloc[0]


def keys(**config):
    plan = make_plan({"dataset": "haberman", "classifier": "lda"} | config)
    return [identify(plan, cell).key for cell in plan.cells]


def test_library_classes_in_every_step_equal_their_own_pipeline(study, save, blobs):
    X, y = blobs(90, 30, apart=0.7)
    folds = np.arange(120) % 3
    summary = study(
        dataset={"path": save(X, y, part=folds), "fold": "part"},
        scaler={"name": "sklearn.decomposition.PCA", "n_components": 2},
        imputer="sklearn.impute.SimpleImputer",
        sampler="imblearn.under_sampling:TomekLinks",
        classifier={"name": "sklearn.neighbors.NearestCentroid", "shrink_threshold": 0.1},
        metrics="f_value",
    )
    model = make_pipeline(
        PCA(2), SimpleImputer(), TomekLinks(), NearestCentroid(shrink_threshold=0.1)
    )
    theirs = cross_val_score(model, X, y, cv=PredefinedSplit(folds), scoring="f1")
    assert summary["mean"][0] == pytest.approx(theirs.mean())
    assert summary["method"][0] == "SimpleImputer+TomekLinks+NearestCentroid"


def test_a_library_class_is_seeded_and_takes_the_class_names_of_the_data():
    sampler = {"name": "imblearn.over_sampling.SMOTE", "sampling_strategy": {"positive": 150}}
    classifier = {"name": "sklearn.ensemble.ExtraTreesClassifier", "max_depth": None}
    [cell] = make_plan({"dataset": "haberman", "sampler": sampler, "classifier": classifier}).cells
    built = cell.method.sampler.build(7), cell.method.classifier.build(7)
    assert tuple(map(type, built)) == (SMOTE, ExtraTreesClassifier)
    assert (built[0].sampling_strategy, built[1].random_state) == ({1: 150}, 7)


@pytest.mark.parametrize(
    "steps",
    [
        {"classifier": "sklearn.semi_supervised.LabelSpreading"},
        {"classifier": "mine.py:Heir"},
        {"classifier": "mine.py:piped"},
        {"semi_supervised": "sklearn.semi_supervised.SelfTrainingClassifier", "classifier": "lda"},
    ],
)
def test_scikit_learns_semi_supervised_classes_get_the_unlabelled_rows(study, monkeypatch, steps):
    write(
        mine="""
from sklearn.pipeline import make_pipeline
from sklearn.semi_supervised import LabelSpreading
class Heir(LabelSpreading): pass
def piped(): return make_pipeline(Heir())
"""
    )
    seen = []
    for cls in (semi_supervised.LabelSpreading, semi_supervised.SelfTrainingClassifier):
        monkeypatch.setattr(
            cls, "fit", lambda self, X, y, fit=cls.fit: seen.append(min(y)) or fit(self, X, y)
        )
    assert study(dataset="wine", label_ratio=0.3, **steps)["mean"].min() > 0.7
    assert seen == [-1] * 3


def test_a_file_beside_the_config_runs_with_the_files_that_it_imports():
    Path("study").mkdir()
    Path("study/my sampler.py").write_text(DOUBLER)
    Path("study/amounts.py").write_text("TIMES = 1")
    Path("study/c.yaml").write_text(
        "dataset: haberman\nclassifier: lda\nsampler: my sampler.py:Doubler"
    )
    imbrun.run("study/c.yaml", out="out", jobs=1)
    assert sampled() == "[202, 146]"
    Path("study/amounts.py").write_text("TIMES = 2")
    imbrun.run("study/c.yaml", out="out", jobs=0)
    assert sampled() == "[202, 219]"
    Path("study/amounts.py").write_text("TIMES = 1")
    imbrun.run("study/c.yaml", out="again", jobs=0)
    assert sampled("again") == "[202, 146]"


def test_only_an_edit_of_its_code_recomputes_a_method():
    write(mine=DOUBLER, amounts="TIMES = 1", unused="")
    config = {"sampler": ["smote", "mine.py:Doubler"]}
    ours, users = keys(**config)
    write(mine=f'"""Mine."""\n# Why.\n{DOUBLER}', unused="EDITED = 1")
    assert keys(**config) == [ours, users]
    write(amounts="TIMES = 3")
    assert [a == b for a, b in zip(keys(**config), [ours, users], strict=True)] == [True, False]


@pytest.mark.parametrize("name", ["lab.doubling.Doubler", "lab/doubling.py:Doubler"])
def test_a_package_in_the_making_is_followed_through_its_imports(monkeypatch, study, name):
    Path("src/lab").mkdir(parents=True)
    Path("src/lab/__init__.py").touch()
    Path("src/lab/doubling.py").write_text(DOUBLER.replace("from amounts", "from .amounts"))
    monkeypatch.syspath_prepend(Path("src").absolute())
    for module in [module for module in sys.modules if module.partition(".")[0] == "lab"]:
        monkeypatch.delitem(sys.modules, module)
    for times, counts in ((1, "[150, 108]"), (2, "[150, 162]")):
        Path("src/lab/amounts.py").write_text(f"TIMES = {times}")
        study(dataset="haberman", sampler=name if "/" not in name else f"src/{name}")
        assert sampled() == counts


@pytest.mark.parametrize("reach", ["", "import os, sys; sys.path += [os.getcwd() + '/lib']"])
def test_her_helper_is_followed_wherever_python_finds_it(study, monkeypatch, reach):
    Path("lib").mkdir()
    monkeypatch.setattr(sys, "path", [*[str(Path("lib").absolute())] * (not reach), *sys.path])
    write(mine=reach + DOUBLER)
    for times, counts in ((1, "[150, 108]"), (2, "[150, 162]")):
        Path("lib/amounts.py").write_text(f"TIMES = {times}")
        study(dataset="haberman", sampler="mine.py:Doubler")
        assert sampled() == counts


def test_a_notebook_gets_its_own_modules_back(study, monkeypatch):
    write(mine=DOUBLER, amounts="TIMES = 1")
    monkeypatch.syspath_prepend(Path.cwd())
    amounts = importlib.import_module("amounts")
    monkeypatch.setitem(sys.modules, "amounts", sys.modules.pop("amounts"))
    study(dataset="haberman", sampler="mine.py:Doubler")
    write(amounts="TIMES = 25")
    assert importlib.reload(amounts).TIMES == 25


def test_her_constructor_gets_the_seed_and_a_list_of_its_own(study):
    write(
        mine="""
import numpy as np
class Mine:
    def __init__(self, shares, random_state=None):
        self.rng, self.share = np.random.default_rng(random_state), shares.pop()
        self.fallbacks_ = "plan B"
    def fit(self, X, y): pass
    def predict(self, X): return self.rng.random(len(X)) < self.share
"""
    )
    config = {"dataset": "haberman", "classifier": {"name": "mine.py:Mine", "shares": [0.5]}}
    pd.testing.assert_frame_equal(study(**config), study("again", **config))
    assert set(pd.read_csv("out/trials.csv")["fallbacks"]) == {"mine.py:Mine: plan B"}


def test_an_heir_of_scikit_learn_still_checks_its_parameters(study):
    write(mine="from sklearn.svm import SVC\nclass Mine(SVC): pass")
    with pytest.warns(UserWarning, match="The 'C' parameter"):
        study(dataset="haberman", classifier={"name": "mine.py:Mine", "C": -1})


def test_namesakes_in_two_files_are_two_methods(study):
    for folder, times in (("old", 1), ("new", 2)):
        Path(folder).mkdir()
        Path(folder, "mine.py").write_text(DOUBLER)
        Path(folder, "amounts.py").write_text(f"TIMES = {times}")
    study(dataset="haberman", sampler=["old/mine.py:Doubler", "new/mine.py:Doubler"])
    trials = pd.read_csv("out/trials.csv").drop_duplicates("method")
    assert trials[["method", "sampled"]].to_numpy().tolist() == [
        ["old/mine.py:Doubler+cart", "[150, 108]"],
        ["new/mine.py:Doubler+cart", "[150, 162]"],
    ]


def test_an_edit_during_a_run_does_not_reach_it(study, own):
    name = own("Path('mine.py').write_text('raise SystemExit'); len(y) == 229 and os._exit(1)")
    with pytest.warns(UserWarning, match="Failed in 2 of 4"):
        study(dataset="haberman", protocol={"folds": 4}, classifier=name, jobs=1)


def test_report_never_runs_a_users_code(study, own):
    study(dataset="haberman", classifier=own())
    Path("mine.py").write_text("open('ran', 'w')")
    assert rebuild(Path("out")).summary
    assert not Path("ran").exists()


def test_her_predict_decides_even_against_her_scores(study):
    write(
        mine="""
import numpy as np
class Contrary:
    def fit(self, X, y): self.classes_ = [1, 0]
    def predict_proba(self, X): return np.column_stack([X[:, 2], 2 - X[:, 2]]) / 2
    def predict(self, X): return [1.0] * len(X)
"""
    )
    found = study(
        dataset="haberman", classifier="mine.py:Contrary", metrics=["sensitivity", "roc_auc"]
    )
    assert found["mean"][0] == 1
    assert found["mean"][1] > 0.65


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("X, y[1:]", "a row for each row or label"),
        ("X[:, 1:], y", "as many columns as it got"),
        ("X, y + 5", "not among those it was given"),
    ],
)
def test_a_wrong_answer_fails_with_its_cause(study, answer, reason):
    write(mine=f"class Bad:\n  def fit_resample(self, X, y): return {answer}")
    with pytest.warns(UserWarning, match=reason):
        study(dataset="haberman", sampler="mine.py:Bad")


def test_a_sampler_that_erases_a_class_is_recorded(study):
    write(mine="class Eraser:\n  def fit_resample(self, X, y): return X[y == 0], y[y == 0]")
    assert study(dataset="haberman", sampler="mine.py:Eraser")["mean"].tolist() == [0, 0, 0]
    assert "a class lost all its rows" in Path("out/tables/mcc.md").read_text(encoding="utf-8")


def test_a_leaky_study_finds_the_rows_that_her_sampler_reordered(study, save, blobs):
    write(mine="class Back:\n  def fit_resample(self, X, y): return X[::-1], y[::-1]")
    summary = study(
        dataset={"path": save(*blobs(60, 30, apart=0.5), who=np.arange(90) // 3), "group": "who"},
        protocol={"folds": 3, "preprocess_before_split": True},
        sampler=["none", "mine.py:Back"],
        classifier="lda",
    )
    assert summary["mean"][:3].tolist() == summary["mean"][3:].tolist()


@pytest.mark.parametrize(
    ("step", "code", "message"),
    [
        ("sampler: mine.py", "", "names no class"),
        ("sampler: {mine.py: A}", "", 'write "mine.py:A"'),
        ("sampler: mien.py:A", "", "there is no file .*Did you mean 'mine.py'"),
        ("sampler: mine.py:Smapler", "class Sampler: pass", "Did you mean 'Sampler'"),
        ("sampler: mine.py:A", "\nclass A(:", "SyntaxError in .*mine.py, line 2"),
        ("sampler: mine.py:A", "\n\nimport absent", "ModuleNotFoundError in .*mine.py, line 3"),
        ("sampler: mine.py:A", "raise SystemExit(2)", "SystemExit"),
        ("sampler: mine.py:A", "class A: pass", "no method 'fit_resample'"),
        ("sampler: mine.py:A", "class A:\n def __init__(self, k): pass", "missing 1 required"),
        ("sampler: {name: mine.py:A, j: 1}", "class A:\n def __init__(self, k): pass", "from k"),
        ("sampler: absent.A", "", "no module 'absent' is installed"),
        ("sampler: sklearn.absent.A", "", "No module named 'sklearn.absent'"),
        ("sampler: __main__.A", "", "Move it to a file"),
        ("sampler: {name: imblearn.over_sampling.SMOTE, k_neighbors: 0}", "", "'k_neighbors'"),
        ("semi_supervised: sklearn.semi_supervised.LabelSpreading", "", "under 'classifier'"),
    ],
)
def test_code_that_cannot_be_used_is_refused_with_the_line(step, code, message):
    write(mine=code)
    Path("c.yaml").write_text(f"dataset: wine\nclassifier: lda\n{step}")
    with pytest.raises(imbrun.InputError, match=f"c.yaml, line 3: .*{message}"):
        make_plan("c.yaml")
