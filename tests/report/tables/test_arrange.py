import pandas as pd
import pytest


def test_an_axis_that_a_table_does_not_place_joins_its_rows(study):
    summary = study(
        dataset="haberman",
        label_ratio=[0.5, 1],
        sampler={"name": "smote", "percentage": {"sweep": ["10%", "50%"]}},
        tables={"name": "t", "metric": ["mcc", "accuracy"], "columns": "metric"},
    )
    table = pd.read_csv("out/tables/t.csv").query("figure == 'value'")
    assert table[["label ratio", "percentage"]].to_numpy().tolist() == [
        ["50%", "10%"],
        ["50%", "50%"],
        ["100%", "10%"],
        ["100%", "50%"],
    ]
    assert table["MCC"].tolist() == pytest.approx(summary.query("metric == 'mcc'")["mean"].tolist())


def test_steps_are_axes_and_where_holds_for_every_method(study):
    grid = {"dataset": "haberman", "sampler": ["none", "smote"], "classifier": ["knn", "lda"]}
    study(**grid, tables={"name": "t", "metric": "mcc", "rows": "sampler", "columns": "classifier"})
    assert list(pd.read_csv("out/tables/t.csv").columns) == ["sampler", "figure", "knn", "lda"]
    methods = {"A": {"classifier": ["lda", "knn"]}, "B": {"classifier": "lda"}}
    study(dataset="haberman", methods=methods, tables={"name": "t", "where": {"classifier": "knn"}})
    assert "B" not in pd.read_csv("out/tables/t.csv")


def test_a_method_off_an_axis_keeps_a_place_of_its_own(study):
    swept = {"name": "smote", "percentage": {"sweep": ["10%"]}}
    study(dataset="haberman", sampler=["smote", swept], metrics="mcc")
    assert len(pd.read_csv("out/tables/mcc.csv").query("figure == 'value'")) == 2


@pytest.mark.parametrize("cells", ["all", "shown"])
@pytest.mark.parametrize(
    ("naming", "labels"),
    [
        ({"where": {"classifier": "svm", "method": ["A", "Own"]}}, ["A", "Own"]),
        ({"where": {"classifier": "svm"}, "reference": "Own"}, ["A", "Own"]),
        ({"where": {"method": "A", "classifier": "svm"}, "reference": "Own"}, ["A", "Own"]),
        ({"where": {"classifier": "svm"}, "kind": "test", "pairs": [["A", "Own"]]}, ["A vs Own"]),
    ],
)
def test_a_method_that_a_table_names_is_shown_with_its_own_classifier(
    staged, cells, naming, labels
):
    methods = {"A": {"sampler": "smote"}, "Own": {"classifier": "cart"}}
    spec = {"name": "t", "rows": "method", "columns": "metric"} | naming
    report = staged(lambda *_: 0.5, methods, classifier=["cart", "svm"], tables=spec, cells=cells)
    [table] = report.tables
    assert [row for row, _ in table.rows] == [[label] for label in labels]
    assert "A = smote+svm; Own = cart." in table.notes
