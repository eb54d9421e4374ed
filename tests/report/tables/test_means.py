from pathlib import Path

import pytest

from imbrun.errors import InputError

MEANS = {"name": "means", "mean_row": True}


def level(axes, _):
    """0.1 for each step from d0, 0.5 more for B, and half of all that with fewer labels."""
    return (int(axes["dataset"][1]) / 10 + 0.5 * (axes["method"] == "B")) * axes["label_ratio"]


def texts(table):
    return [row.texts for row in table.text_rows()]


@pytest.fixture
def imbalanced(save, blobs):
    """Data sets with these ratios, out of order and on each edge of the bands."""
    sizes = [255, 20, 25, 50, 250, 24]
    return [save(*blobs(n, 5, seed=at), f"d{at}.csv") for at, n in enumerate(sizes)]


def test_each_condition_has_its_own_mean_under_a_rule(staged, sets):
    [table] = staged(level, dataset=sets(3), label_ratio=[1, 0.5], tables=MEANS).tables
    assert texts(table)[-2:] == [
        ["mean", "100%", "0.100", "0.600"],
        ["mean", "50%", "0.050", "0.300"],
    ]
    assert table.ruled == {6}
    assert [entry.best for entry in table.rows[-1][1]] == [False, True]
    assert "Means are over 3 data sets." in table.notes
    assert "mean,50%,data_sets,3,3" in Path("out/tables/means.csv").read_text(encoding="utf-8")


def test_a_data_set_that_one_cell_lacks_is_left_out_of_every_mean(staged, sets):
    def outcome(axes, trial):
        lacking = axes["dataset"], axes["method"], axes["label_ratio"], trial
        return None if lacking == ("d0", "B", 0.5, 0) else level(axes, trial)

    [table] = staged(outcome, dataset=sets(3), label_ratio=[1, 0.5], tables=MEANS).tables
    assert texts(table)[-2] == ["mean", "100%", "0.150", "0.650"]
    assert "Means are over 2 data sets." in table.notes
    assert "Left out of the means, as trials or scores are missing: d0." in table.notes


def test_a_method_with_no_score_anywhere_takes_no_data_set_from_the_others(staged, sets):
    def outcome(axes, trial):
        return None if axes["method"] == "A" else level(axes, trial)

    [table] = staged(outcome, dataset=sets(3), tables=MEANS).tables
    assert texts(table)[-1] == ["mean", "n/a", "0.600"]


def test_leaky_cells_have_their_own_mean_and_the_same_data_count_once(staged, sets):
    def outcome(axes, trial):
        return 1 if axes["preprocess_before_split"] == "true" else level(axes, trial)

    files = sets(2)
    datasets = [*files, {"path": str(files[0]), "name": "d9"}]
    protocol = {"folds": 5, "preprocess_before_split": [False, True]}
    [table] = staged(outcome, dataset=datasets, protocol=protocol, tables=MEANS).tables
    assert texts(table)[-2:] == [
        ["mean", "leak-free", "0.050", "0.550"],
        ["mean", "leaky", "1.000§", "1.000§"],
    ]


def test_printed_values_have_a_mean_only_if_every_data_set_has_one(staged, sets):
    Path("p.csv").write_text("dataset,method,value\nd0,A,0.2\nd1,A,0.3\nd1,B,0.9\n", "utf-8")
    [table] = staged(level, dataset=sets(2), published="p.csv", tables=MEANS).tables
    assert texts(table)[-3:] == [
        ["mean", "ours", "0.050", "0.550"],
        ["", "printed", "0.250", ""],
        ["", "difference", "-0.200", ""],
    ]


def test_bands_run_from_the_most_balanced_and_all_data_sets_weigh_the_same(staged, imbalanced):
    tables = [
        MEANS | {"rows": "imbalance_band"},
        {"name": "across", "rows": "method", "columns": "imbalance_band"},
        {"name": "ranks", "kind": "ranks", "columns": "imbalance_band"},
    ]
    down, across, ranks = staged(level, dataset=imbalanced, tables=tables).tables
    assert texts(down) == [
        ["under 5", "0.300", "0.800"],
        ["5 to 10", "0.200", "0.700"],
        ["10 to 50", "0.350", "0.850"],
        ["over 50", "0.000", "0.500"],
        ["all", "0.250", "0.750"],
    ]
    assert down.notes[1].startswith("Means are over 2 data sets with a ratio under 5, 1 data set ")
    assert across.columns == ranks.columns == [f"ratio {row[0]}" for row in texts(down)[:-1]]
    assert texts(across)[0] == ["A", "0.300", "0.200", "0.350", "0.000"]
    assert texts(ranks)[2] == ["data sets", "2", "1", "2", "1"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"kind": "ranks", "rows": "imbalance_band"}, "belongs under 'columns'"),
        ({"kind": "ranks", "mean_row": True}, "only a table of the kind scores takes 'mean_row'"),
    ],
)
def test_a_mean_that_a_table_cannot_have_is_refused(staged, table, message):
    with pytest.raises(InputError, match=message):
        staged(level, tables={"name": "t"} | table)
