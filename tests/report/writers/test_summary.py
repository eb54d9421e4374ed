import pandas as pd
import pytest


def test_the_summary_has_the_promised_columns_and_equals_the_returned_one(study):
    summary = study(dataset="haberman", label_ratio="50%")
    promised = "dataset label_ratio missing_rate pollution method metric mean std trials failed"
    assert list(summary.columns[:10]) == promised.split()
    pd.testing.assert_frame_equal(pd.read_csv("out/summary.csv"), summary)
    assert pd.read_csv("out/trials.csv")["mcc"].mean() == pytest.approx(summary["mean"][2])
