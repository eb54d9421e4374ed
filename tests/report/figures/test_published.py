from pathlib import Path


def test_ours_stand_against_the_printed_figures(staged, drawn):
    Path("p.csv").write_text("method,value\nA,0.9\nC,0.1")
    figure = {"name": "f", "kind": "published"}
    staged(lambda *_: 0.5, "ABC", published="p.csv", figures=figure)
    _, *points = drawn[0].axes[0].lines
    assert [line.get_xydata().tolist() for line in points] == [[[0.9, 0.5]], [[0.1, 0.5]]]
    assert [text.get_text() for text in drawn[0].legends[0].texts] == ["A", "C"]
