from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from imbrun.report.figures import cache
from imbrun.report.outputs import rebuild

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


def test_files_are_the_same_on_a_rerun_and_go_with_their_figure(study):
    def files():
        return {path.name: path.read_bytes() for path in Path("out/figures").iterdir()}

    study(**CONFIG)
    first = files()
    assert {name: content[1:4] for name, content in first.items()} == {
        "f.png": b"PNG",
        "f.pdf": b"PDF",
    }
    Path("out/manifest.json").unlink()
    study(**CONFIG)
    assert files() == first
    study(**CONFIG | {"figures": []})
    assert not files()


def test_a_figure_is_drawn_again_only_if_it_would_differ(staged, drawn, monkeypatch):
    def stage(score, **more):
        staged(lambda *_: score, figures={"name": "f", "kind": "distribution"} | more)

    stage(0.5)
    png, pdf = Path("out/figures/f.png"), Path("out/figures/f.pdf")
    first = png.read_bytes(), pdf.read_bytes()
    stage(0.5)
    assert len(drawn) == 1
    for spoil in (png.unlink, lambda: pdf.write_bytes(b"old")):
        spoil()
        rebuild(Path("out"))
        assert (png.read_bytes(), pdf.read_bytes()) == first
    stage(0.6)
    stage(0.6, note="new")
    monkeypatch.setattr(cache, "version", lambda _: "99")
    stage(0.6, note="new")
    assert len(drawn) == 6


def test_the_drawn_bars_agree_with_the_table_of_p_values(staged, noisy, sets, drawn):
    levels = {name: at / 40 for at, name in enumerate("DABFCEG")}
    report = staged(
        noisy(levels, 0.1),
        sorted(levels),
        dataset=sets(14),
        tables={"name": "t", "kind": "wilcoxon"},
        figures={"name": "f", "kind": "critical_difference"},
    )
    [figure] = drawn
    labels = {text.get_position(): text.get_text() for text in figure.texts}
    names = {}
    for stem in (line.get_xydata() for line in figure.artists if line.get_color() == "0.35"):
        [label] = [t for (x, y), t in labels.items() if np.allclose((x, y), stem[-1], atol=0.06)]
        names[stem[1, 0]] = label.strip(" .0123456789")
    bars = [line.get_xdata() for line in figure.artists if line.get_gid() == "bar"]
    groups = [sorted(names[x] for x in bar if not np.isnan(x)) for bar in bars]
    p_values = {
        (row[-1], column): entry.value
        for row, entries in report.tables[0].rows
        for column, entry in zip(report.tables[0].columns, entries, strict=True)
    }
    level = {pair for pair in combinations(sorted(levels), 2) if p_values[pair] >= 0.05}
    assert 0 < len(level) < 21
    assert {pair for group in groups for pair in combinations(group, 2)} == level


@pytest.mark.parametrize(("panels", "n_points"), [("dataset", 5), ([], 3)])
def test_a_distribution_is_of_trials_or_of_data_sets(staged, noisy, sets, drawn, panels, n_points):
    figure = {"name": "f", "kind": "distribution", "panels": panels}
    report = staged(noisy({"A": 0.5, "B": 0.8}), dataset=sets(3), figures=figure)
    points = [line.get_xdata() for line in drawn[0].axes[0].lines if line.get_marker() == "."]
    assert list(map(len, points)) == [n_points] * 2
    means = [row["mean"] for row in report.summary if row["method"] == "B"]
    assert np.mean(points[1]) == pytest.approx(means[0] if panels else np.mean(means))


def test_a_method_gets_no_box_from_only_its_easy_data_sets(staged, sets, drawn):
    data, figure = sets(3), {"name": "f", "kind": "distribution", "panels": []}
    seen = []

    def outcome(axes, _):
        seen.append(axes["dataset"])
        return None if (axes["method"], axes["dataset"]) == ("B", seen[0]) else 0.5

    staged(outcome, dataset=data, figures=figure)
    points = [line.get_xdata() for line in drawn[0].axes[0].lines if line.get_marker() == "."]
    assert list(map(len, points)) == [3, 0]


def test_ours_stand_against_the_printed_figures(staged, drawn):
    Path("p.csv").write_text("method,value\nA,0.9\nC,0.1")
    figure = {"name": "f", "kind": "published"}
    staged(lambda *_: 0.5, "ABC", published="p.csv", figures=figure)
    _, *points = drawn[0].axes[0].lines
    assert [line.get_xydata().tolist() for line in points] == [[[0.9, 0.5]], [[0.1, 0.5]]]
    assert [text.get_text() for text in drawn[0].legends[0].texts] == ["A", "C"]


def test_characters_that_the_font_lacks_are_reported(staged):
    report = staged(lambda *_: 0.5, ["数据"], figures={"name": "f", "kind": "distribution"})
    assert report.remarks == ["The font lacks some characters of the figure 'f'."]
