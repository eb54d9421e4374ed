from pathlib import Path

import pandas as pd
import pytest

from imbrun.methods import RandomOver


@pytest.mark.parametrize(
    ("more", "samples"),
    [
        ({"classifier": ["lda", "naive_bayes"]}, 1),
        ({"protocol": {"folds": 3, "preprocess_before_split": True}}, 1),
        # Three inner folds, whose samples both candidates share, and the final one.
        (
            {
                "classifier": {"name": "knn", "n_neighbors": {"tune": [1, 3]}},
                "tuning": {"folds": 3},
            },
            4,
        ),
    ],
)
def test_each_trial_counts_every_sample_that_it_needs_once(
    study, register, monkeypatch, more, samples
):
    clock = [0.0]

    class Slow(RandomOver):
        def fit_resample(self, X, y):
            clock[0] += 1
            return X, y

    register("sampler", Slow)
    for module in ("log", "estimator"):
        monkeypatch.setattr(f"imbrun.engine.{module}.perf_counter", lambda: clock[0])
    study(dataset="haberman", sampler="spy", metrics="seconds", **more)
    assert set(pd.read_csv("out/trials.csv")["seconds"]) == {samples}


def test_tuned_class_weights_go_by_the_names_of_the_classes(study):
    # Wine's classes are 1, 2 and 3, so a position would pass for another class's name.
    classifier = {"name": "naive_bayes", "class_weight": {"tune": [{"1": 5}]}}
    study("out", dataset="wine", classifier=classifier, tuning={"folds": 2}, metrics="mcc")
    tuned = set(pd.read_csv("out/trials.csv")["tuned"])
    assert tuned == {'{"class_weight": {"1": 5, "2": 1, "3": 1}}'}
    assert "{'1': 5, '2': 1, '3': 1} in 100%" in Path("out/tables/mcc.md").read_text("utf-8")
