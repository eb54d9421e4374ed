import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from imbrun import InputError
from imbrun.study.plan import make_plan
from imbrun.study.starter import start as write_starter


def start(data, config="study.yaml", target=None, ask=None):
    """The starter's text, and the plan and data set that it gives."""
    text = write_starter(Path(data), Path(config), target, ask).text
    Path(config).write_text(text, encoding="utf-8")
    plan = make_plan(config)
    return text, plan, *plan.datasets.values()


def test_it_says_what_it_found_and_fills_missing_values(save, blobs):
    X, y = blobs(30, 10)
    X[:3, 0] = np.nan
    text, plan, _ = start(save(X, np.array(["good", "bad"])[y], id=range(40), town=["a", "b"] * 20))
    for fact in [
        "data: 40 rows, 5 features",
        "target      'class' (good: 30, bad: 10 as the positive class)",
        "numbers     'x0' to 'x3'",
        "categories  'town' (2)",
        "missing     3 in 'x0'",
        "left out    'id' looks like an id",
    ]:
        assert fact in text
    assert (plan.config.imputer, len(plan.cells)) == ("median", 7)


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


def switch_on(line):
    """The data set once the user has taken the comment sign from a line of her config."""
    text = Path("study.yaml").read_text()
    assert f"# {line}" in text
    Path("study.yaml").write_text(text.replace(f"# {line}", line))
    return next(iter(make_plan("study.yaml").datasets.values()))


def test_a_guessed_target_marks_the_data_set_until_the_user_vouches_for_it():
    Path("a.data").write_text("x,1.5,2\ny,2.5,2\nx,3.5,4\n" * 4)
    text, _, data = start("a.data")
    assert "'3' as the target is a guess, and it may be '1'" in text
    assert data.caveats == ("'3' as the target is a guess, and it may be '1'",)
    *_, data = start("a.data", target="first")
    assert (data.classes, data.caveats) == (("x", "y"), ())


def test_at_a_terminal_the_user_is_asked_for_a_target_in_doubt(save, blobs):
    X, y = blobs(30, 10)
    pd.DataFrame(X).assign(churned=y, sex=[0, 1] * 20, paper=[0, 0, 1, 1] * 10).to_csv("a.csv")
    asked, answers = [], iter(["sx", "0", "sex"])
    *_, data = start("a.csv", ask=lambda *question: asked.append(question) or next(answers))
    assert asked[0] == ("The classes may be in 'paper', 'churned', 'sex'.", "churned")
    assert "Did you mean 'sex'" in asked[1][0]
    assert "looks continuous" in asked[2][0]
    assert (data.target, data.caveats) == ("sex", ())
    start(save(X, y), ask=pytest.fail)


def test_a_continuous_last_column_is_never_the_guess():
    Path("a.csv").write_text("kind,price\n" + "".join(f"{i % 2},{i / 7}\n" for i in range(30)))
    assert start("a.csv")[2].target == "kind"
    with pytest.raises(InputError, match=r"'price'.*continuous"):
        start("a.csv", target="price")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n" + "".join(f"{i / 3},{i / 7}\n" for i in range(30)), "looks continuous"),
        ("a,class\n1,x\n2,x\n", "only the class 'x'"),
        ("id,class\n" + "".join(f"{i},{i % 2}\n" for i in range(30)), "no feature left"),
    ],
)
def test_a_file_that_splits_into_cells_gets_a_config_that_says_what_is_open(text, cause):
    Path("a.csv").write_text(text)
    starter = write_starter(Path("a.csv"), Path("a.yaml"), None)
    Path("a.yaml").write_text(starter.text)
    assert not starter.can_run
    assert cause in starter.reading[-1][1]
    with pytest.raises(InputError, match=cause):
        make_plan("a.yaml")


def test_an_open_decimal_mark_is_left_for_the_user_to_switch_on():
    Path("a.csv").write_text("price;class\n" + "2.609;a\n536;b\n1.510;a\n" * 3)
    with pytest.raises(InputError, match="decimal"):
        start("a.csv")
    assert switch_on('decimal: ","').X[:3, 0].tolist() == [2609, 536, 1510]


def test_each_doubtful_column_is_a_comment_to_switch_on(save, blobs):
    X, y = blobs(60, 20, apart=0)
    stray = [*np.arange(79) / 7, "oops"]
    more = {"id": range(80), "leak": X[:, 0] + 9 * y, "grade": [1, 2, 3, 4] * 20, "size": stray}
    text, _, data = start(save(X, y, **more, store_id=np.arange(80) % 16))
    assert "line 81: 'oops' in column 'size'" in text
    assert data.features[4:] == ("leak", "grade", "store_id")
    assert "id" in switch_on("- id").features
    assert "leak" not in switch_on("- leak").features
    assert switch_on("- grade").categorical.sum() == 1
    assert switch_on("group: store_id").groups.max() == 15


def test_each_next_step_is_a_line_of_a_config(save, blobs):
    text, *_ = start(save(*blobs(30, 10)))
    Path("my_method.py").write_text("from imblearn.over_sampling import SMOTE as MySampler")
    methods = "".join(re.findall(r"(?m)^# (  \w[\w ]*: \{.*\n)", text))
    conditions = "".join(re.findall(r"(?m)^# (\w+: \[.*\n)", text))
    Path("next.yaml").write_text(text.replace("methods:\n", f"methods:\n{methods}") + conditions)
    cells = make_plan("next.yaml").cells
    assert {"Mine", "Tuned tree"} < {cell.axes["method"] for cell in cells}
    assert len({cell.levels for cell in cells}) == 4


def test_auto_is_among_the_methods_with_no_sampler_or_imputer(save, blobs):
    X, y = blobs(30, 10)
    X[0, 0] = np.nan
    Path("data.yaml").write_text(start(save(X, y))[0])
    auto, *others = [cell.method for cell in make_plan("data.yaml").cells]
    assert (auto.classifier.name, auto.sampler, auto.imputer) == ("auto", None, None)
    assert all(method.imputer for method in others)


def test_keel_files_keep_their_folds():
    for part, n in (("tra", 8), ("tst", 2)):
        rows = f"{n}.25,a\n{n}.5,b\n" * n
        Path(f"t-1{part}.dat").write_text(f"@attribute x real\n@attribute y {{a,b}}\n@data\n{rows}")
    _, plan, data = start("t-*.dat")
    assert (plan.splits[data.name].n_folds, plan.config.protocol.repeats) == (1, 1)


def test_a_folder_of_proteins_has_folds_of_whole_proteins():
    Path("p").mkdir()
    Path("p/labels.fasta").write_text("".join(f">{name}\n0101\n" for name in "abc"))
    for name in "abc":
        Path(f"p/{name}.pssm").write_text(f"1 K{' 2' * 20}\n" * 4)
    assert start("p")[1].config.protocol.folds == 3


def test_real_files(shared):
    files = [file for file in (shared / "formats").iterdir() if "toolbox" not in file.name]
    assert len(files) > 10
    assert all(start(file)[1].cells for file in files)


def test_a_table_with_dates_is_offered_a_split_by_time_that_works(save, blobs):
    X, y = blobs(30, 10)
    days = pd.date_range("2024-01-01", periods=40)[np.random.default_rng(0).permutation(40)]
    text, _, _ = start(save(X, y, opened=days))
    text = re.sub(r"(?m)^protocol: .*", "", text)
    Path("study.yaml").write_text(re.sub(r"# (time: opened|protocol: )", r"\1", text))
    plan = make_plan("study.yaml")
    assert (plan.splits["data"].kind, len(plan.datasets["data"].features)) == ("time", 4)
    assert "time" not in start(save(X, y), "plain.yaml")[0]
