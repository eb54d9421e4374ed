import numpy as np
import pytest

from imbrun import InputError


def table(**columns):
    rows = zip(*columns.values(), strict=True)
    return "\n".join(",".join(map(str, row)) for row in [columns, *rows])


X = [i * 7 % 5 + 0.5 for i in range(20)]
Y = ["a"] * 15 + ["b"] * 5


def test_the_target_is_found_by_name_or_is_the_last_column(read):
    assert read(table(Label=Y, x=X)).target == "Label"
    assert read(table(x=X, outcome=Y)).target == "outcome"
    assert read(table(x=X, outcome=Y, part=[0, 1] * 10), fold="part").target == "outcome"
    with pytest.raises(InputError, match="Did you mean 'outcome'"):
        read(table(x=X, outcome=Y), target="outcom")
    with pytest.raises(InputError, match="'label' or 'target' could be the target"):
        read(table(x=X, label=Y, target=Y))


def test_the_rarer_class_is_positive_unless_one_is_named(read):
    assert read(table(x=X, y=["z"] * 15 + ["a"] * 5)).classes == ("z", "a")
    assert read(table(x=X, y=Y), positive="a").classes == ("b", "a")
    data = read(table(x=X, y=[1, 2, 3, 4] * 5), positive=[2, 4])
    assert (data.classes, data.y[:4].tolist()) == (("rest", "2+4"), [0, 1, 0, 1])


def test_classes_keep_odd_names_and_join_their_spellings(read):
    data = read(
        table(x=X, y=["None", "NA", "yes", "Yes ", "YES", "yes", "a", "A", "010", "10"] * 2)
    )
    assert data.classes == ("010", "10", "A", "a", "NA", "None", "yes")
    assert data.notes == ("'yes' and 'Yes' and 'YES' are one class",)


def test_rows_without_a_class_are_unlabelled(read):
    data = read(table(x=X, y=[0, 1.0, "", "?", "NA"] * 4))
    assert (data.y[:5].tolist(), data.classes) == ([0, 1, -1, -1, -1], ("0", "1"))
    assert "never scored: 12" in data.notes[0]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("n", range(5, 25)),
        ("Unnamed: 0", range(0, 60, 3)),
        ("customerID", [1000 + i * i for i in [0, *range(19)]]),
        ("who", [f"p{i}" for i in range(20)]),
    ],
)
def test_an_id_is_left_out_unless_kept(read, name, values):
    text = table(**{name: values}, x=X, y=Y)
    assert read(text).features == ("x",)
    assert name in read(text).notes[0]
    assert read(text, keep=name).features == (name, "x")


def test_distinct_measurements_are_no_id(read):
    squares = [i * i for i in range(20)]
    assert (
        len(read(table(paid=squares, no_of_staff=squares, price_index=squares, y=Y)).features) == 3
    )


def test_na_can_be_declared_a_category(read):
    text = table(region=["NA", "EU"] * 10, y=Y)
    assert "'NA' in 'region' is a hole" in read(text).notes[0]
    assert not np.isnan(read(text, categorical="region").X).any()


@pytest.mark.parametrize("values", [[i / 3 for i in range(20)], [i * i for i in range(20)]])
def test_a_continuous_target_is_refused(read, values):
    with pytest.raises(InputError, match=r"'price'.*continuous"):
        read(table(x=X, price=values))


def test_holes_and_categories(read):
    data = read(
        table(x=["?", "NA", "-", 1] * 5, c=[0, 2] * 10, w=["None", "b", "", "NA"] * 5, y=Y),
        categorical="c",
    )
    assert data.categorical.tolist() == [False, True, True]
    np.testing.assert_array_equal(
        data.X[:4], [[np.nan, 0, 1], [np.nan, 1, 0], [np.nan, 0, np.nan], [1, 1, np.nan]]
    )


def test_folds_may_not_split_a_group(read):
    text = table(x=X, g=[i // 2 for i in range(20)], f=[0, 1] * 10, y=Y)
    assert read(text, group="g", drop="f").features == ("x",)
    with pytest.raises(InputError, match="split a group"):
        read(text, group="g", fold="f")


def test_thinning_keeps_the_ratio_and_small_classes(read):
    counts = read(name="page_blocks").thinned(1000, 20).class_counts
    assert counts == [897, 60, 20, 20, 21]


def test_the_notes_say_which_columns_are_left_out_and_why(read):
    halves = [i // 10 for i in range(20)]
    text = table(id=range(20), x=X, p=X, q=X, none=[""] * 20, g=halves, f=halves, y=Y)
    assert read(text, drop=["q", "p"], group="g", fold="f").notes == (
        "'p', 'q' are left out by 'drop'",
        "'g' is left out as it gives the groups",
        "'f' is left out as it gives the folds",
        "'id' looks like an id and is left out; 'keep' brings it back",
        "'none' is empty",
    )


@pytest.mark.filterwarnings("ignore:.*looks like an id")
def test_an_id_in_a_file_sorted_by_class_gives_no_perfect_score(save, blobs, study):
    path = save(*blobs(90, 30, apart=0), id=range(120))
    sets = [{"path": path}, {"path": path, "keep": "id", "label": "kept"}]
    without, kept = study(dataset=sets, metrics="mcc")["mean"]
    assert without < 0.3
    assert kept > 0.9


@pytest.mark.filterwarnings("ignore:.*is empty")
def test_a_hole_an_empty_column_a_constant_one_and_a_lone_category_all_run(save, blobs, study):
    X, y = blobs(30, 12, apart=6)
    X[4, 0] = np.nan
    path = save(X, y, none=np.nan, same=1, town=["Bern", *["Rome", "Oslo"] * 20, "Rome"])
    summary = study(dataset=path, sampler=["none", "smote"], classifier=["cart", "lda"])
    assert (summary["failed"].sum(), set(summary["trials"])) == (0, {3})
    assert summary["mean"].min() > 0.8
