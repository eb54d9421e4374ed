def level(*_):
    return 0.5


def test_a_title_says_which_step_is_none(staged):
    spec = {"name": "t", "where": {"sampler": "none"}}
    report = staged(level, None, sampler=["none", "smote"], tables=spec)
    assert report.tables[0].title == "ROC AUC, sampler none"
