import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from imbrun.methods import SMOTE

LEAKY = {"folds": 3, "preprocess_before_split": True}
BOTH = {"folds": 3, "preprocess_before_split": [False, True]}


def scored():
    """The scored rows of each class, over all folds."""
    return sum(
        np.sum(json.loads(c), axis=1) for c in pd.read_csv("out/trials.csv")["confusion"]
    ).tolist()


def test_oversampling_before_the_split_makes_noise_look_learnable(study, save):
    X, y = np.random.default_rng(0).normal(size=(500, 10)), np.repeat([0, 1], [475, 25])
    protocol = BOTH | {"folds": 10}
    summary = study(
        dataset=save(X, y), protocol=protocol, sampler="smote", classifier="knn", metrics="f_value"
    )
    assert summary["leaky"].tolist() == [False, True]
    assert summary["mean"][0] < 0.15
    assert summary["mean"][1] > 0.8


def test_without_any_preprocessing_nothing_leaks(study):
    clean, leaky = study(
        dataset="haberman", protocol=BOTH, scaler="none", label_ratio=0.5, metrics="mcc"
    )["mean"]
    assert clean == leaky


@pytest.mark.parametrize(
    ("steps", "rows"),
    [
        ({"sampler": {"name": "mmpcc", "percentage": 0.5}}, [185, 121]),
        ({"sampler": {"name": "smote", "percentage": 0.5}}, [225, 121]),
        ({"sampler": "random_under"}, [81, 81]),
        ({"imputer": "rifid", "sampler": "rifid", "missing_rate": 0.2}, [225, 225]),
        ({"imputer": "knn", "missing_rate": 0.2, "pollution": 0.2}, [225, 81]),
    ],
    ids=str,
)
def test_the_altered_rows_are_scored_and_outliers_are_not(study, steps, rows):
    study(dataset="haberman", protocol=LEAKY, **steps)
    assert scored() == rows


@pytest.mark.parametrize("key", ["group", "fold"])
@pytest.mark.parametrize("sampler", ["random_under", "smote"])
def test_groups_and_fixed_folds_follow_their_rows(study, save, classified, key, sampler):
    part = np.arange(120) % 3
    X, y = np.column_stack([part, np.arange(120) + 0.5]), (np.arange(120) % 4 == 0).astype(int)
    dataset = {"path": save(X, np.where(np.arange(120) < 115, y, np.nan), part=part), key: "part"}
    study(dataset=dataset, protocol=LEAKY, scaler="none", sampler=sampler, pollution=0.1)
    parts = [set(test[np.isin(test[:, 1], X[:, 1]), 0]) for _, test, _ in classified]
    assert sorted(map(sorted, parts)) == [[0], [1], [2]]


def test_one_sample_serves_a_whole_repeat_and_is_not_taken_for_a_clean_one(study, register):
    calls = []

    class Sampler(SMOTE):
        def fit_resample(self, X, y):
            calls.append(len(y))
            return super().fit_resample(X, y)

    register("sampler", Sampler)
    config = {"dataset": "haberman", "sampler": "spy", "classifier": ["cart", "lda"]}
    study(protocol=LEAKY | {"repeats": 2}, **config)
    assert calls == [306, 306]
    study(protocol=BOTH, **config)
    assert calls[2:] == [204] * 3


def test_too_few_complete_rows_are_not_applicable(study):
    protocol = {"kind": "holdout", "repeats": 5, "preprocess_before_split": True}
    summary = study(dataset="wine", protocol=protocol, missing_rate=0.3, imputer="drop")
    assert summary["failed"].max() == 0 < summary["not_applicable"].min()


def test_every_output_is_marked(study, monkeypatch):
    from imbrun.report.figures import render as figures

    drawn, save = [], figures.figure_files
    monkeypatch.setattr(
        figures, "figure_files", lambda figure: drawn.append(figure) or save(figure)
    )
    study(
        dataset="haberman",
        protocol=LEAKY,
        label_ratio=[0.5, 1],
        classifier=["cart", "lda"],
        tables=[
            {"name": "scores", "title": "Mine"},
            {"name": "p", "kind": "test", "title": "Mine"},
        ],
        figures={"name": "f", "x": "label_ratio", "title": "Mine"},
    )
    assert pd.read_csv("out/summary.csv")["leaky"].all()
    assert pd.read_csv("out/trials.csv")["leaky"].all()
    assert json.loads(Path("out/manifest.json").read_bytes())["leaky"]
    tables = list(Path("out/tables").iterdir())
    assert len(tables) == 6
    assert all("leaky" in path.read_text(encoding="utf-8") for path in tables)
    assert drawn[0].get_suptitle() == "leaky"
    assert "Mine (leaky)" in Path("out/figures/f.tex").read_text(encoding="utf-8")


def test_a_librarys_oversampler_leaks_as_ours_does_although_the_data_have_a_copied_row(study):
    samplers = ["random_over", "imblearn.over_sampling.RandomOverSampler"]
    dataset = {"name": "glass", "positive": 3}
    with pytest.warns(UserWarning, match="copies"):
        summary = study(dataset=dataset, protocol=LEAKY, sampler=samplers, metrics="f_value")
    assert summary["mean"].min() > 0.9
