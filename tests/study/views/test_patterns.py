import pytest

from imbrun import InputError
from imbrun.study.plan import make_plan


def selected(where):
    datasets = ["keel/glass0", "keel/glass1", "haberman"]
    table = {"name": "some", "where": {"dataset": where}}
    return make_plan({"dataset": datasets, "classifier": "lda", "tables": table}).tables[0].where


def test_where_takes_a_pattern_of_data_sets():
    assert selected("keel/glass*") == {"dataset": ["keel/glass0", "keel/glass1"]}
    assert selected(["haberman", "*1"]) == {"dataset": ["haberman", "keel/glass1"]}


def test_a_pattern_that_matches_nothing_is_an_error():
    with pytest.raises(InputError, match="dataset is never 'yeast"):
        selected("yeast*")
