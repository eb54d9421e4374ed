import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import roc_auc_score

from imbrun import InputError

X = [i * 7 % 5 + 0.5 for i in range(20)]
Y = ["a"] * 15 + ["b"] * 5


def test_the_rarer_class_is_positive_unless_one_is_named(read, table):
    assert read(table(x=X, y=["z"] * 15 + ["a"] * 5)).classes == ("z", "a")
    assert read(table(x=X, y=Y), positive="a").classes == ("b", "a")
    data = read(table(x=X, y=[1, 2, 3, 4] * 5), positive=[2, 4])
    assert (data.classes, data.y[:4].tolist()) == (("rest", "2+4"), [0, 1, 0, 1])


def test_rows_without_a_class_are_unlabelled(read, table):
    data = read(table(x=X, label=[0, 1.0, "", "?", "NA"] * 4))
    assert (data.y[:5].tolist(), data.classes) == ([0, 1, -1, -1, -1], ("0", "1"))
    assert "only train: 12" in data.notes[0].text


def test_na_can_be_declared_a_category(read, table):
    text = table(region=["NA", "EU"] * 10, label=Y)
    assert "'NA' in 'region' is a missing value" in read(text).notes[0].text
    assert not np.isnan(read(text, categorical="region").X).any()


def test_missing_values_and_categories(read, table):
    data = read(
        table(x=["?", "NA", "-", 1] * 5, c=[0, 2] * 10, w=["None", "b", "", "NA"] * 5, y=Y),
        categorical="c",
    )
    assert data.categorical.tolist() == [False, True, True]
    np.testing.assert_array_equal(
        data.X[:4], [[np.nan, 0, 1], [np.nan, 1, 0], [np.nan, 0, np.nan], [1, 1, np.nan]]
    )


def test_folds_may_not_split_a_group(read, table):
    text = table(x=X, g=[i // 2 for i in range(20)], f=[0, 1] * 10, y=Y)
    assert read(text, group="g", drop="f").features == ("x",)
    with pytest.raises(InputError, match="split a group"):
        read(text, group="g", fold="f")


def test_thinning_keeps_the_ratio_and_small_classes(read):
    counts = read(name="page_blocks").thinned(1000, 20).class_counts
    assert counts == [897, 60, 20, 20, 21]


@pytest.mark.filterwarnings("ignore:.*is empty")
def test_a_missing_value_an_empty_column_a_constant_one_and_a_lone_category_all_run(
    save, blobs, study
):
    X, y = blobs(30, 12, apart=6)
    X[4, 0] = np.nan
    path = save(X, y, none=np.nan, same=1, town=["Bern", *["Rome", "Oslo"] * 20, "Rome"])
    summary = study(dataset=path, sampler=["none", "smote"], classifier=["cart", "lda"])
    assert (summary["failed"].sum(), set(summary["trials"])) == (0, {3})
    assert summary["mean"].min() > 0.8


def test_the_notes_say_which_columns_are_left_out_and_why(read, table):
    halves = [i // 10 for i in range(20)]
    text = table(id=range(20), x=X, p=X, none=[""] * 20, g=halves, f=halves, y=Y)
    assert list(map(str, read(text, drop="p", group="g", fold="f").notes)) == [
        "'p' is under 'drop'",
        "'g' gives the groups",
        "'f' gives the folds",
        "'none' is empty",
        "each of the two folds of 'f' is tested in turn",
        "'id' looks like an id; 'keep' brings it back",
    ]


def test_all_columns_that_cannot_be_read_are_named_at_once(read, table):
    with pytest.raises(
        InputError, match=r"line 21: 'oops' in column 'a'.*\n.*line 2: 'eh' in column 'b'"
    ):
        read(table(a=[*X[1:], "oops"], b=["eh", *X[1:]], y=Y))


@pytest.mark.parametrize(
    ("name", "train", "test"),
    [
        ("part", ["train"], "test"),
        ("part", ["Training", "TRAINING"], "Testing"),
        ("part", ["train", "validation"], "test"),
        ("part", ["train"], "valid"),
        ("part", [-1], 0),
        ("part", [-1.0], 1.0),
        ("is_train", ["Y"], "N"),
        ("cohort", ["derivation"], "validation"),
        ("is_test", [0], 1),
        ("in_training", [True], False),
    ],
)
def test_a_column_that_marks_training_rows_gives_one_split(read, table, name, train, test):
    parts = [test if i % 4 == 0 else train[i % len(train)] for i in range(20)]
    assert read(table(x=X, y=Y, **{name: parts}), fold=name).folds.tolist() == [0, -1, -1, -1] * 5


def test_rows_of_the_fold_minus_one_train_beside_several_folds(read, table):
    data = read(table(x=X, y=Y, part=[-1, 3, 10, 3] * 5), fold="part")
    assert data.folds[:4].tolist() == [-1, 0, 1, 0]


@pytest.mark.filterwarnings("ignore:.*always train")
def test_a_train_and_test_column_scores_as_scikit_learn_does_on_that_split(save, blobs, study):
    X, y = blobs(150, 50, apart=0.7)
    is_test = np.arange(200) % 4 == 0
    dataset = {"path": save(X, y, part=np.where(is_test, "test", "train")), "fold": "part"}
    [row] = study(dataset=dataset, classifier="lda", metrics="roc_auc").itertuples()
    scores = (
        LinearDiscriminantAnalysis().fit(X[~is_test], y[~is_test]).decision_function(X[is_test])
    )
    assert (row.trials, row.mean) == (1, pytest.approx(roc_auc_score(y[is_test], scores)))


def test_a_split_column_that_is_not_given_as_one_is_pointed_out(read, table, said):
    assert "give it as 'fold'" in said(read(table(x=X, part=["train", "test"] * 10, label=Y)))
