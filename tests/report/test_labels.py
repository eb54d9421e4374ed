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
