from itertools import product
from pathlib import Path

import numpy as np
import pytest

from imbrun.report.cells import CellResult
from imbrun.report.figures import render
from imbrun.report.outputs import write_outputs
from imbrun.report.published import Published
from imbrun.report.tables.scores import score_table
from imbrun.store import Outcome, Trial, open_store
from imbrun.study.describe import describe
from imbrun.study.plan import make_plan


@pytest.fixture
def sets(save, blobs):
    """Files of as many different data sets."""
    return lambda n: [save(*blobs(20, 10, seed=at), f"d{at}.csv") for at in range(n)]


@pytest.fixture
def staged():
    """The report of a study that fits nothing.

    `outcome(axes, trial)` gives the ROC AUC of a cell's nth trial, fields of its `Outcome`, or
    None for a failure. Methods are named by a text of letters or by a list; None is the grid.
    """

    def stage(outcome, methods="AB", quick=False, **config):
        named = {name: {} for name in methods} if isinstance(methods, str | list) else methods
        base = {"dataset": "haberman", "classifier": "cart", "methods": named, "figures": []}
        base |= {"protocol": {"folds": 5}, "metrics": "roc_auc"}
        plan = make_plan(base | config, quick=quick)
        record = describe(plan, [str(at) for at in range(len(plan.cells))])
        folds, trials = {data.name: data.folds for data in record.datasets}, []
        for key, cell in enumerate(plan.cells):
            for at, split in enumerate(product(range(cell.repeats), range(folds[cell.dataset]))):
                given = outcome(cell.axes, at)
                fields = dict(given) if isinstance(given, dict) else {"roc_auc": given}
                fields.setdefault("scores", {"roc_auc": fields.pop("roc_auc", None)})
                done = Outcome(**{"confusion": [[5, 1], [1, 2]], "labelled": [9, 3]} | fields)
                end = ("failed", Outcome("boom")) if given is None else ("done", done)
                trials.append(Trial(str(key), *split, *end))
        Path("out").mkdir(exist_ok=True)
        with open_store(Path("out")) as store:
            store.begin_run(record.model_dump_json(), [])
            store.add(trials)
            return write_outputs(Path("out"), store, record)

    return stage


@pytest.fixture
def noisy():
    """An outcome with a level for each method, and noise that is the same on every call."""

    def make(levels, noise=0.01):
        def outcome(axes, trial):
            rng = np.random.default_rng([trial, *repr(sorted(axes.items())).encode()])
            return levels[axes["method"]] + noise * rng.normal()

        return outcome

    return make


@pytest.fixture
def drawn(monkeypatch):
    """The matplotlib figures that are drawn from now on."""
    found, files = [], render.figure_files
    monkeypatch.setattr(render, "figure_files", lambda f: found.append(f) or files(f))
    return found


@pytest.fixture
def table_of():
    """The first table of a study on one data set whose methods have these results."""

    def make(cells, **config):
        methods = {name: {} for name in cells}
        base = {"dataset": "haberman", "classifier": "cart", "metrics": "mcc", "methods": methods}
        record = describe(make_plan(base | config), ["key"] * len(cells))
        results = [
            CellResult(cell.axes, **({"planned": 10, "done": 10} | fields))
            for cell, fields in zip(record.cells, cells.values(), strict=True)
        ]
        return score_table(record, record.tables[0], results, Published(record.published))

    return make


@pytest.fixture
def scoring():
    """The fields of a result with this mean MCC, for `table_of`."""
    return lambda mean, **fields: {"scores": {"mcc": (mean, 0.05)}, **fields}
