from pathlib import Path

import pytest

import imbrun
from imbrun import InputError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

KNN = {"name": "knn", "n_neighbors": {"sweep": [1, 15]}}
STUDY = {"dataset": "loans.csv", "protocol": {"folds": 2}, "classifier": [KNN, "lda"]}
STUDY |= {"metrics": "mcc", "figures": []}


def named(summary):
    sizes = summary["n_neighbors"].map("(n_neighbors={:.0f})".format, na_action="ignore")
    return summary.assign(name=summary["method"] + sizes.fillna(""))


@pytest.mark.parametrize(
    ("metric", "title", "best"), [("mcc", "MCC", "idxmax"), ("brier", "Brier score", "idxmin")]
)
def test_the_default_is_the_stored_best_and_it_says_so(loans, capsys, metric, title, best):
    loans()
    config = STUDY | {"metrics": [metric, "specificity"]}
    summary = named(imbrun.run(config, jobs=0)).set_index("name")
    means = summary[summary["metric"] == metric]["mean"]
    assert imbrun.fit(config).name == getattr(means, best)()
    assert f"the 3 methods in {Path('results/study')} by {title}: " in capsys.readouterr().err
    assert imbrun.fit(config, "knn").name == getattr(means.drop("lda"), best)()


def test_a_metric_that_is_new_to_the_config_is_taken_from_the_predictions(loans):
    loans()
    imbrun.run(STUDY, out="out", jobs=0)
    chosen = imbrun.fit(STUDY | {"metrics": "log_loss"}, results="out").name
    summary = named(imbrun.run(STUDY | {"metrics": "log_loss"}, out="out", jobs=0))
    assert chosen == summary["name"][summary["mean"].idxmin()] != "knn(n_neighbors=1)"


def test_every_method_of_a_sweep_can_be_named_without_any_results(loans):
    rows = loans()
    names = ["knn(n_neighbors=1)", "knn( n_neighbors = 15 )", "lda"]
    exact, smooth, _ = (imbrun.fit(STUDY, name).score(rows, rows["class"]) for name in names)
    assert exact == 1 > smooth
    with pytest.raises(InputError, match=r"Did you mean 'knn\(n_neighbors=15\)'"):
        imbrun.fit(STUDY, "knn(n_neighbors=150)")


def test_undamaged_rows_choose_or_else_all_conditions_and_never_leaky_cells(loans, capsys):
    loans()
    config = STUDY | {"sampler": "smote", "missing_rate": [0, 0.3, 0.6]}
    config["protocol"] = {"folds": 2, "preprocess_before_split": [False, True]}
    summary = named(imbrun.run(config, jobs=0)).query("not leaky")
    for rates, words in [([0, 0.3, 0.6], "on undamaged rows"), ([0.3, 0.6], "over 2 conditions")]:
        used = summary[summary["missing_rate"].isin(rates if rates[0] else [0])]
        means = used.groupby("name")["mean"].mean()
        assert imbrun.fit(config | {"missing_rate": rates}).name == means.idxmax()
        said = capsys.readouterr().err
        assert f"{means.max():.4g}, " in said
        assert words in said
    with pytest.raises(InputError, match="Leaky scores cannot choose"):
        imbrun.fit(config | {"protocol": {"folds": 2, "preprocess_before_split": True}})


def test_a_method_that_failed_is_passed_over(loans, own, capsys):
    loans()
    config = STUDY | {"classifier": [own("1 / 0"), "lda"]}
    imbrun.run(config, jobs=0)
    assert imbrun.fit(config).name == "lda"
    assert "Passed over, for lack of a score on some split: Mine" in capsys.readouterr().err


def test_a_mean_over_only_some_splits_does_not_win(loans, capsys):
    loans()
    Path("mine.py").write_text(
        "def sure(y_true, y_pred, y_score):\n"
        "    is_sure = set(y_score) <= {0, 1}\n"
        "    return None if is_sure and len(y_true) % 2 else float(is_sure)\n"
    )
    config = STUDY | {"classifier": ["cart", "lda"], "metrics": "mine.py:sure"}
    config["protocol"] = {"folds": 4}  # Of 22 and 23 rows.
    assert imbrun.run(config, jobs=0)["mean"].tolist() == [1, 0]
    assert imbrun.fit(config).name == "lda"
    assert "Passed over, for lack of a score on some split: cart" in capsys.readouterr().err


def test_results_of_another_config_or_other_data_do_not_choose(loans):
    loans()
    with pytest.raises(
        InputError, match=r"no finished results of any method.*: knn\(n_neighbors=1"
    ):
        imbrun.fit(STUDY)
    assert not Path("results").exists()
    imbrun.run(STUDY, jobs=0)
    with pytest.raises(InputError, match="no finished results of naive_bayes for"):
        imbrun.fit(STUDY | {"classifier": [KNN, "naive_bayes"]})
    with pytest.raises(InputError, match="no finished results of any method"):
        imbrun.fit(STUDY | {"protocol": {"folds": 2, "repeats": 2}})
    loans(seed=1)
    with pytest.raises(InputError, match="no finished results of any method"):
        imbrun.fit(STUDY)


def test_of_several_data_sets_one_must_be_named(loans):
    loans()
    config = STUDY | {"dataset": ["loans.csv", "haberman"]}
    assert imbrun.fit(config, "lda", "haberman").n_features_in_ == 3
    with pytest.raises(InputError, match="several data sets: loans, haberman"):
        imbrun.fit(config, "lda")
    with pytest.raises(InputError, match="Did you mean 'loans'"):
        imbrun.fit(config, "lda", "loan")
