from pathlib import Path

from imbrun.report.figures import cache
from imbrun.report.outputs import rebuild

CONFIG = {
    "dataset": ["wine", "haberman"],
    "label_ratio": [1, 0.3, 0.6],
    "methods": {"_a $x^$": {"classifier": "lda"}, "B": {"classifier": "cosnet"}},
    "figures": {"name": "f", "metric": "mcc", "x": "label_ratio"},
}


def test_files_are_the_same_on_a_rerun_and_go_with_their_figure(study):
    def files():
        return {path.name: path.read_bytes() for path in Path("out/figures").iterdir()}

    study(**CONFIG)
    first = files()
    assert first.keys() == {"f.png", "f.pdf", "f.tex"}
    assert (first["f.png"][1:4], first["f.pdf"][1:4]) == (b"PNG", b"PDF")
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
    assert "new" in Path("out/figures/f.tex").read_text("utf-8")
    assert len(drawn) == 4
    stage(0.6, size=[3, 2])
    monkeypatch.setattr(cache, "version", lambda _: "99")
    stage(0.6, size=[3, 2])
    assert len(drawn) == 6


def test_characters_that_the_font_lacks_are_reported(staged):
    report = staged(lambda *_: 0.5, ["数据"], figures={"name": "f", "kind": "distribution"})
    assert report.remarks == ["The font lacks some characters of the figure 'f'."]
