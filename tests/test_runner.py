import pickle
import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import imbrun


@pytest.mark.parametrize(("jobs", "line"), [(0, "pass"), (0, "1 / 0"), (1, "pass")])
def test_the_callers_global_generators_are_as_before(own, jobs, line):
    def states():
        return pickle.dumps([random.getstate(), np.random.get_state()])  # noqa: NPY002

    config = {"dataset": "haberman", "classifier": own(line)}
    with Path("mine.py").open("a") as file:
        file.write("np.random.seed(1); random.random()")
    before = states()
    with suppress(RuntimeError):
        imbrun.run(config, jobs=jobs, fail_fast=True)
    assert states() == before


def test_a_function_named_like_a_column_of_the_trials_gets_one_of_its_own(study):
    Path("mine.py").write_text("def status(y_true, y_pred, y_score):\n    return 0.25\n")
    study(dataset="haberman", metrics="mine.py:status")
    trials = pd.read_csv("out/trials.csv")
    assert (set(trials["status"]), set(trials["metric.status"])) == ({"done"}, {0.25})
