from pathlib import Path

import numpy as np
import pytest

CONFIG = {
    "dataset": ["wine", "haberman"],
    "label_ratio": [1, 0.3, 0.6],
    "methods": {"_a $x^$": {"classifier": "lda"}, "B": {"classifier": "cosnet"}},
    "figures": {"name": "f", "metric": "mcc", "x": "label_ratio"},
}


def test_lines_show_the_summary_and_leave_out_what_did_not_run(study, drawn):
    summary = study(**CONFIG).query("metric == 'mcc'").sort_values("label_ratio")
    [figure] = drawn
    assert [(plot.get_title(), len(plot.lines)) for plot in figure.axes] == [
        ("wine", 1),
        ("haberman", 2),
    ]
    assert [text.get_text() for text in figure.legends[0].texts] == ["_a $x^$", "B†"]
    expected = summary.query("dataset == 'haberman' and method == 'B'")
    np.testing.assert_allclose(
        figure.axes[1].lines[1].get_xydata(), expected[["label_ratio", "mean"]]
    )
    band = figure.axes[1].collections[1].get_paths()[0].vertices[:, 1]
    assert band.max() == pytest.approx((expected["mean"] + expected["std"] / 3**0.5).max())


def test_the_clean_point_starts_each_line_and_printed_figures_take_its_colour(study, drawn):
    Path("p.csv").write_text("sigma,value\n5,0.5")
    study(
        dataset="haberman",
        pollution=[0, {"rate": 0.1, "sigma": [3, 5]}],
        published="p.csv",
        figures={"name": "f", "metric": "mcc", "x": "pollution"},
    )
    three, five, printed = drawn[0].axes[0].lines
    assert three.get_xdata().tolist() == five.get_xdata().tolist() == [0, 0.1]
    assert three.get_ydata()[0] == five.get_ydata()[0]
    assert printed.get_color() == five.get_color() != three.get_color()


def test_the_clean_point_starts_the_lines_of_each_panel_on_one_range(staged, drawn):
    staged(
        lambda axes, _: 0.9 - axes["missing_rate"] * len(axes.get("mechanism", "")) / 2,
        "A",
        missing_rate=[0, {"rate": 0.2, "mechanism": ["mar", "mnar"]}],
        figures={"name": "f", "x": "missing_rate", "panels": "mechanism"},
    )
    mar, mnar = drawn[0].axes
    np.testing.assert_allclose(mar.lines[0].get_xydata(), [[0, 0.9], [0.2, 0.6]])
    np.testing.assert_allclose(mnar.lines[0].get_xydata(), [[0, 0.9], [0.2, 0.5]])
    assert mar.get_ylim() == mnar.get_ylim()


def test_levels_that_would_huddle_are_spread_by_logarithms(staged, drawn):
    figure = {"name": "f", "x": "label_ratio", "size": [3.5, 2.5]}
    staged(lambda *_: 0.5, label_ratio=[0.01, 0.02, 0.1, 1], figures=figure)
    [plot] = drawn[0].axes
    assert [tick.get_text() for tick in plot.get_xticklabels()] == ["1%", "2%", "10%", "100%"]
    np.testing.assert_allclose(10 ** plot.lines[0].get_xdata(), [0.01, 0.02, 0.1, 1])
    assert "logarithmic" in Path("out/figures/f.tex").read_text("utf-8")


def test_the_range_that_panels_share_holds_the_points_of_each(staged, drawn):
    figure = {"name": "f", "x": "missing_rate", "panels": "label_ratio"}
    config = {"missing_rate": [0, 0.2], "label_ratio": [0.9, 0.1], "figures": figure}
    staged(lambda axes, _: axes["label_ratio"], **config)
    [(low, high)] = {plot.get_ylim() for plot in drawn[0].axes}
    assert low < 0.1 < 0.9 < high
