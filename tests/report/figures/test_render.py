import re
from pathlib import Path

import pytest
from matplotlib.text import Text
from PIL import Image

from imbrun import InputError

KINDS = [
    {"kind": "line", "x": "label_ratio", "panels": []},
    {"kind": "critical_difference", "where": {"label_ratio": 1}},
    {"kind": "distribution", "where": {"label_ratio": 1}, "panels": []},
    {"kind": "published"},
    {"kind": "roc", "where": {"label_ratio": 1}},
    {"kind": "reliability", "where": {"label_ratio": 1, "dataset": "haberman"}},
]


def words(figure):
    return {text.get_text() for text in figure.findobj(Text) if text.get_visible()} - {""}


def test_every_kind_fills_its_size_exactly_with_nothing_cut_off(study, drawn):
    Path("p.csv").write_text("method,value\ncart,0.2")
    shared = {"size": [3.5, 2.5], "title": "My title", "note": "My note."}
    study(
        dataset=["haberman", "ionosphere"],
        label_ratio=[0.5, 1],
        classifier=["cart", "naive_bayes", "logistic_regression"],
        metrics="brier",
        published="p.csv",
        figures=[kind | shared | {"name": kind["kind"]} for kind in KINDS],
    )
    for kind, figure in zip(KINDS, drawn, strict=True):
        path = Path(f"out/figures/{kind['kind']}.pdf")
        pdf = path.read_bytes()
        assert re.search(rb"/MediaBox \[ 0 0 252 180 \]", pdf)
        assert b"/FontFile2" in pdf
        assert b"/Type3" not in pdf
        with Image.open(path.with_suffix(".png")) as picture:
            assert picture.size == (1050, 750)
            inner = picture.convert("L").point(lambda shade: shade < 250).getbbox()
        assert 0 < inner[0] < inner[2] < 1050
        assert 0 < inner[1] < inner[3] < 750
        assert not [word for word in words(figure) if "My" in word or "Friedman" in word]
        assert re.search("My title.*My note", path.with_suffix(".tex").read_text("utf-8"), re.S)
    assert "lower is better" in " ".join(drawn[0].axes[0].get_ylabel().split())
    ranked = [text.get_text() for text in drawn[1].texts if "  " in text.get_text()]
    assert "cart" in ranked[-1]  # Its probabilities are 0 or 1, and its Brier score the highest.


def test_a_size_that_is_too_small_for_the_content_is_reported(staged):
    figure = {"name": "f", "kind": "distribution", "size": [3.5, 1.2]}
    assert not staged(lambda *_: 0.5, "AB", figures=figure).remarks
    [remark] = staged(lambda *_: 0.5, "ABCDEFGHIJKLMNOP", figures=figure).remarks
    assert "'f' is crowded" in remark


def test_a_quick_or_leaky_picture_says_so_without_its_caption(staged, drawn):
    figure, protocol = {"name": "f", "kind": "distribution"}, {"preprocess_before_split": True}
    staged(lambda *_: 0.5, quick=True, protocol=protocol, figures=figure)
    assert "quick run, leaky" in words(drawn[0])
    caption = Path("out/figures/f.tex").read_text("utf-8")
    assert "Do not cite" in caption
    assert "do not estimate performance" in caption


@pytest.mark.parametrize("size", [3.5, [3.5], [89, 60], [0, 2], [float("nan"), 2], ["9cm", "6cm"]])
def test_a_size_is_two_numbers_of_inches(study, size):
    with pytest.raises(InputError, match="in inches, each from 1 to 20"):
        study(dataset="haberman", figures={"name": "f", "kind": "distribution", "size": size})
