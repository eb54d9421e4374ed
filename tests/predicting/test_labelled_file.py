from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import imbrun
from imbrun.cli.app import app

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def predict():
    Path("study.yaml").write_text("dataset: loans.csv\nclassifier: {name: lda, threshold: tune}\n")
    return lambda *more: CliRunner().invoke(app, ["predict", "study.yaml", *more])


def as_written(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_it_writes_the_rows_as_they_were_with_the_models_answers(loans, predict):
    loans()
    rows = loans("new.csv", 30, seed=1).drop(columns="class")
    rows = rows.assign(zip="007", note='a "b",\nc', change="-3.50").rename(columns=str.strip)
    rows[rows.columns[::-1]].to_csv("new.csv", index=False)
    result = predict("new.csv")
    assert result.exit_code == 0, result.output
    written, model = as_written("new_predicted.csv"), imbrun.fit("study.yaml")
    pd.testing.assert_frame_equal(written.iloc[:, :-3], as_written("new.csv"))
    assert written["predicted"].tolist() == model.predict(rows).tolist()
    scores = written[["score_default", "score_paid"]].map(float)
    np.testing.assert_array_equal(scores, model.predict_proba(rows))
    assert "It is the study's only method" in result.output
    assert "tuned for MCC" in " ".join(result.output.split())
    assert f"default if its score is over {model.threshold_:.6g}" in result.output


@pytest.mark.parametrize(
    ("separator", "decimal", "places"),
    [(";", ",", 1), (";", ".", 1), ("\t", ",", 1), (",", ",", 1), (";", ",", 0), (",", ".", 0)],
)
def test_it_keeps_the_separator_and_the_decimal_mark(loans, predict, separator, decimal, places):
    rows = loans(holes=False).drop(columns="amount").round(1)
    rows.to_csv("loans.csv", sep=";", decimal=",", index=False)
    rows = rows.round(places).convert_dtypes()
    rows.to_csv("new.csv", sep=separator, decimal=decimal, index=False)
    assert predict("new.csv").exit_code == 0
    written = pd.read_csv("new_predicted.csv", sep=separator, decimal=decimal)
    assert written["age"].tolist() == rows[" age"].tolist()
    expected = imbrun.fit("study.yaml").predict_proba(rows)
    np.testing.assert_allclose(written[["score_default", "score_paid"]], expected)


def test_long_ids_with_gaps_come_back_whole(loans, predict):
    ids = pd.array([2**60 + 1, None, 3], "Int64")
    loans()[:3].assign(id=ids).to_parquet("new.parquet")
    assert predict("new.parquet").exit_code == 0
    assert as_written("new_predicted.csv")["id"].tolist() == [str(2**60 + 1), "", "3"]


def test_a_users_columns_stay_and_her_text_is_no_formula(loans, predict):
    loans(classes=("-1", "=A1"))
    notes = ["=1+1", "@x", "-A1", "+cmd", "-5", "-", "+49"]
    rows = loans("new.csv", 7, seed=1).assign(Predicted="mine", **{"=B1": notes})
    rows.to_csv("new.csv", index=False)
    assert predict("new.csv").exit_code == 0
    written = as_written("new_predicted.csv")
    assert written["'=B1"].tolist() == ["'=1+1", "'@x", "'-A1", "'+cmd", "-5", "-", "+49"]
    assert written.columns[-3:].tolist() == ["predicted_2", "score_-1_2", "score_=A1_2"]
    assert set(written["Predicted"]) == {"mine"}
    assert set(written["predicted_2"]) == {"-1", "'=A1"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["new.csv", "--out", "new.csv"], "new.csv exists, and stays"),
        (["new.csv", "--out", "loans.csv"], "loans.csv exists, and stays"),
        (["new.csv", "--out", "out.xlsx"], "written as CSV"),
        (["new.csv", "--out", "no/out.csv"], "There is no folder no"),
        (["new.csv", "--out", "x" * 300 + ".csv"], "cannot be written"),
        (["new.csv", "--method", "ldaa"], "Did you mean 'lda'"),
        (["absent.csv"], "absent.csv cannot be read"),
        (["short.csv"], "short.csv lacks the column 'town'"),
    ],
)
def test_a_fault_is_an_error_and_leaves_all_files_as_they_were(loans, predict, arguments, message):
    loans()
    loans("new.csv", 5, seed=1).drop(columns="town").to_csv("short.csv", index=False)
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    result = predict(*arguments)
    assert (result.exit_code, message in result.output) == (2, True), result.output
    assert before == {path: path.read_bytes() for path in Path().glob("*.*")}


def test_a_method_without_scores_gives_only_its_classes(loans, predict, own):
    loans()
    Path("study.yaml").write_text(f'dataset: loans.csv\nclassifier: "{own()}"\n')
    assert predict("loans.csv").exit_code == 0
    assert as_written("loans_predicted.csv").columns[-2:].tolist() == ["class", "predicted"]
