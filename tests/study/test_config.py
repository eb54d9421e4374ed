import re
from pathlib import Path

import pytest

from imbrun import InputError
from imbrun.study.plan import make_plan


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("seed: 1\nsamplr: smote", 2, "unknown key 'samplr'. Did you mean 'sampler'?"),
        (
            "seed: 1\nlabel_ratio: 5",
            2,
            "5 means 500%, but it must be above 0 and at most 100%. Did you mean 5%?",
        ),
        ("label_ratio:\n  - 5%\n  - 0", 3, "above 0"),
        ("missing_rate: 100%", 1, "below 100%"),
        ("missing_rate: [0.2, 20%]", 1, "listed twice"),
        ("seed: 1\nname: a\nseed: 2", 3, "'seed' is already set in line 1"),
        ("seed: one", 1, "seed: it should be a valid integer, not 'one'."),
        ("seed: [1\nname: a", 2, "that began in line 1"),
        ("protocol:\n\tfolds: 3", 2, "indent with spaces"),
        ("protocol:\n  folds: 5\n  repeat: 3", 3, "Did you mean 'repeats'?"),
        ("protocol: {kind: hold-out}", 1, "Did you mean 'holdout'?"),
        ("protocol: {kind: holdout, folds: 5}", 1, "takes 'test_size', and not 'folds'"),
        ("dataset: haberman\nprotocol: {folds: 400}", 1, "306 labelled rows"),
        ("pollution: {rate: 5%, sigm: 3}", 1, "Did you mean 'sigma'?"),
        ("metrics: [mcc, gmean]", 1, "Did you mean 'g_mean'?"),
        ("metrics: {name: mcc, beta: 2}", 1, "only f_value"),
        ("dataset:\n  - wine\n  - glas", 3, "Did you mean 'glass'?"),
        ("dataset:\n  - name: glass\n    postive: 7", 3, "Did you mean 'positive'?"),
        ("dataset: {name: glass, positive: 4}", 1, "no class '4'. Choose from 1, 2, 3, 5, 6, 7."),
        ("dataset: gone.csv", 1, "gone.csv cannot be read"),
        ("dataset: [wine, wine]", 1, "two data sets are named 'wine'"),
        ("dataset: letter", 1, "letter cannot be had"),
        ("classifier:\n  - cart\n  - randomforest", 3, "Did you mean 'random_forest'?"),
        ("scaler: {name: minmax, feature_range: [1]}", 1, "too short"),
        ("classifier: smote", 1, "List it under 'sampler'"),
        (
            "classifier: {name: cart, max_features: {sweep: [100%, 1.0]}}",
            1,
            "values that are equal",
        ),
        ("classifier: [cart, cart]", 1, "listed twice"),
        ("classifier:\n  name: cart\n  depth: 3", 3, "Did you mean 'max_depth'?"),
        ("classifier:\n  name: cart\n  max_depth: 0", 3, "greater than or equal to 1"),
        ("classifier:\n  name: svm\n  C: -1", 3, "The 'C' parameter of SVM must be"),
        ("classifier: {name: mlp, activation: rely}", 1, "'activation' parameter"),
        ("classifier: {name: svm, C: [1, 2]}", 1, "{sweep: [1, 2]}"),
        ("classifier: {name: svm, C: {sweep: 3}}", 1, "write a sweep as"),
        ("classifier: {name: svm, class_weight: {sick: 3}}", 1, "no class 'sick'"),
        ("classifier: {name: adaboost, estimator: knn}", 1, "takes no row weights"),
        ("classifier: {name: cart, threshold: high}", 1, "no number"),
        ("sampler: {name: smote, ratio: 50%, percentage: 10%}", 1, "not both"),
        ("methods:\n  A: {clasifier: cart}", 2, "Did you mean 'classifier'?"),
        ("tables:\n  - {name: t, rows: datset}\ndataset: wine", 2, "Did you mean 'dataset'?"),
        ("tables:\n  - {name: t, where: {label_ratio: 5%}}", 2, "label_ratio is never '5%'"),
        ("tables:\n  - {name: t}\n  - {name: T}", 3, "Rename one"),
        ("figures:\n  - {name: f, x: label_rate}", 2, "Did you mean 'label_ratio'?"),
        ("figures:\n  - {name: f, x: label_ratio, line: method}", 2, "Did you mean 'lines'?"),
        ("figures:\n  - {name: f, x: method}", 2, "placed twice"),
        ("tables:\n  - {name: t, kind: test}", 2, "needs two methods"),
        ("tables:\n  - {name: t, kind: test, pairs: [[cart, carts]]}", 2, "never 'carts'"),
        ("seed: 1\nreference: crat", 2, "method is never 'crat'. Did you mean 'cart'?"),
        ("tables:\n  - {name: t, reference: svm}", 2, "method is never 'svm'"),
        ("tables:\n  - {name: t, kind: rank}", 2, "Did you mean 'ranks'?"),
        ("tables:\n  - {name: t, kind: ranks}", 2, "ranks need two methods"),
        ("tables:\n  - {name: t, kind: wins}", 2, "needs a 'reference' and another method"),
        ("tables:\n  - {name: t, kind: wins, metric: fit_seconds}", 2, "a time cannot be"),
        ("tables:\n  - {name: t, kind: ranks, columns: dataset}", 2, "cannot be placed"),
        ("tables:\n  - {name: t, kind: ranks, rows: pollution}", 2, "belongs under 'columns'"),
        ("tables:\n  - {name: t, kind: friedman, reference: cart}", 2, "take 'reference'"),
        ("figures:\n  - {name: f}", 2, "needs 'x'"),
        ("figures:\n  - {name: f, kind: distribution, x: method}", 2, "takes 'x'"),
        ("figures:\n  - {name: f, kind: published}", 2, "needs a file under 'published'"),
        ("seed: 1\nverdict: {method: cart, basline: svm}", 2, "Did you mean 'baseline'?"),
        ("seed: 1\nverdict: {method: cart, baseline: svm}", 2, "never 'svm'"),
        ("seed: 1\nverdict: {method: cart, baseline: cart}", 2, "two parts"),
        ("cells: shown\ntables: {name: t, kind: datasets}", 1, "nothing would run"),
        ("seed: 1\npublished: gone.csv", 2, "gone.csv cannot be read"),
    ],
)
def test_an_error_gives_its_line_and_a_way_out(plan, text, line, message):
    with pytest.raises(InputError, match=rf"^study.yaml, line {line}: .*{re.escape(message)}"):
        plan(text)


@pytest.mark.parametrize(
    "text", ["", "- a", "dataset: wine", "a: &a [*a]", "a: !!python/name:os.getcwd"]
)
def test_what_is_no_config_is_refused(text):
    Path("study.yaml").write_text(text)
    with pytest.raises(InputError, match=r"study\.yaml"):
        make_plan("study.yaml")


def test_a_mapping_names_the_key_in_place_of_a_line():
    with pytest.raises(InputError, match=r"config\['protocol'\]\['fold'\]: .*'folds'"):
        make_plan({"dataset": "wine", "classifier": "cart", "protocol": {"fold": 3}})


@pytest.mark.parametrize("label", ["no", "010", "true", "1.10", "2020-01-01", "1_0", "null_"])
def test_a_class_is_named_as_it_is_written(plan, label):
    classes = [label, "8", "10", "other"] * 10
    Path("d.csv").write_text("x,y\n" + "".join(f"{i % 3},{c}\n" for i, c in enumerate(classes)))
    assert plan(f"dataset: {{path: d.csv, positive: {label}}}").datasets["d"].classes[1] == label


def test_parameters_are_typed_as_a_reader_expects(plan):
    svm, forest = (
        cell.method.classifier.build(0)
        for cell in plan(
            "classifier: [{name: svm, C: 1e-3}, "
            "{name: random_forest, bootstrap: no, max_features: None, min_samples_leaf: 7%}]"
        ).cells
    )
    assert svm.C == 0.001
    assert (forest.bootstrap, forest.max_features, forest.min_samples_leaf) == (False, None, 0.07)


def test_defaults(plan):
    found = plan("")
    assert found.config.name == "study"
    assert (found.splits["haberman"].n_folds, found.cells[0].repeats) == (10, 1)
    assert [table.name for table in found.tables] == ["f_value", "g_mean", "mcc", "leaderboard"]
    assert [step.name for step in found.cells[0].method.steps] == ["minmax", "cart"]


@pytest.mark.parametrize(
    ("more", "tables", "figures"),
    [
        ("", ["mcc", "fit_seconds", "ranks"], ["ranks"]),
        ("reference: lda", ["mcc", "fit_seconds", "ranks", "wins"], ["ranks"]),
        ("figures: []", ["mcc", "fit_seconds", "ranks"], []),
        ("tables: {name: t}", ["t"], []),
    ],
)
def test_several_methods_and_data_sets_are_ranked_unasked(plan, more, tables, figures):
    found = plan(
        f"dataset: [wine, haberman]\nclassifier: [cart, lda]\nmetrics: [mcc, fit_seconds]\n{more}"
    )
    assert [view.name for view in found.tables] == tables
    assert [view.name for view in found.figures] == figures


@pytest.mark.parametrize(
    ("more", "figures"),
    [
        ("", ["pr", "roc"]),
        ("metrics: [mcc, brier]", ["pr", "roc", "reliability"]),
        ("predictions: false", []),
        (f"sampler: {{name: smote, k_neighbors: {{sweep: {list(range(1, 14))}}}}}", []),
    ],
)
def test_one_data_set_gets_a_leaderboard_and_curves_that_can_be_read(plan, more, figures):
    found = plan(f"dataset: haberman\nclassifier: cart\n{more}")
    assert found.tables[-1].kind == "leaderboard"
    assert [view.name for view in found.figures] == figures


def test_the_default_diagram_stays_small(plan):
    text = "dataset: [wine, haberman]\nclassifier: {name: cart, max_depth: {sweep: %s}}\n"
    assert not plan(text % list(range(1, 32))).figures
    [diagram] = plan(text % [1, 2] + "label_ratio: [0.2, 0.4, 0.6, 0.8, 1]").figures
    assert diagram.where == {"label_ratio": [0.2]}


def test_a_table_overrides_the_studys_reference_and_that_the_first_method(plan):
    text = "classifier: [cart, lda, knn]\ntables: [{name: a}, {name: b, reference: knn}]\n"
    found = [plan(text + top).tables for top in ("", "reference: lda", "reference: none")]
    assert [[table.reference for table in tables] for tables in found] == [
        ["cart", "knn"],
        ["lda", "knn"],
        [None, "knn"],
    ]


def test_paths_start_beside_the_config(save, blobs):
    Path("sub").mkdir()
    save(*blobs(20, 10), "sub/mine.csv")
    Path("sub/c.yaml").write_text("dataset: mine.csv\nclassifier: cart")
    assert list(make_plan("sub/c.yaml").datasets) == ["mine"]
