import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from imbrun import InputError
from imbrun.study.document import Document
from imbrun.study.plan import make_plan
from imbrun.study.starter import starter_config


def start(data, config="study.yaml", target=None):
    """The starter's text, and the plan and data set that it gives."""
    text = starter_config(Path(data), Path(config), target)
    Path(config).write_text(text, encoding="utf-8")
    plan = make_plan(config)
    return text, plan, *plan.datasets.values()


def test_it_says_what_it_found_and_fills_holes(save, blobs):
    X, y = blobs(30, 10)
    X[:3, 0] = np.nan
    text, plan, _ = start(save(X, np.array(["good", "bad"])[y], id=range(40), town=["a", "b"] * 20))
    for fact in [
        "rows: 40",
        "features: 5, with categories in 'town'",
        "target: 'class'",
        "classes: 'good' (30), 'bad' (10)",
        "holes: 3",
        "'id' looks like an id",
    ]:
        assert f"#   {fact}" in text
    assert (plan.config.imputer, len(plan.cells)) == ("median", 6)


@pytest.mark.parametrize(("smallest", "folds"), [(1, 2), (3, 3), (20, 5)])
def test_the_folds_fit_the_smallest_class(save, blobs, smallest, folds):
    _, plan, data = start(save(*blobs(30, 25, smallest)))
    assert (plan.config.protocol.folds, plan.config.imputer) == (folds, "none")
    assert len(data.classes) == 3


def test_the_path_starts_at_the_config_even_behind_a_link(save, blobs):
    for folder in ("data", "deep/down"):
        Path(folder).mkdir(parents=True)
    Path("link").symlink_to("deep/down")
    save(*blobs(20, 10), "data/mine.csv")
    assert "path: data/mine.csv" in start("data/mine.csv")[0]
    assert "path: ../../data/mine.csv" in start(Path("data/mine.csv").resolve(), "link/c.yaml")[0]


@pytest.mark.parametrize(
    "odd",
    [
        "no",
        "010",
        "1e3",
        "1.10",
        "a: b #c",
        "x\nseed: 5",
        "x\u2028seed: 5",
        "'\"\\",
        "*a",
        "~",
        "größe",
        "[1]",
    ],
)
def test_odd_names_stay_text(odd):
    file = odd.replace("\\", "") + ".parquet"
    pd.DataFrame({f"{odd}!": ["u", "v"] * 6, odd: [odd, "other", "other"] * 4}).to_parquet(file)
    _, plan, data = start(file)
    assert (plan.config.seed, data.target, data.class_counts) == (0, odd, [8, 4])
    assert plan.config.dataset[0].path.endswith(file)


def test_a_file_without_a_header_needs_its_target():
    Path("a.data").write_text("x,1.5,2\ny,2.5,2\nx,3.5,4\n" * 4)
    with pytest.raises(InputError, match=r"no header.*--target"):
        start("a.data")
    assert start("a.data", target="first")[2].classes == ("x", "y")


def test_a_continuous_last_column_asks_for_the_target():
    Path("a.csv").write_text("kind,price\n" + "".join(f"{i % 2},{i / 7}\n" for i in range(30)))
    with pytest.raises(InputError, match=r"'price'.*continuous.*--target"):
        start("a.csv")


def test_each_next_step_is_a_line_of_a_config(save, blobs):
    text, *_ = start(save(*blobs(30, 10)))
    steps = re.findall(r"(?m)^# (\w+: \[.*)", text)
    Path("next.yaml").write_text("\n".join(["dataset: data.csv", *steps]))
    values = Document.read("next.yaml").values
    assert list(values) == ["dataset", "sampler", "label_ratio", "missing_rate", "classifier"]
    assert make_plan(values | {"sampler": "smote", "classifier": "cart"}).cells


def test_keel_files_keep_their_folds():
    for part, n in (("tra", 8), ("tst", 2)):
        rows = f"{n}.25,a\n{n}.5,b\n" * n
        Path(f"t-1{part}.dat").write_text(f"@attribute x real\n@attribute y {{a,b}}\n@data\n{rows}")
    _, plan, data = start("t-*.dat")
    assert (plan.scheme(data).folds, plan.config.protocol.repeats) == (1, 1)


def test_a_folder_of_proteins_has_folds_of_whole_proteins():
    Path("p").mkdir()
    Path("p/labels.fasta").write_text("".join(f">{name}\n0101\n" for name in "abc"))
    for name in "abc":
        Path(f"p/{name}.pssm").write_text(f"1 K{' 2' * 20}\n" * 4)
    assert start("p")[1].config.protocol.folds == 3


@pytest.mark.parametrize("file", ["vote.arff", "glass.arff", "heart_scale", "vertebral.mat"])
def test_real_files(shared, file):
    assert start(shared / "formats" / file)[1].cells
