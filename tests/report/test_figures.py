from pathlib import Path

import numpy as np
import pytest

from imbrun.report import figures

CONFIG = {
    "dataset": ["wine", "haberman"],
    "label_ratio": [1, 0.3, 0.6],
    "methods": {"_a $x^$": {"classifier": "lda"}, "B": {"classifier": "cosnet"}},
    "figures": {"name": "f", "metric": "mcc", "x": "label_ratio"},
}


def test_lines_show_the_summary_and_leave_out_what_did_not_run(study, monkeypatch):
    drawn, files = [], figures.figure_files
    monkeypatch.setattr(
        figures, "figure_files", lambda figure: drawn.append(figure) or files(figure)
    )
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


def test_files_are_the_same_on_a_rerun_and_go_with_their_figure(study):
    def files():
        return {path.name: path.read_bytes() for path in Path("out/figures").iterdir()}

    study(**CONFIG)
    first = files()
    assert {name: content[1:4] for name, content in first.items()} == {
        "f.png": b"PNG",
        "f.pdf": b"PDF",
    }
    study(**CONFIG)
    assert files() == first
    study(**CONFIG | {"figures": []})
    assert not files()
