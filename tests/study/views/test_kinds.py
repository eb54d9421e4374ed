import pytest

from imbrun import InputError


@pytest.mark.parametrize(
    ("text", "errors"),
    [
        (
            "tables:\n  - name: t\n    kind: test\n    pair: []\n    rows: []",
            ["line 5: rows: give at least 1.", "line 4: unknown key 'pair'. Did you mean 'pairs'?"],
        ),
        (
            "tables:\n  name: t\n  pairs: [[a, b]]",
            ["line 3: only a table of the kind test takes 'pairs'."],
        ),
        (
            "tables:\n  - name: t\n  - name: u\n    kind: wilcoxn",
            ["line 4: there is no kind 'wilcoxn'. Did you mean 'wilcoxon'?"],
        ),
        (
            "figures: {name: f, x: method, metric: {name: mcc, bta: 1}}",
            ["line 1: unknown key 'bta'. Did you mean 'beta'?"],
        ),
        ("figures: {kind: distribution}", ["line 1: 'name' is missing."]),
        ("tables: [t]", ["line 1: tables: it should be a valid mapping, not 't'."]),
    ],
)
def test_each_fault_has_its_line_and_a_suggestion_for_its_kind(plan, text, errors):
    with pytest.raises(InputError) as error:
        plan(text)
    assert str(error.value).splitlines() == [f"study.yaml, {line}" for line in errors]


def test_a_kind_that_is_no_name_is_refused(plan):
    with pytest.raises(InputError, match=r"there is no kind \[1\]. Choose from .*scores"):
        plan("tables: {name: t, kind: [1]}")


def test_an_empty_key_of_another_kind_is_ignored_as_old_manifests_have_them(plan):
    flat = plan("tables: {name: t, kind: datasets, pairs: [], reference: null}")
    assert flat.tables == plan("tables: {name: t, kind: datasets}").tables
