def notes(report, at=0):
    return " ".join(report.tables[at].notes)


def test_roc_auc_is_not_said_to_be_pooled(staged):
    def outcome(_, at):
        return {"roc_auc": 0.5} if at else {"confusion": [[5, 1], [0, 0]]}

    report = staged(outcome, metrics=["roc_auc", "mcc"])
    assert ["pooled, which gives" in notes(report, at) for at in (0, 1)] == [False, True]


def test_a_loss_is_named_once_in_the_notes(staged):
    cost = {"name": "cost", "false_negative": 5, "false_positive": 1}
    for table in staged(lambda *_: 0.5, metrics=[cost]).tables:
        [note] = [note for note in table.notes if "Cost a row" in note]
        assert note.count("Cost a row") == 1
        assert note.endswith("; lower is better.")
