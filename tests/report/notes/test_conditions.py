import pytest


@pytest.fixture
def notes(staged):
    def of(where=None, **conditions):
        tables = {"name": "t", "where": where or {}}
        report = staged(lambda *_: 0.5, tables=tables, **conditions)
        return " ".join(report.tables[0].notes)

    return of


def test_an_option_is_told_even_if_it_is_no_axis(notes):
    text = notes(missing_rate=[0, {"rate": 0.2, "mechanism": "mnar", "rows": "train"}])
    assert "follows the value itself" in text
    assert "only training rows lose values" in text
    assert "mcar" not in text


def test_only_what_was_done_to_a_tables_cells_is_told(notes):
    text = notes(
        where={"mechanism": "mcar", "label_noise": 0},
        missing_rate={"rate": 0.2, "mechanism": ["mcar", "mar"]},
        label_noise=[0, 0.1],
        imbalance=["none", 5],
    )
    assert "the test rows stay" in text
    assert "by class at imbalance 5: haberman 9/3." in text
    assert "Under m" not in text
    assert "noise" not in text


def test_the_counts_under_noise_are_said_to_be_of_the_labels_as_given(notes):
    text = notes(labels_per_class=6, label_noise=0.1)
    assert "at 6 labels per class, 10% label noise (a wrong label counts for" in text
    assert "the test labels stay true" in text
