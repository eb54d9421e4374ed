from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import mannwhitneyu


def test_p_values_are_those_of_scipy_on_the_trials(study):
    Path("p.csv").write_text("method,against,missing_rate,value\nlda,cart,0.1,0.04")
    study(
        dataset=["wine", "haberman"],
        missing_rate=[0, 0.1],
        classifier=["lda", "cart", "cosnet"],
        metrics="mcc",
        published="p.csv",
        tables={"name": "t", "kind": "test", "columns": "missing_rate"},
    )
    table = pd.read_csv("out/tables/t.csv").set_index(["method", "figure"])["10% missing"]
    scores = pd.read_csv("out/trials.csv").query("missing_rate == 0.1").groupby("method")["mcc"]
    lda, cart, cosnet = map(scores.get_group, ("lda", "cart", "cosnet"))
    assert float(table["lda vs cart", "value"]) == pytest.approx(mannwhitneyu(lda, cart).pvalue)
    assert float(table["lda vs cart", "lead"]) == pytest.approx(lda.mean() - cart.mean())
    assert float(table["lda vs cart", "printed"]) == 0.04
    on_haberman = mannwhitneyu(lda[3:], cosnet[3:]).pvalue
    assert float(table["lda vs cosnet†", "value"]) == pytest.approx(on_haberman)
    assert table["lda vs cosnet†", "mark"] == "trials are missing"
    assert pd.read_csv("out/summary.csv")["published"].isna().all()


def test_a_baseline_is_tested_against_each_setting_of_a_sweep(study):
    swept = {"name": "random_over", "percentage": {"sweep": ["10%", "50%"]}}
    study(
        dataset="haberman",
        sampler=["none", swept],
        metrics="mcc",
        tables={"name": "t", "kind": "test"},
    )
    table = pd.read_csv("out/tables/t.csv")
    assert table.query("figure == 'value'")["percentage"].tolist() == ["10%", "50%"]
    assert "mark" not in set(table["figure"])


def test_one_pooled_score_gives_no_p_value(study):
    tables = {"name": "t", "kind": "test"}
    study(
        dataset="glass",
        protocol={"folds": 10},
        classifier=["lda", "cart"],
        metrics="mcc",
        tables=tables,
    )
    text = Path("out/tables/t.md").read_text(encoding="utf-8")
    assert "| lda vs cart | n/a |" in text
    assert "one score a repeat" in text
