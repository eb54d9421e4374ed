import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from imbrun import InputError
from imbrun.cli.app import app
from imbrun.study.plan import make_plan


@pytest.fixture
def dated(save, blobs):
    """Sixty rows, one a day from the first of March, of which every third is positive."""

    def write(y=None, **columns):
        y = np.arange(60) % 3 == 0 if y is None else y
        days = pd.date_range("2024-03-01", periods=60).strftime("%d.%m.%Y")
        return save(blobs(60)[0], y, **{"day": days} | columns)

    return write


def plan_of(protocol=None, **spec):
    config = {"dataset": {"path": "data.csv"} | spec, "classifier": "lda"}
    return make_plan(config | ({"protocol": protocol} if protocol else {}))


def test_the_spans_are_named_by_their_dates_and_the_time_is_no_feature(dated, study):
    dataset = {"path": dated(), "time": "day"}
    study(dataset=dataset, protocol={"kind": "time", "folds": 2}, classifier="lda", figures=[])
    [data] = json.loads(Path("out/manifest.json").read_text())["datasets"]
    assert data["features"] == 4
    assert data["notes"][-3:] == [
        "span 1: 2024-03-01 to 2024-03-20 only trains: 20 rows (False: 13, True: 7)",
        "span 2: 2024-03-21 to 2024-04-09 tests 20 rows (False: 13, True: 7)",
        "span 3: 2024-04-10 to 2024-04-29 tests 20 rows (False: 14, True: 6)",
    ]
    table = Path("out/tables/mcc.md").read_text()
    assert "2 folds by time (testing 2024-03-21 to 2024-04-29)" in table


def test_without_a_protocol_a_time_splits_by_time(dated):
    dated()
    assert plan_of(time="day").splits["data"].describe(1).startswith("5 folds by time")


@pytest.mark.parametrize(
    ("protocol", "repeats"), [("holdout", 1), ("time", 1), ({"kind": "holdout", "repeats": 4}, 4)]
)
def test_a_test_file_replaces_any_split_and_is_repeated_only_if_asked(
    save, blobs, protocol, repeats
):
    save(*blobs(30, 10))
    plan = plan_of(protocol, test=save(*blobs(6, 4, seed=1), "test.csv"))
    assert (plan.repeats["data"], plan.splits["data"].test_share) == (repeats, pytest.approx(0.2))
    assert plan.splits["data"].tests_same_rows(repeats)


@pytest.mark.parametrize("quick", [[], ["--quick"]])
def test_both_splits_run_together_and_verify_from_another_folder(dated, save, blobs, quick):
    dated()
    save(*blobs(30, 10), "train.csv")
    save(*blobs(450, 50, seed=1), "test.csv")
    Path("study.yaml").write_text(
        "dataset: [{path: data.csv, time: day}, {path: train.csv, test: test.csv, repeats: 2}]\n"
        "protocol: {kind: time, folds: 4}\nclassifier: lda\nmetrics: mcc\nfigures: []\n"
    )
    runner = CliRunner()
    ran = runner.invoke(app, ["run", "study.yaml", "-j0", "--out", "deep/out", *quick])
    assert ran.exit_code == 0, ran.output
    assert pd.read_csv("deep/out/summary.csv")["trials"].tolist() == ([3, 1] if quick else [4, 2])
    assert "agree exactly" in runner.invoke(app, ["verify", "deep/out", "-j0"]).output


def test_rows_without_a_time_are_left_out_and_counted(dated):
    dated(day=[None, None, *range(58)])
    data = plan_of("time", time="day").datasets["data"]
    assert data.row_numbers.tolist() == list(range(2, 60))
    assert "rows without a time in 'day': 2" in map(str, data.notes)


def test_a_class_that_comes_late_and_groups_that_return_are_caveats(dated):
    dated(y=(np.arange(60) > 25) & (np.arange(60) % 2 == 0), who=np.arange(60) % 55)
    data = plan_of({"kind": "time", "folds": 2}, time="day", group="who").datasets["data"]
    assert data.caveats == (
        "rows whose group or copy is in an earlier span, not scored: 5",
        "the class 'True' first comes in span 2, so 1 of the 2 folds cannot learn it",
    )


LEAKY = {"preprocess_before_split": [False, True]}


@pytest.mark.parametrize(
    ("protocol", "spec", "message"),
    [
        ({"folds": 3}, {"time": "day"}, "the kind kfold would train on later rows"),
        ("holdout", {"time": "day"}, "the kind holdout would train on later rows"),
        ("time", {}, "has no 'time', which the kind time needs"),
        ("time", {"time": "year"}, "needs 6 different times .* has 3. Give folds: 2"),
        ("time", {"time": "town"}, "'Bern' in column 'town' is read as neither a date nor"),
        ("time", {"time": "class", "target": "class"}, "is the target, so it cannot give the time"),
        ("time", {"time": "day", "group": "town"}, "each row of span 2 shares its group"),
        ("time", {"time": "day", "fold": "year"}, "'fold' and 'time' both say"),
        ("kfold", {"test": "test.csv", "fold": "year"}, "'fold' and 'test' both say"),
        ({"kind": "time", "test_size": "3%"}, {"time": "day"}, "all of the class 'False'"),
        ({"kind": "time"} | LEAKY, {"time": "day"}, "tested on later rows, where"),
        (LEAKY, {"test": "test.csv"}, "tested on test.csv, where"),
        ("kfold", {"test": "absent.csv"}, "absent.csv cannot be read"),
    ],
)
def test_a_split_that_cannot_be_right_is_refused(dated, protocol, spec, message):
    frame = pd.read_csv(dated(year=np.arange(60) % 3 + 2020, town=["Bern", "Oslo"] * 30))
    frame.assign(x0=frame["x0"] + 1).to_csv("test.csv", index=False)
    with pytest.raises(InputError, match=message):
        plan_of(protocol, **spec)
