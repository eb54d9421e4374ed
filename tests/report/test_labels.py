def level(*_):
    return 0.5


def test_a_title_says_which_step_is_none(staged):
    spec = {"name": "t", "where": {"sampler": "none"}}
    report = staged(level, None, sampler=["none", "smote"], tables=spec)
    assert report.tables[0].title == "ROC AUC, sampler none"


def test_conditions_that_vary_one_at_a_time_are_named_only_where_they_act(staged):
    report = staged(
        lambda *_: 0.5,
        conditions="one_at_a_time",
        imbalance=["none", 5],
        label_noise=[0, 0.1],
        tables=[
            {"name": "all", "rows": "method", "columns": ["imbalance", "label_noise"]},
            {"name": "one", "where": {"imbalance": 5, "label_noise": 0}},
        ],
    )
    every, one = report.tables
    assert sorted(every.columns) == ["10% label noise", "imbalance 5", "undamaged"]
    assert "imbalance 5" in one.title
    assert "noise" not in one.title


def test_levels_that_do_nothing_read_as_plain_words(staged):
    spec = {"name": "t", "columns": ["method", "labels_per_class", "imbalance"]}
    config = {"labels_per_class": ["all", 1], "imbalance": ["none", 5], "tables": spec}
    crossed = staged(level, "A", **config).tables[0]
    assert crossed.columns[0] == "A, all labels, original imbalance"
    assert crossed.columns[-1] == "A, 1 label per class, imbalance 5"
    one_at_a_time = staged(level, "A", conditions="one_at_a_time", **config).tables[0]
    assert one_at_a_time.columns[0] == "A, undamaged"
