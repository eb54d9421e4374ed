import copy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from imbrun import InputError
from imbrun.study.document import Document
from imbrun.study.plan import make_plan


def read(text):
    Path("c.yaml").write_text(text, encoding="utf-8")
    return Document.read("c.yaml").values


def doubling(first, form):
    lines = [f"a{i + 1}: &a{i + 1} {form.replace('*', f'*a{i}')}" for i in range(60)]
    return "\n".join([f"a0: &a0 {first}", *lines])


def test_aliases_and_merges_work():
    values = read("a: &a {x: 1, y: [2]}\nb: {<<: *a, x: 3}\nc: *a")
    assert values == {"a": {"x": 1, "y": [2]}, "b": {"x": 3, "y": [2]}, "c": {"x": 1, "y": [2]}}


def test_a_large_real_config_is_well_inside_the_limits():
    lines = [f"  m{i}: {{<<: *base, classifier: {{name: svm, C: {i}}}}}" for i in range(500)]
    assert (
        len(read("\n".join(["base: &base {sampler: smote}", "methods:", *lines]))["methods"]) == 500
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (doubling("x", "[*, *, *, *, *, *, *, *, *, *]"), "line 6: written out.*100,000 values"),
        (doubling("{k: 1}", "{<<: [*, *]}"), r"line \d+: written out"),
        (doubling("x" * 5000, "[*, *]"), "line 8: written out.*1,000,000 characters"),
        (doubling("x", "[*]"), "line 40: .*nested over 40 deep"),
        ("a:\n  " + "[" * 100_000, "line 2: .*nested over 40 deep"),
        ("- " * 50 + "x", "nested over 40 deep"),
        ("x: 1\na: &a [1, {b: *a}]", "line 2: .*or one holds itself"),
        ("a: &a {<<: *a}", "or one holds itself"),
        (doubling("x", "[*, *]") + "\n? *a60\n: 1", "written out"),
        ("a: 1\n? [b]\n: 2", "line 2: .*unhashable key"),
        ("#" * 1_000_001, "limit of 1,000,000 bytes"),
        ("a: 1\nb: !!bool maybe", "line 2: 'maybe' cannot be read as bool"),
        ("a: !!timestamp soon", "line 1: 'soon' cannot be read"),
        ("a: !!binary aGk=", "line 1: a config holds names"),
        ('a: 1\npath: "C:\\0.csv"', "line 2: .*no character"),
        ('a: "\\ud800"', "no character"),
        ('a: "\\UFFFFFFFF"', "not a YAML config"),
        ("a: " + "9" * 400, "line 1: a number has over 300 digits"),
        ("a: " + "9" * 5000, "line 1: '999"),
    ],
    ids=lambda value: value[:30],
)
def test_a_hostile_file_is_refused(text, message):
    with pytest.raises(InputError, match=rf"^c\.yaml.*{message}"):
        read(text)


def test_a_mapping_from_python_has_the_same_limits():
    loop, wide = [], [1]
    loop.append(loop)
    for _ in range(30):
        wide = [wide, wide]
    for value, message in [(loop, "nested"), (wide, "100,000"), (range(10**12), "100,000")]:
        with pytest.raises(InputError, match=message):
            Document.read({"seed": value})
    given = {"a": np.arange(2), "b": np.float32(0.5), "c": Path("d"), 1: (2,)}
    assert Document.read(given).values == {"a": [0, 1], "b": 0.5, "c": "d", "1": [2]}


VALID = """\
name: study
seed: 1
dataset:
  - {path: d.csv, target: class, positive: b, drop: [z], categorical: c, class_sizes: {a: 9, b: 6}}
protocol: {kind: holdout, test_size: 50%, repeats: 2, preprocess_before_split: false}
label_ratio: [50%, 1.0]
missing_rate: 0.1
pollution: {rate: 5%, sigma: {sweep: [3, 5]}}
imputer: {name: knn, n_neighbors: 3}
methods:
  A: &plain
    classifier: {name: svm, C: {sweep: [1e-3, 1]}, class_weight: {b: 2}, threshold: 0.4}
  B:
    <<: *plain
    sampler: [none, {name: smote, ratio: 80%}]
  C: {classifier: {name: adaboost, estimator: {name: cart, max_depth: 2}}}
metrics: [mcc, {name: f_value, beta: 2}]
published: p.csv
tables:
  - {name: t, metric: mcc, where: {label_ratio: 50%}, rows: dataset, columns: method}
  - {name: u, kind: test, pairs: [[A, C]]}
figures: [{name: f, x: label_ratio, lines: method}]
cells: shown
timeout: 60
"""
PIECES = [*":-,[]{}&*!|>'\"%#?\n\t 09.~\\", "", "*plain", "<<: ", "!!int ", "1e999", "\n  ", "é"]
ODD = st.recursive(
    st.sampled_from(
        [
            *(None, True, 0, -1, 1, 2, 10**30, 0.5, -0.5, 1e308, float("nan"), float("inf")),
            *(
                "",
                " ",
                "none",
                "5%",
                "200%",
                "²",
                "a",
                "last",
                "cart",
                "smote",
                "method",
                "*",
                "~x",
            ),
            *("d.csv", ".", "x" * 300, "a.b", "a.py:B", "tune"),
        ]
    ),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["name", "sweep", "tune", "", "a"]), inner, max_size=2)
    ),
    max_leaves=3,
)


@pytest.fixture
def valid():
    rows = "".join(f"{i % 7}.5,{i % 3},0,{'aab'[i % 3]}\n" for i in range(30))
    Path("d.csv").write_text(f"x,c,z,class\n{rows}")
    Path("p.csv").write_text("method,metric,value\nA,mcc,0.5\n")
    values = read(VALID)
    assert make_plan(values).cells
    return values


def places(value, above=()):
    keys = value if isinstance(value, dict) else range(len(value) if isinstance(value, list) else 0)
    return [found for key in keys for found in [(*above, key), *places(value[key], (*above, key))]]


def plan_or_error(source):
    try:
        return make_plan(source).cells
    except InputError as error:
        return str(error)


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(st.integers(0, len(VALID)), st.integers(0, 9), st.sampled_from(PIECES)),
        min_size=1,
        max_size=2,
    )
)
def test_damaged_text_gives_a_plan_or_a_clear_error(valid, edits):
    text = VALID
    for at, length, piece in edits:
        text = text[:at] + piece + text[at + length :]
    Path("c.yaml").write_text(text, encoding="utf-8")
    assert plan_or_error("c.yaml")


@settings(max_examples=200)
@given(st.data(), ODD, st.booleans())
def test_a_damaged_value_gives_a_plan_or_a_clear_error(valid, data, odd, removed):
    inner = values = copy.deepcopy(valid)
    *above, key = data.draw(st.sampled_from(places(values)))
    for step in above:
        inner = inner[step]
    inner[key] = odd
    if removed and odd is None:
        del inner[key]
    assert plan_or_error(values)
