import io
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as library
from typer.testing import CliRunner

from imbrun import InputError
from imbrun.cli.app import app
from imbrun.report.outputs import rebuild
from imbrun.report.predictions import predictions, write_predictions
from imbrun.report.stored import last_record
from imbrun.store import existing_store

COST = {"name": "cost", "false_negative": 5, "false_positive": 1}


def exported(folder="out"):
    file = io.BytesIO()
    with existing_store(Path(folder)) as store:
        write_predictions(store, last_record(Path(folder), store), file)
    return file.getvalue()


def test_every_score_is_scikit_learns_on_the_exported_rows(study, save, blobs):
    X, y = blobs(90, 30, apart=0.6)
    names = ["f_value", "mcc", "kappa", "roc_auc", "pr_auc", "brier", "log_loss"]
    data = save(X, np.where(y, "ill", "well"))
    study(dataset=data, classifier=["cart", "mlp", "naive_bayes"], metrics=[*names, COST])
    rows = pd.read_csv(io.BytesIO(exported()), float_precision="round_trip")
    trials = pd.read_csv("out/trials.csv").set_index(["method", "fold"])
    assert len(trials) == 9
    for trial, own in rows.groupby(["method", "fold"]):
        truth, called, score = own["truth"] == "ill", own["predicted"] == "ill", own["score_ill"]
        expected = [
            library.f1_score(truth, called),
            library.matthews_corrcoef(truth, called),
            library.cohen_kappa_score(truth, called),
            library.roc_auc_score(truth, score),
            library.average_precision_score(truth, score),
            library.brier_score_loss(truth, score),
            library.log_loss(truth, score),
            (5 * (truth & ~called) + (called & ~truth)).mean(),
        ]
        found = trials.loc[trial, [*names, "cost(false_negative=5, false_positive=1)"]]
        assert found.tolist() == pytest.approx(expected, abs=1e-10)


def test_a_row_is_found_in_the_file_by_its_number(study, save, blobs):
    X, y = blobs(30, 20, 10)
    data = save(X, np.array(["a", "b", "c"])[y])
    study(
        dataset={"path": data, "class_sizes": {"a": 12, "b": 20, "c": 10}},
        classifier=["lda", "svm"],
    )
    rows, file = predictions("out"), pd.read_csv(data)
    assert (file["class"][rows["row"]].to_numpy() == rows["truth"]).all()
    assert rows.groupby("method")["row"].nunique().tolist() == [42, 42]
    lda = rows[rows["method"] == "lda"]
    assert ("score_" + lda["predicted"] == lda.filter(like="score_").idxmax(axis=1)).all()


def test_the_file_and_the_frame_agree_over_data_sets_with_other_classes(study, save, blobs):
    X, y = blobs(30, 20, apart=1)
    sets = [save(X, 2 * y - 1, "signs.csv"), save(X[:, :2], np.where(y, "=1+1", "b"), "text.csv")]
    study(dataset=sets, classifier=["lda", {"name": "knn", "n_neighbors": {"sweep": [1, 3]}}])
    frame = predictions("out")
    file = pd.read_csv(io.BytesIO(exported()), dtype={"truth": str, "predicted": str})
    assert set(file["truth"]) == {"-1", "1", "b", "'=1+1"}
    assert frame.loc[frame["dataset"] == "signs", "score_b"].isna().all()
    pd.testing.assert_frame_equal(file.replace("'=1+1", "=1+1"), frame, check_dtype=False)


def test_a_row_that_a_leaky_sampler_made_has_no_number(study, save, blobs):
    X, y = blobs(40, 10, apart=1)
    protocol = {"kind": "kfold", "folds": 2, "preprocess_before_split": True}
    study(dataset=save(X, y), sampler="smote", protocol=protocol)
    rows = predictions("out")
    assert sorted(rows["row"].dropna()) == list(range(50))
    assert rows.loc[rows["row"].isna(), "truth"].tolist() == ["1"] * 30


def test_predictions_that_were_not_kept_or_are_damaged_come_with_the_next_run(study):
    study(dataset="haberman", predictions=False)
    with pytest.raises(InputError, match="lacks the predictions"):
        predictions("out")
    study(dataset="haberman")
    whole = predictions("out")
    with closing(sqlite3.connect("out/store.sqlite")) as db, db:
        db.execute("UPDATE trials SET predictions = substr(predictions, 1, 99) WHERE fold = 1")
    with pytest.raises(InputError, match="damaged"):
        predictions("out")
    study(dataset="haberman")
    pd.testing.assert_frame_equal(predictions("out"), whole)


def test_the_file_is_written_on_request_and_never_passes_for_that_of_a_later_run(study):
    study(dataset="haberman")
    assert not Path("out/predictions.csv").exists()
    assert CliRunner().invoke(app, ["report", "out", "--predictions"]).exit_code == 0
    assert Path("out/predictions.csv").read_bytes() == exported()
    assert not rebuild(Path("out")).remarks

    with pytest.warns(UserWarning, match="predictions.csv is from an earlier run"):
        study(dataset="haberman", classifier="lda")
    assert "earlier run" in rebuild(Path("out")).remarks[0]
    rebuild(Path("out"), predictions=True)
    assert set(pd.read_csv("out/predictions.csv")["method"]) == {"lda"}
    assert not rebuild(Path("out")).remarks


def test_a_file_of_the_users_with_that_name_is_kept(study):
    study(dataset="haberman")
    Path("out/predictions.csv").write_text("mine")
    with pytest.raises(InputError, match="did not write"):
        rebuild(Path("out"), predictions=True)
    assert Path("out/predictions.csv").read_text() == "mine"
