from pathlib import Path

import numpy as np
import pytest

RNG = np.random.default_rng(0)
X = RNG.normal(size=80).round(3)
Y = np.repeat(["a", "b"], [60, 20])
GAPPED = 502_000 + RNG.integers(1, 900, 80).cumsum()


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("n", RNG.permutation(80) + 5),
        ("Unnamed: 0", range(0, 240, 3)),
        ("customerID", [1000 + i * i for i in [0, *range(79)]]),
        ("who", [f"p{i}" for i in range(80)]),
        ("policy_number", RNG.permutation(GAPPED)),
        ("customerid", RNG.permutation(GAPPED)),
        ("Vertrag", GAPPED),
        ("Vertrag", GAPPED[::-1] - 502_000),
        ("case", [*range(60), *range(20)]),
        ("Vertrag", [*GAPPED[:40], GAPPED[5], *GAPPED[41:]]),
        ("patient_id", [*range(60), *list(range(60, 65)) * 4]),
    ],
)
def test_an_id_is_left_out_unless_kept(read, table, said, name, values):
    text = table(**{name: values}, x=[*X[:60], *list(X[60:65]) * 4], y=Y)
    assert read(text).features == ("x",)
    assert f"{name!r} looks like an id" in said(read(text))
    assert read(text, keep=name).features == (name, "x")


def test_an_id_in_a_file_without_a_header(read, table):
    assert read(table(a=GAPPED, x=X, y=Y).partition("\n")[2], target="last").features == ("2",)


def test_distinct_measurements_are_no_id(read, table):
    squares = np.arange(80) ** 2
    text = table(
        thyroid=squares[::-1],
        paid=squares,
        no_of_staff=squares,
        income=RNG.permutation(GAPPED),
        y=Y,
    )
    assert len(read(text).features) == 4


@pytest.mark.filterwarnings("ignore:.*looks like an id")
def test_an_id_in_a_file_sorted_by_class_gives_no_perfect_score(save, blobs, study):
    path = save(*blobs(60, 20, apart=0), policy=GAPPED)
    sets = [{"path": path}, {"path": path, "keep": "policy", "label": "kept"}]
    without, kept = study(dataset=sets, metrics="mcc")["mean"]
    assert without < 0.3
    assert kept > 0.9


@pytest.mark.parametrize(
    "values",
    [
        np.where(Y == "a", 1, 0),
        np.where(Y == "a", "stayed", "left"),
        np.where(Y == "a", "", "x"),
        np.where(np.arange(80) % 7, np.where(Y == "a", "7.5", "2"), ""),
    ],
)
def test_a_copy_of_the_target_is_left_out_unless_kept(read, table, said, values):
    text = table(x=X, twin=values, label=Y)
    assert (read(text).features, read(text, keep="twin").features) == (("x",), ("x", "twin"))
    assert "'twin' is a copy of the target" in said(read(text))


def test_so_is_a_copy_of_many_classes_or_of_the_positive_one(read, table):
    y = np.arange(80) % 4
    text = table(x=X, name=np.array(list("dbca"))[y], is_two=y == 2, label=y)
    assert (read(text).features, read(text, positive=2).features) == (("x", "is_two"), ("x",))


@pytest.mark.parametrize(
    "values",
    [
        np.where(Y == "a", 1, -1) * abs(X) + 0.001,
        np.where(np.arange(80) == 3, 1, Y == "b").astype(int),
        np.where(Y == "a", np.array([1, 3, 5])[np.arange(80) % 3], 2 + 2 * (np.arange(80) % 2)),
        np.where(Y == "a", np.array(["u", "w"])[np.arange(80) % 2], "v"),
        np.where(Y == "a", "", X.astype(str)),
    ],
)
def test_a_feature_that_alone_tells_the_class_stays_and_is_named(read, table, said, values):
    data = read(text := table(x=X, tell=values, label=Y))
    assert data.features == ("x", "tell")
    assert "'tell' alone tells the class" in said(data, "leak?")
    assert not read(text, keep="tell").caveats


def test_several_leaks_are_all_named(read, table, said):
    leaks = dict.fromkeys(("fee", "fine", "refund"), X + 9 * (Y == "b"))
    assert "each of 'fee', 'fine', 'refund' alone" in said(read(table(**leaks, label=Y)))


def test_a_likely_leak_is_named_under_the_tables_and_in_the_report(save, blobs, study):
    X, y = blobs(60, 20, apart=0)
    with pytest.warns(UserWarning, match="'change' alone tells"):
        study(dataset=save(X, y, change=X[:, 0] + 9 * y), metrics="mcc")
    for file in ("out/tables/mcc.md", "out/report.html"):
        assert "may be a leak" in Path(file).read_text(encoding="utf-8")


@pytest.mark.parametrize(("sizes", "features"), [((30, 3), 2000), ((500, 5), 200), ((40, 40), 50)])
def test_noise_and_merely_good_features_are_no_leaks(read, save, blobs, sizes, features):
    X, y = blobs(*sizes, features=features, apart=0)
    X[:, 0] += 1.5 * y
    assert not read(path=save(X.round(), y)).notes
