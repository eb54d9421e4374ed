import base64
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest


class Page(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path("out/report.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.text += text

    def values(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]


def test_the_page_holds_every_table_and_figure_and_needs_no_other_file(staged, noisy, sets):
    def outcome(axes, at):
        if axes["method"] == "C":
            return {"roc_auc": 0.5, "fallbacks": ["k was cut"]} if at else None
        return noisy({"A": 0.5, "B": 0.8})(axes, at)

    report = staged(outcome, "ABC", dataset=sets(2), figures=None)
    page = Page()
    [image] = page.values("src")
    png = base64.b64decode(image.removeprefix("data:image/png;base64,"))
    assert png == Path("out/figures/ranks.png").read_bytes()
    assert set(page.values("href")) <= {"data:,", *(f"#{name}" for name in page.values("id"))}
    texts = [
        text for t in report.tables for line in t.text_rows() for text in (*line.texts, *t.notes)
    ]
    assert not [text for text in texts if text not in page.text]
    closing = page.text.rpartition("Failures and fallbacks")[2]
    assert all(word in closing for word in ("boom", "k was cut", "scikit-learn"))
    assert "Trials: 28 done, 2 failed." in page.text


def test_one_data_set_opens_with_the_leaderboard_and_then_the_curves(study):
    figures = [{"name": "boxes", "kind": "distribution"}, {"name": "roc", "kind": "roc"}]
    study(dataset="haberman", classifier=["cart", "lda"], metrics="mcc", figures=figures)
    page = Page()
    views = [name for name in page.values("id") if "-" in name]
    assert views == ["table-leaderboard", "figure-roc", "figure-boxes", "table-mcc"]
    assert "The thin grey line is chance." in page.text


def test_a_users_text_stays_text(staged):
    name = '<i x="1">a+b</i>&amp;{{ 7 * 7 }}'
    view = {"name": name, "title": name, "note": name}
    staged(
        lambda *_: {"roc_auc": 0.5, "fallbacks": [name], "tuned": {name: name}},
        [name, "B"],
        name=name,
        dataset={"name": "haberman", "label": name, "note": name},
        verdict={"method": name},
        tables=view,
        figures=view | {"kind": "distribution"},
    )
    page = Page()
    assert "i" not in {tag for tag, _ in page.tags}
    assert not page.values("x")
    assert page.text.count("<i x") == page.text.count(name) > 10
    assert page.values("alt") == [name]


def test_quick_and_leaky_runs_are_marked_at_the_top(staged):
    staged(lambda *_: 0.5, quick=True, protocol={"preprocess_before_split": True})
    top = Page().text.partition("Mean ±")[0]
    assert "Do not cite its scores" in top
    assert "do not estimate performance" in top


@pytest.mark.parametrize("n_data_sets", [1, 2])
def test_a_report_with_nothing_new_loads_only_what_it_needs(staged, noisy, sets, n_data_sets):
    staged(noisy({"A": 0.5, "B": 0.8}), dataset=sets(n_data_sets), figures=None)
    before = {p: p.read_bytes() for p in Path("out").rglob("*.*")}
    command = [sys.executable, "-X", "importtime", "-m", "imbrun", "report", "out"]
    done = subprocess.run(command, capture_output=True, text=True, encoding="utf-8", check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"jinja2", "matplotlib", "sklearn", "scipy.stats", "numba"} == {"jinja2"}
    assert {p: p.read_bytes() for p in Path("out").rglob("*.*")} == before
    assert ("Friedman p" in done.stdout) == (n_data_sets > 1)
