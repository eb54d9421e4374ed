import os
from dataclasses import dataclass

import pandas as pd
import pytest
from threadpoolctl import threadpool_info

from imbrun.engine import workers
from imbrun.study.method import Step

CONFIG = {
    "dataset": ["haberman", "automobile", {"name": "glass", "positive": 7}],
    "protocol": {"kind": "holdout", "repeats": 2},
    "label_ratio": ["30%", "60%"],
    "missing_rate": [0, "10%"],
    "pollution": "5%",
    "sampler": ["none", "smote"],
    "classifier": [{"name": "random_forest", "n_estimators": 5}, "s2maid", "cosnet"],
    "metrics": ["mcc", "roc_auc"],
}


def in_order(summary):
    return summary.sort_values([*summary.columns[:5], "metric"], ignore_index=True)


def test_jobs_and_the_order_of_a_config_change_no_number(study):
    one = study("one", **CONFIG)
    assert one["failed"].sum() == 0
    assert one["mean"].nunique() > 100
    pd.testing.assert_frame_equal(study("two", jobs=2, **CONFIG), one, check_exact=True)
    reordered = {k: v[::-1] if isinstance(v, list) else v for k, v in reversed(CONFIG.items())}
    again = study("reordered", jobs=None, **reordered)
    pd.testing.assert_frame_equal(in_order(again), in_order(one), check_exact=True)
    assert (study("seeded", seed=1, **CONFIG)["mean"] != one["mean"]).mean() > 0.8


def test_one_split_is_still_spread_over_the_workers(study):
    config = CONFIG | {"dataset": "haberman", "missing_rate": 0}
    config["protocol"] = {"kind": "holdout", "repeats": 1}
    pd.testing.assert_frame_equal(study("a", jobs=2, **config), study("b", **config))


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_trial_has_one_native_thread(study, monkeypatch, jobs):
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.setenv(name, "2")

    @dataclass(frozen=True, eq=False)
    class Probe(Step):
        """A step that travels to the worker, and reports from there by failing."""

        def build(self, seed):
            threads = {pool["num_threads"] for pool in threadpool_info()}
            raise RuntimeError(f"threads {threads} in parent: {os.getpid() == parent}")

    parent, all_jobs = os.getpid(), workers.Schedule.jobs

    def probing(schedule):
        for job in all_jobs(schedule):
            [task] = job.tasks
            method = task.method._replace(classifier=Probe("classifier", "lda"))
            yield job._replace(tasks=[task._replace(method=method)])

    monkeypatch.setattr(workers.Schedule, "jobs", probing)
    with pytest.warns(UserWarning, match=rf"3 of 3 .*threads \{{1\}} in parent: {jobs == 1}"):
        study(dataset="haberman", classifier="lda", jobs=jobs)
