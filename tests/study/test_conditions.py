import pytest

from imbrun.errors import InputError

LEAKY = "protocol: {preprocess_before_split: [false, true]}\n"
APART = "conditions: one_at_a_time\n"


def places(plan, *axes):
    return [tuple(map(cell.axes.get, axes)) for cell in plan.cells]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("missing_rate: 20", "missing_rate: 20 means 2000%"),
        ("missing_rate: {rate: 20%, mechanism: MAR}", "'mcar', 'mar' or 'mnar', not 'MAR'"),
        ("missing_rate: {rate: 20%, rows: test}", "'all' or 'train'"),
        ("missing_rate: {mechanism: mar}", "'rate' is missing"),
        ("missing_rate: [20%, {rate: 20%, mechanism: mcar}]", "listed twice"),
        ("label_noise: 100%", "below 100%"),
        ("imbalance: 0.5", "a number from 1 to 1,000,000,000, or none, not 0.5"),
        ("imbalance: .inf", "a number from 1"),
        ("imbalance: true", "a number from 1"),
        ("imbalance: [5, 5.0]", "listed twice"),
        ("labels_per_class: 0", "a whole number from 1"),
        ("labels_per_class: 2.5", "a whole number from 1"),
        ("labels_per_class: 10%", "or all, not '10%'"),
        ("label_ratio: [1, 10%]\nlabels_per_class: 5", "in place of label_ratio"),
        (LEAKY + "imbalance: 5", "imbalance is to leave the test rows"),
        (LEAKY + "missing_rate: {rate: 5%, rows: train}", "missing_rate is to leave the test rows"),
        ("conditions: apart", "'crossed' or 'one_at_a_time'"),
    ],
)
def test_a_bad_level_is_refused_with_its_line(plan, text, message):
    with pytest.raises(InputError, match=f"line {len(text.splitlines())}") as raised:
        plan(text)
    assert message in str(raised.value)


def test_only_the_conditions_and_options_that_a_study_uses_are_axes(plan):
    usual = ["dataset", "label_ratio", "missing_rate", "pollution", "method"]
    assert plan("missing_rate: [0, 20%]").axes == usual
    found = plan("missing_rate: [0, 20%, {rate: 20%, mechanism: mar}, {rate: 20%, rows: train}]")
    assert places(found, "missing_rate", "mechanism", "rows") == [
        (0, None, None),
        (0.2, "mcar", "all"),
        (0.2, "mar", "all"),
        (0.2, "mcar", "train"),
    ]


def test_one_at_a_time_the_others_stay_at_their_first_level(plan):
    found = plan(APART + "label_ratio: 50%\nimbalance: [none, 5, 20]\nlabel_noise: [5%, 10%]")
    expected = [(0.5, "none", 0.05), (0.5, 5, 0.05), (0.5, 20, 0.05), (0.5, "none", 0.1)]
    assert places(found, "label_ratio", "imbalance", "label_noise") == expected
    names = [table.name for table in found.tables if table.name.startswith("mcc")]
    assert names[:2] == ["mcc-label_noise_5", "mcc-imbalance_5-label_noise_5"]
    assert len(names) == len(expected)


def test_one_at_a_time_a_line_shows_only_its_own_condition(plan):
    found = plan(
        APART + "missing_rate: [{rate: 5%, mechanism: [mar, mnar]}, 20%]\n"
        "label_noise: [0, 10%]\nfigures: [{name: a, x: label_noise}, {name: b, x: mechanism}]"
    )
    noise, mechanism = found.figures
    assert (noise.where, noise.lines) == (
        {"missing_rate": [0.05], "mechanism": ["mar"]},
        ["method"],
    )
    assert mechanism.where == {"label_noise": [0]}
