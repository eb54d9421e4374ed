from pathlib import Path

import numpy as np
import pytest
from sklearn.calibration import calibration_curve

from imbrun.report.predictions import predictions

FIGURE = {"name": "f", "kind": "reliability"}


@pytest.mark.parametrize(("dataset", "n_panels"), [("haberman", 1), ("cmc", 3)])
def test_each_class_has_the_curve_of_scikit_learn(study, drawn, dataset, n_panels):
    study(dataset=dataset, classifier="lda", figures=FIGURE | {"bins": 7})
    rows = predictions(Path("out"))
    columns = rows.filter(like="score_").columns[-n_panels:]
    for plot, column in zip(drawn[0].axes, columns, strict=True):
        truth = rows["truth"].astype(str) == column.removeprefix("score_")
        found, promised = calibration_curve(truth, rows[column], n_bins=7, strategy="quantile")
        np.testing.assert_allclose(plot.lines[1].get_data(), [promised, found], atol=1e-6)


def test_a_method_without_probabilities_is_left_out_and_named(study, drawn):
    figures = [FIGURE, FIGURE | {"name": "none", "where": {"method": "svm"}}]
    with pytest.warns(UserWarning, match="'none' is not drawn, as .* no probabilities: svm"):
        study(dataset="haberman", classifier=["svm", "lda"], figures=figures)
    assert [text.get_text() for text in drawn[0].legends[0].texts] == ["lda"]
    assert "gives no probabilities: svm." in Path("out/figures/f.tex").read_text("utf-8")
    assert {path.stem for path in Path("out/figures").iterdir()} == {"f"}


def test_a_rare_class_is_not_squeezed_into_one_bin_or_corner(study, save, blobs, drawn):
    study(dataset=save(*blobs(1920, 80), "rare.csv"), classifier="lda", figures=FIGURE)
    [plot] = drawn[0].axes
    assert len(plot.lines[1].get_xdata()) > 10
    assert plot.get_xscale() == plot.get_yscale() == "function"
