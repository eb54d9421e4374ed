import warnings
from pathlib import Path

import pytest
from typer.testing import CliRunner

from imbrun.cli.app import app

CODE = """
from sklearn.impute import SimpleImputer
from sklearn.naive_bayes import GaussianNB

class Pairs(GaussianNB):
    quadratic_in = {"rows": 100}

class Filler(SimpleImputer):
    quadratic_in = {"rows": 10}
"""
NOTICE = (
    "The classifier slow.py:Pairs will be slow on data: its time is at least quadratic in the "
    "rows, and with the 200 that it will get, each fit may take 4 minutes."
)


@pytest.fixture(autouse=True)
def _files(save, blobs):
    save(*blobs(270, 30, features=30, apart=0.3))
    Path("slow.py").write_text(CODE)


@pytest.fixture
def notices(study):
    def run(**config):
        with warnings.catch_warnings(record=True, action="always") as caught:
            study(**{"dataset": "data.csv", "classifier": "slow.py:Pairs", "figures": []} | config)
        return [str(each.message) for each in caught if "will be slow" in str(each.message)]

    return run


def test_a_slow_method_is_named_once_and_not_when_its_trials_are_stored(notices):
    config = {"classifier": ["slow.py:Pairs", "knn"], "scaler": ["minmax", "standard"]}
    assert notices(**config) == [NOTICE]
    assert notices(**config) == []


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ({"sampler": "random_under"}, None),
        ({"sampler": "smote"}, "with the 360 that it will get, each fit may take 10 minutes"),
        ({"label_ratio": 0.2}, None),
        ({"label_ratio": 0.2, "semi_supervised": "self_training"}, "with the 200"),
        ({"classifier": "cart", "imputer": "slow.py:Filler"}, None),
        (
            {"classifier": "cart", "imputer": "slow.py:Filler", "missing_rate": 0.1},
            "The imputer slow.py:Filler",
        ),
    ],
)
def test_a_step_is_judged_by_the_rows_that_it_will_get(notices, config, said):
    assert [said in notice for notice in notices(**config)] == ([True] if said else [])


def test_a_dry_run_says_it_too():
    Path("study.yaml").write_text(
        "dataset: data.csv\nclassifier: slow.py:Pairs\nprotocol: {kind: kfold, folds: 3}"
    )
    assert NOTICE in CliRunner().invoke(app, ["run", "study.yaml", "--dry-run"]).output


def test_the_listing_shows_the_declaration():
    assert "quadratic in features" in CliRunner().invoke(app, ["list", "methods", "em"]).output
