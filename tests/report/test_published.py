from pathlib import Path

import pandas as pd
import pytest

from imbrun import InputError
from imbrun.report.writers.formats import table_csv


def test_a_published_figure_stands_under_ours_with_the_difference(table_of, scoring):
    Path("p.csv").write_text(
        "Method;Value;label_ratio;note\nA;0,8152;;a guess\nB;0,5;100%;\nB;0,1;5%;\n"
    )
    table = table_of({"A": scoring(0.7), "B": scoring(0.6), "C": scoring(0.1)}, published="p.csv")
    assert [line.texts[1:] for line in table.text_rows()[1:]] == [
        ["printed", "0.8152", "0.500", ""],
        ["difference", "-0.115", "+0.100", ""],
    ]
    assert "haberman,difference,-0.1152,0.1,\n" in table_csv(table)
    assert any("a guess" in note for note in table.notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("methd,value\nA,1", "Did you mean 'method'"),
        ("method,mcc\nA,1", "no axis"),
        ("method,value\nA,high", "line 2"),
        ("method,value\nA,1\nA,0.5", "line 3: a second value"),
    ],
)
def test_a_bad_published_file_is_refused(table_of, scoring, text, message):
    Path("p.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        table_of({"A": scoring(0)}, published="p.csv")


def test_published_figures_may_be_stored_as_numbers(table_of, scoring):
    pd.DataFrame({"label_ratio": [0.5, 1], "value": [0.1, 0.25]}).to_parquet("p.parquet")
    assert table_of({"A": scoring(0)}, published="p.parquet").rows[0][1][0].printed == 0.25


def test_a_figure_that_a_whole_row_shares_is_printed_once(table_of, scoring):
    Path("p.csv").write_text("dataset,value\nhaberman,0.53")
    table = table_of({"A": scoring(0.6), "B": scoring(0.28)}, published="p.csv")
    assert table.header() == ["data set", "printed", "A", "B"]
    [line] = table.text_rows()
    assert line.texts[1:] == ["0.530", "0.600 ± 0.050 (+0.070)", "0.280 ± 0.050 (-0.250)"]


def test_published_figures_that_match_nothing_are_reported(study):
    Path("p.csv").write_text("method,value\ncart,0.5\ncarts,0.6")
    with pytest.warns(UserWarning, match="match no cell: 1.*carts"):
        assert set(study(dataset="haberman", published="p.csv")["published"]) == {0.5}
