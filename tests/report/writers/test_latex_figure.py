import re
import shutil
import subprocess
from pathlib import Path

import pytest

from imbrun import InputError

FIGURE = {"name": "f", "kind": "distribution"}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_a_figure_compiles_from_any_folder_with_a_users_text_as_text(staged):
    text = "Figure 2. a&b_5% \\input{x} ] $#~^{ 数据\n\n}"
    figures = [
        FIGURE | {"name": "a_b.c é", "title": text, "note": text, "size": [3.5, 2.5]},
        FIGURE | {"size": [6, 12], "note": "A long note. " * 400},
    ]
    staged(lambda *_: 0.5, figures=figures)
    for folder, way in (".", "out/figures/"), ("out/figures", ""):
        head = r"\documentclass{article}\usepackage{graphicx}\begin{document}\listoffigures"
        body = rf"\input{{{way}a_b.c_é.tex}}\input{{{way}f.tex}}\ref{{fig:f}}\end{{document}}"
        Path(folder, "paper.tex").write_text(head + body, "utf-8")
        for _ in range(2):  # The second pass reads the captions back.
            command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "paper"]
            log = subprocess.run(command, cwd=folder, capture_output=True).stdout.decode("latin-1")
            assert "Output written" in log
            assert not re.search(r"^!|Overfull|too large", log, re.M), log
        assert "undefined" not in log
    assert r"\caption[{a\&b" in Path("out/figures/a_b.c_é.tex").read_text("utf-8")


def test_a_caption_is_owned_like_any_other_output(staged):
    path = Path("out/figures/f.tex")
    path.parent.mkdir(parents=True)
    path.write_text("mine")
    with pytest.raises(InputError, match="that imbrun did not write"):
        staged(lambda *_: 0.5, figures=FIGURE)
    path.unlink()
    staged(lambda *_: 0.5, figures=FIGURE)
    path.write_text("edited")
    staged(lambda *_: 0.5, figures=FIGURE)
    staged(lambda *_: 0.5, figures=[])
    assert [(p.name, p.read_text()) for p in path.parent.iterdir()] == [
        ("f.edited-1.tex", "edited")
    ]
