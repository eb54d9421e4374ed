from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics

from imbrun import InputError
from imbrun.report.outputs import rebuild
from imbrun.report.predictions import predictions
from imbrun.store import Store

CURVES = [{"name": "roc", "kind": "roc"}, {"name": "pr", "kind": "pr"}]


def lines(plot, gid):
    return [line.get_xydata() for line in plot.lines if line.get_gid() == gid]


@pytest.mark.parametrize("dataset", ["haberman", "cmc"])
def test_areas_and_operating_points_agree_with_the_summary(study, drawn, dataset):
    names = ["roc_auc", "pr_auc", "sensitivity", "specificity", "precision"]
    summary = study(dataset=dataset, classifier="lda", metrics=names, figures=CURVES)
    auc, ap, sensitivity, specificity, precision = summary.set_index("metric")["mean"][names]
    assert [figure.legends[0].texts[0].get_text() for figure in drawn] == [
        f"lda ({auc:.3f})",
        f"lda ({ap:.3f})",
    ]
    [roc], [pr] = (lines(figure.axes[0], "curve") for figure in drawn)
    assert np.trapezoid(roc[:, 1], roc[:, 0]) == pytest.approx(auc, abs=1e-3)
    assert np.diff(pr[:, 0]) @ pr[1:, 1] == pytest.approx(ap, abs=1e-3)
    points = [lines(figure.axes[0], "point")[0][0] for figure in drawn]
    np.testing.assert_allclose(points, [[1 - specificity, sensitivity], [sensitivity, precision]])


def test_one_split_is_drawn_as_scikit_learn_has_it_above_the_share_of_positives(study, drawn):
    protocol = {"kind": "holdout", "test_size": 0.3, "repeats": 1}
    study(dataset="haberman", classifier="lda", protocol=protocol, figures=CURVES[1])
    rows = predictions(Path("out"))
    column = rows.filter(like="score_").columns[1]
    truth = rows["truth"].astype(str) == column.removeprefix("score_")
    precision, recall, _ = metrics.precision_recall_curve(truth, rows[column])
    [plot] = drawn[0].axes
    # Of the points at one recall, those between the highest and the lowest change no curve.
    is_corner = np.concatenate([[True], recall[2:] != recall[:-2], [True]])
    expected = [recall[is_corner], precision[is_corner]]
    np.testing.assert_allclose(lines(plot, "curve")[0][::-1].T, expected)
    np.testing.assert_allclose(lines(plot, "chance"), [[[0, truth.mean()], [1, truth.mean()]]])


def test_each_data_set_and_condition_has_a_panel(study, drawn):
    study(dataset=["haberman", "wine"], label_ratio=[1, 0.5], figures=CURVES[0])
    assert [plot.get_title() for plot in drawn[0].axes] == [
        f"{name}, {share} labelled" for name in ("haberman", "wine") for share in ("100%", "50%")
    ]


def test_without_predictions_a_remark_takes_the_place_of_the_files(study):
    config = {"dataset": "haberman", "figures": CURVES[0]}
    with pytest.warns(UserWarning, match="'roc' is not drawn.*Run the study again"):
        study(**config, predictions=False)
    assert not list(Path("out").glob("figures/*"))
    assert "roc.pdf" not in Path("out/manifest.json").read_text("utf-8")
    study(**config)
    assert len(list(Path("out").glob("figures/roc.*"))) == 3


def test_an_unchanged_figure_reads_no_predictions(study, drawn, monkeypatch):
    config = {"dataset": "haberman", "figures": CURVES[0]}
    study(**config)
    files = [Path("out/report.html"), *Path("out").glob("figures/*")]
    before = [path.read_bytes() for path in files]
    with monkeypatch.context() as patch:
        patch.setattr(Store, "predictions", lambda *_: pytest.fail("predictions were read"))
        rebuild(Path("out"))
    assert [path.read_bytes() for path in files] == before
    study(**config, name="renamed")
    assert len(drawn) == 1
    study(**config, seed=1)
    assert len(drawn) == 2


def test_a_curve_takes_no_metric(study):
    with pytest.raises(InputError, match="kind roc takes no 'metric'"):
        study(dataset="haberman", figures=CURVES[0] | {"metric": "mcc"})
