import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from lightgbm import LGBMClassifier
from typer.testing import CliRunner
from xgboost import XGBClassifier

from imbrun.cli.app import app
from imbrun.engine.identity import identify
from imbrun.errors import InputError
from imbrun.methods import LightGBM, XGBoost
from imbrun.study.plan import make_plan

SHARED = {"n_estimators": 20, "learning_rate": 0.2, "reg_alpha": 0.1, "reg_lambda": 2.0}
SHARED |= {"max_depth": 3, "max_bin": 40, "min_child_weight": 0.5, "class_weight": None}
both = pytest.mark.parametrize("cls", [LightGBM, XGBoost])


@pytest.mark.parametrize("sizes", [(150, 30), (100, 50, 20)], ids=str)
@pytest.mark.parametrize(
    ("cls", "settings"),
    [
        (LightGBM, {}),
        (LightGBM, SHARED | {"num_leaves": 5, "min_child_samples": 7, "min_split_gain": 0.3}),
        (XGBoost, {}),
        (XGBoost, SHARED | {"gamma": 0.3, "max_delta_step": 0.4}),
    ],
)
def test_equals_the_library_s_classifier(blobs, capfd, cls, settings, sizes):
    X, y = blobs(*sizes, apart=0.7)
    X[::4, 0] = np.nan
    ours = cls(**settings).fit(X, y).predict_proba(X + 0.1)
    assert capfd.readouterr() == ("", "")
    library = LGBMClassifier(verbose=-1) if cls is LightGBM else XGBClassifier()
    theirs = library.set_params(n_jobs=1, **settings).fit(X, y).predict_proba(X + 0.1)
    np.testing.assert_allclose(ours, theirs, atol=1e-6)


@both
@pytest.mark.parametrize("sizes", [(2, 2), (18, 2), (2, 2, 2)], ids=str)
def test_a_few_rows_are_enough_to_split(blobs, cls, sizes):
    X, y = blobs(*sizes, apart=10)
    model = cls().fit(X, 2 * y)
    assert model.predict_proba(X)[-1, -1] > model.predict_proba(X)[0, -1] + 0.2
    assert model.predict(X)[0] == 0
    assert model.classes_[-1] == 2 * y[-1]
    assert "was cut" in model.fallbacks_[0]


@both
@pytest.mark.parametrize("share", ["subsample", "colsample_bytree"])
def test_the_seed_decides_the_draws(blobs, cls, share):
    X, y = blobs(100, 50, apart=0.7)
    first, again, other = (
        cls(n_estimators=5, random_state=seed, **{share: 0.5}).fit(X, y).predict_proba(X)
        for seed in (0, 0, 1)
    )
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)


def test_a_mistyped_parameter_is_refused():
    with pytest.raises(InputError, match="Did you mean 'num_leaves'"):
        make_plan({"dataset": "wine", "classifier": {"name": "lightgbm", "num_leafs": 3}})


@pytest.mark.parametrize("library", ["lightgbm", "xgboost"])
def test_without_the_extra_a_study_says_how_to_install_it(monkeypatch, library):
    monkeypatch.setitem(sys.modules, library, None)
    classifier = {"name": "easy_ensemble", "estimator": library}
    with pytest.raises(InputError, match=r"pip install '\.\[boosting\]'"):
        make_plan({"dataset": "wine", "classifier": classifier})
    for arguments in (["list", "methods"], ["list", "methods", library]):
        listed = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert listed.exit_code == 0
        assert "`boosting`" in listed.stdout


def test_a_library_that_cannot_load_says_what_it_lacks(monkeypatch):
    Path("lightgbm.py").write_text("raise OSError('libomp.dylib not found')")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.delitem(sys.modules, "lightgbm")
    with pytest.raises(InputError, match=r"libomp.dylib not found.*brew install libomp"):
        make_plan({"dataset": "wine", "classifier": "lightgbm"})


def test_workers_do_not_hang_after_the_parent_has_used_many_threads():
    program = """
import imbrun, lightgbm, numpy as np, xgboost
X, y = np.random.default_rng(0).random((2000, 5)), np.arange(2000) % 2
for library in (lightgbm.LGBMClassifier, xgboost.XGBClassifier):
    library(n_estimators=2, n_jobs=2).fit(X, y).predict(X)
config = {"dataset": "haberman", "classifier": ["lightgbm", "xgboost"], "protocol": {"folds": 2}}
forked, here = (imbrun.run(config, out=f"out{jobs}", jobs=jobs) for jobs in (2, 0))
assert set(forked["trials"]) == {2} and forked["mean"].equals(here["mean"])
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120, capture_output=True)


@pytest.mark.parametrize("library", ["lightgbm", "xgboost"])
def test_another_version_of_the_library_repeats_only_its_own_trials(monkeypatch, library):
    plan = make_plan({"dataset": "wine", "classifier": [library, "lda"]})
    before = [identify(plan, cell) for cell in plan.cells]
    monkeypatch.setattr(f"{library}.__version__", "99.0.0")
    after = [identify(plan, cell) for cell in plan.cells]
    assert after[0] != before[0]
    assert after[1] == before[1]
