import json
import pickle
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.metrics import get_scorer, roc_auc_score
from sklearn.model_selection import cross_val_score

import imbrun
from imbrun import InputError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

MINE = """
import numpy as np
from sklearn.linear_model import LogisticRegression

import weights


class Mine(LogisticRegression):
    def fit(self, X, y):
        return super().fit(X, y, sample_weight=weights.draw(len(y)))

    def predict_proba(self, X):
        from late import sharpen

        return sharpen(super().predict_proba(X))


class Jitter:
    def fit_resample(self, X, y):
        return X + np.random.normal(0, 0.1, X.shape), y


def hits(y_true, y_pred, y_score):
    return np.mean(y_true == y_pred)
"""


@pytest.fixture
def mine():
    Path("mine.py").write_text(MINE)
    Path("weights.py").write_text("import numpy as np\ndraw = lambda n: np.random.random(n)")
    Path("late.py").write_text("sharpen = lambda p: p**2 / (p**2).sum(axis=1, keepdims=True)")


def scores_of(model, rows):
    if hasattr(model, "predict_proba"):
        return model.predict_proba(rows)
    return np.outer(model.decision_function(rows), [-1, 1])


STEPS = {
    "imputer": {"imputer": "knn"},
    "dropping imputer": {"imputer": "drop"},
    "scaler": {"scaler": "standard", "classifier": "knn"},
    "sampler": {"sampler": "smote"},
    "repairing sampler": {"imputer": "rifid", "sampler": "rifid"},
    "semi-supervised": {"semi_supervised": "self_training"},
    "random classifier": {"classifier": "random_forest"},
    "decision values": {"classifier": "sklearn.linear_model.SGDClassifier"},
    "tuning": {"classifier": {"name": "knn", "n_neighbors": {"tune": [1, 5, 15]}}},
    "threshold": {"classifier": {"name": "lda", "threshold": 0.2}},
    "tuned threshold": {"classifier": {"name": "lda", "threshold": "tune"}},
    "own classes": {"sampler": "mine.py:Jitter", "classifier": "mine.py:Mine"},
    "own metric": {"classifier": {"name": "lda", "threshold": "tune"}, "tuning": "mine.py:hits"},
}


@pytest.mark.parametrize("steps", STEPS.values(), ids=STEPS)
def test_it_gives_the_predictions_of_the_trial_on_its_training_rows(loans, mine, steps):
    train, test = loans(), loans("test.csv", 40, seed=1)
    train.loc[::7, "class"] = None
    train["who"], test["who"] = np.arange(90) // 2, np.arange(40) + 100
    test.loc[:3, "town"] = "Riga"
    train.to_csv("loans.csv", index=False)
    test.to_csv("test.csv", index=False)
    dataset = {"path": "loans.csv", "test": "test.csv", "group": "who"}
    config = {"dataset": dataset, "seed": 3, "classifier": "lda", "metrics": "mcc"} | steps
    imbrun.run(config | {"figures": []}, out="out", jobs=0)
    trial = imbrun.predictions("out").sort_values("row")

    model = pickle.loads(pickle.dumps(imbrun.fit(config)))
    assert model.predict(test).tolist() == trial["predicted"].tolist()
    stored = trial[[f"score_{name}" for name in model.classes_]]
    np.testing.assert_allclose(scores_of(model, test), stored, rtol=1e-12, atol=1e-15)
    tuned = pd.read_csv("out/trials.csv", keep_default_na=False)["tuned"][0]
    assert model.tuned_ == json.loads(tuned or "{}")


def test_on_the_earlier_rows_it_gives_the_predictions_of_the_first_fold_by_time(loans):
    rows = loans()
    config = {"dataset": {"path": "loans.csv", "time": "opened"}, "sampler": "smote"}
    config |= {"protocol": {"kind": "time", "folds": 1}, "classifier": "knn", "figures": []}
    imbrun.run(config, out="out", jobs=0)
    trial = imbrun.predictions("out")
    rows.drop(trial["row"]).to_csv("loans.csv", index=False)
    later = rows.loc[trial["row"]].drop(columns="opened")
    scores = imbrun.fit(config).predict_proba(later)
    np.testing.assert_allclose(scores, trial[["score_default", "score_paid"]], atol=1e-15)


def test_the_studys_damage_does_not_reach_the_fit(loans):
    rows, plain = loans(), {"dataset": "loans.csv", "classifier": "lda"}
    damaged = plain | {"label_ratio": "10%", "missing_rate": "30%", "pollution": "20%"}
    np.testing.assert_array_equal(*(imbrun.fit(c).predict_proba(rows) for c in (plain, damaged)))


def test_new_rows_may_differ_in_columns_types_and_values(loans):
    rows = loans(holes=False)
    model = imbrun.fit({"dataset": "loans.csv", "classifier": "lda"})
    expected = model.predict_proba(rows)
    typed = rows.assign(
        opened=pd.to_datetime(rows["opened"], dayfirst=True).dt.tz_localize("UTC"),
        amount=rows["amount"].str.replace(r"[$,]", "", regex=True).astype("Float64"),
        town=rows["town"].str.upper().astype("category"),
        extra=[[1, "a"]] * len(rows),
    )
    mixed = rows.assign(amount=[typed["amount"][0], *rows["amount"][1:]])
    for same in (typed[typed.columns[::-1]].drop(columns=["id", "class"]), mixed):
        np.testing.assert_allclose(model.predict_proba(same), expected, rtol=1e-12)
    one_by_one = [model.predict_proba(rows[at : at + 1])[0] for at in range(20)]
    np.testing.assert_allclose(one_by_one, expected[:20], rtol=1e-12)

    odd = rows[:3].assign(town=["Riga", None, "Bern"], opened=None, amount=pd.NA)
    np.testing.assert_allclose(model.predict_proba(odd).sum(axis=1), 1)
    with pytest.raises(InputError, match="lacks the columns 'amount', 'town'"):
        model.predict(rows.drop(columns=["town", "amount"]))
    with pytest.raises(InputError, match="row 1: 'much' in column 'amount' is not a number"):
        model.predict(rows.assign(amount="much"))


@pytest.mark.parametrize(
    ("classes", "positive", "expected", "positive_class"),
    [
        (("paid", "default"), [], ["default", "paid"], "default"),
        ((1, -1), [], [-1, 1], -1),
        ((False, True), [], [False, True], True),
        ((10, 9, 2), [], [2, 9, 10], None),
        (("a", "b", "c", "d"), ["c", "d"], ["c+d", "rest"], "c+d"),
    ],
)
def test_it_returns_the_files_class_names(loans, classes, positive, expected, positive_class):
    rows = loans(classes=classes)
    dataset = {"path": "loans.csv", "positive": positive}
    model = imbrun.fit({"dataset": dataset, "classifier": {"name": "knn", "n_neighbors": 1}})
    assert repr([model.classes_.tolist(), model.positive_class_]) == repr(
        [expected, positive_class]
    )
    truth = (
        rows["class"].isin(positive).map({True: "c+d", False: "rest"})
        if positive
        else rows["class"]
    )
    assert model.predict(rows).tolist() == truth.tolist()
    assert model.classes_[model.predict_proba(rows).argmax(axis=1)].tolist() == truth.tolist()
    assert model.score(rows, rows["class"]) == model.score(rows, truth) == 1


@pytest.mark.parametrize("classifier", ["lda", "sklearn.svm.LinearSVC"])
def test_it_works_in_scikit_learn(loans, classifier):
    rows = loans()
    model = imbrun.fit({"dataset": "loans.csv", "classifier": classifier})
    X, y = rows.drop(columns="class"), rows["class"]
    assert is_classifier(model)
    assert hasattr(model, "predict_proba") != hasattr(model, "decision_function")
    auc = roc_auc_score(y == "default", scores_of(model, X)[:, 0])
    assert get_scorer("roc_auc")(model, X, y) == pytest.approx(auc)
    assert auc > 0.8
    np.testing.assert_array_equal(scores_of(clone(model).fit(X, y), X), scores_of(model, X))
    assert cross_val_score(model, X, y, cv=2, error_score="raise").min() > 0.7


def test_the_threshold_is_on_the_positive_class(loans):
    rows = loans()
    model = imbrun.fit({"dataset": "loans.csv", "classifier": {"name": "lda", "threshold": "tune"}})
    assert model.tuned_ == {"threshold": model.threshold_}
    is_over = model.predict_proba(rows)[:, 0] > model.threshold_
    np.testing.assert_array_equal(model.predict(rows) == "default", is_over)


def test_columns_without_names_go_by_position(blobs):
    X, y = blobs(30, 10, apart=6)
    np.savetxt("data.csv", np.column_stack([y, X]), delimiter=",")
    model = imbrun.fit({"dataset": {"path": "data.csv", "target": 1}, "classifier": "lda"})
    for rows in (X, pd.read_csv("data.csv", header=None)):
        assert model.predict(rows).tolist() == y.tolist()


def test_categories_survive_what_pandas_makes_of_them_or_it_warns():
    Path("data.csv").write_text("zip,smokes,class\n" + "010,None,a\n020,pipe,a\n007,pipe,b\n" * 4)
    dataset = {"path": "data.csv", "categorical": "zip", "group": "none"}
    model = imbrun.fit({"dataset": dataset, "classifier": {"name": "knn", "n_neighbors": 1}})
    with pytest.warns(UserWarning, match="pandas also reads its category 'None'"):
        assert model.predict(pd.read_csv("data.csv")).tolist() == list("aab" * 4)


def test_it_warns_where_pandas_took_a_mark_of_thousands_for_a_decimal_point():
    Path("data.csv").write_text("pay;rate;class\n" + "2.609;0,5;a\n536;0,5;b\n" * 6)
    model = imbrun.fit({"dataset": {"path": "data.csv", "group": "none"}, "classifier": "knn"})
    with pytest.warns(UserWarning, match="'pay' has fractions, but in the training file its dots"):
        model.predict(pd.read_csv("data.csv", sep=";"))
    assert model.predict(pd.read_csv("data.csv", sep=";", dtype=str)).tolist() == list("ab" * 6)


def test_a_pickle_holds_the_users_code_and_leaves_the_caller_as_she_was(loans, mine):
    rows = loans()
    states, finders = (random.getstate(), np.random.get_state()[1].tolist()), [*sys.meta_path]  # noqa: NPY002
    model = imbrun.fit({"dataset": "loans.csv", "classifier": "mine.py:Mine"})
    expected = model.predict_proba(rows)
    assert states == (random.getstate(), np.random.get_state()[1].tolist())  # noqa: NPY002
    assert finders == sys.meta_path
    assert not {"mine", "weights", "late"} & sys.modules.keys()

    Path("model.pkl").write_bytes(pickle.dumps(model))
    for file in Path().glob("*.py"):
        file.unlink()
    code = "import pandas as pd; model = pd.read_pickle('model.pkl'); "
    code += "pd.to_pickle(model.predict_proba(pd.read_csv('loans.csv')), 'scores.pkl')"
    subprocess.run([sys.executable, "-c", code], check=True)
    np.testing.assert_array_equal(pd.read_pickle("scores.pkl"), expected)


def test_a_fit_that_fails_gives_its_cause(loans, own):
    loans(classes=("a", "b", "c"))
    with pytest.raises(InputError, match=r"raised ZeroDivisionError in .*mine.py, line 16"):
        imbrun.fit({"dataset": "loans.csv", "classifier": own("1 / 0")})
    with pytest.raises(InputError, match="cannot be fitted to loans: a threshold needs two"):
        imbrun.fit({"dataset": "loans.csv", "classifier": {"name": "lda", "threshold": 0.3}})
