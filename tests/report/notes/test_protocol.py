def notes(report, at=0):
    return " ".join(report.tables[at].notes)


def test_labelled_rows_that_differ_between_cells_are_all_given(staged):
    def outcome(axes, _):
        return {"roc_auc": 0.5, "labelled": [10, 4] if axes["pollution"] else [9, 3]}

    report = staged(outcome, label_ratio=0.1, pollution=[0, 0.1], tables={"name": "t"})
    assert "at 10%: haberman 9/3 or 10/4." in notes(report)
