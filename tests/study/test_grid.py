import json
from pathlib import Path

import pandas as pd
from sklearn.tree import DecisionTreeClassifier


def places(plan, *axes):
    return [tuple(cell.axes.get(axis) for axis in axes) for cell in plan.cells]


def test_a_method_is_named_by_its_steps(plan):
    found = plan("imputer: mean\nsampler: [none, smote]\nclassifier: [cart, {name: svm, C: 2}]")
    names = ["mean+cart", "mean+svm", "mean+smote+cart", "mean+smote+svm"]
    assert [cell.axes["method"] for cell in found.cells] == names


def test_namesakes_are_told_apart_by_their_parameters(plan):
    found = plan("scaler: [none, standard]\nclassifier: [knn, {name: knn, n_neighbors: 1}]")
    names = ["knn", "knn(n_neighbors=1)", "standard+knn", "standard+knn(n_neighbors=1)"]
    assert [cell.axes["method"] for cell in found.cells] == names


def test_a_sweep_is_an_axis_and_a_plain_list_is_a_value(plan):
    found = plan(
        "sampler: [none, {name: smote, percentage: {sweep: [10%, 0.5]}}]\n"
        "classifier: {name: mlp, hidden_layer_sizes: [64, 32]}"
    )
    assert places(found, "method", "percentage") == [
        ("mlp", None),
        ("smote+mlp", 0.1),
        ("smote+mlp", 0.5),
    ]
    assert found.cells[0].method.classifier.build(0).hidden_layer_sizes == (64, 32)


def test_two_sweeps_of_one_name_are_two_axes(plan):
    found = plan(
        "sampler: {name: smote, k_neighbors: {sweep: [1, 2]}}\n"
        "classifier: {name: s2maid, k_neighbors: {sweep: [3]}}"
    )
    assert places(found, "sampler.k_neighbors", "classifier.k_neighbors") == [(1, 3), (2, 3)]


def test_named_methods_take_the_top_level_steps_as_defaults(plan):
    found = plan("classifier: [cart, lda]\nmethods:\n  A: {sampler: smote}\n  B: {classifier: svm}")
    assert places(found, "method", "classifier") == [("A", "cart"), ("A", "lda"), ("B", "svm")]


def test_an_inner_classifier_is_a_step_too(plan):
    found = plan(
        "classifier: {name: adaboost, estimator: {name: cart, max_depth: {sweep: [2, 3]}}}"
    )
    assert places(found, "max_depth") == [(2,), (3,)]
    assert found.cells[1].method.classifier.build(0).estimator.max_depth == 3


def test_sigma_is_an_axis_where_it_varies(plan):
    found = plan("pollution: [0, {rate: 5%, sigma: {sweep: [1, 3]}}]")
    assert places(found, "pollution", "sigma") == [(0, None), (0.05, 1), (0.05, 3)]
    assert plan("pollution: 5%").cells[0].levels == (("pollution", 0.05, (("sigma", 5),)),)


def test_only_the_cells_that_are_shown_need_run(plan):
    found = plan(
        "label_ratio: [0.5, 1]\nmissing_rate: [0, 0.1]\ncells: shown\n"
        "tables: {name: t, where: {label_ratio: 1}}\n"
        "figures: {name: f, x: label_ratio, where: {missing_rate: 0}}"
    )
    assert places(found, "label_ratio", "missing_rate") == [(0.5, 0), (1, 0), (1, 0.1)]


def test_class_weights_go_by_the_names_in_the_data(plan):
    found = plan(
        "dataset: {name: glass, positive: 1}\nclassifier: {name: svm, class_weight: {rest: 3}}"
    )
    assert found.cells[0].method.classifier.params["class_weight"] == {0: 3, 1: 1}


def test_a_count_and_a_share_that_are_equal_as_numbers_are_two_settings(study):
    def cart(max_features, **config):
        step = {"name": "cart", "max_features": max_features}
        return study(dataset="wine", classifier=step, metrics="mcc", **config)

    one, every = cart(1)["mean"][0], cart(1.0)["mean"][0]
    assert one != every
    tables = [{"name": "both"}, {"name": "share", "where": {"max_features": 1.0}}]
    figures = {"name": "line", "x": "max_features"}
    swept = cart({"sweep": [1, 0.5, 1.0]}, tables=tables, figures=figures)
    assert swept["max_features"].tolist() == ["1", 0.5, "1.0"]
    assert swept["mean"][::2].tolist() == [one, every]
    assert f"{every:.3f}" in Path("out/tables/share.md").read_text(encoding="utf-8")
    assert f"{one:.3f}" not in Path("out/tables/share.md").read_text(encoding="utf-8")

    cart({"tune": [1, 1.0]})
    chosen = {json.loads(text)["max_features"] for text in pd.read_csv("out/trials.csv")["tuned"]}
    assert chosen <= {"1", "1.0"}


def test_a_count_is_not_taken_for_a_default_that_is_a_share(plan, register):
    class Shares(DecisionTreeClassifier):
        def __init__(self, max_features=1.0):
            super().__init__(max_features=max_features)

    register("classifier", Shares)
    [cell] = plan("classifier: {name: spy, max_features: 1}").cells
    assert repr(cell.method.classifier.build(0).max_features) == "1"
