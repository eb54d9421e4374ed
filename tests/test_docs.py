"""The configs and the Python in the docs are real, and the links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from imbrun.methods.registry import REGISTRY
from imbrun.study.plan import make_plan

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(language):
    for page in PAGES:
        found = re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text(encoding="utf-8"))
        yield from (pytest.param(text, id=f"{page.stem}-{at}") for at, text in enumerate(found))


@pytest.mark.parametrize("text", list(blocks("yaml")))
def test_a_config_in_the_docs_is_valid(text):
    Path("study.yaml").write_text(text, encoding="utf-8")
    assert make_plan("study.yaml").cells


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/**/*.yaml")), ids=lambda path: path.stem)
def test_a_shipped_config_is_valid(path):
    assert make_plan(path, skip_unavailable=True).cells


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/papers/*.yaml")), ids=lambda p: p.stem)
def test_a_paper_keeps_its_splits_by_row(path):
    datasets = make_plan(path, skip_unavailable=True).datasets.values()
    assert all(getattr(dataset, "copies", None) is None for dataset in datasets)


@pytest.mark.parametrize("code", list(blocks("python")))
def test_python_in_the_docs_runs(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out


def test_links_lead_somewhere():
    links = [
        page.parent / link
        for page in PAGES
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert not [link for link in links if not link.exists()]


def test_every_method_is_in_the_manual():
    manual = (ROOT / "docs/methods.md").read_text(encoding="utf-8")
    assert not [name for names in REGISTRY.values() for name in names if f"`{name}`" not in manual]


def follow(tutorial):
    """Save each file of a page, and run each of its commands."""
    page = (ROOT / "docs" / tutorial).read_text(encoding="utf-8")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for name, text in re.findall(r'(?s)```\w+(?: title="(.*?)")?\n(.*?)```', page):
        if name:
            Path(name).write_text(text, encoding="utf-8")
        else:
            shell = ["bash", "-ec", text]
            subprocess.run(shell, env=os.environ | {"PATH": path}, input=b"", check=True)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_tutorial_for_a_paper_works_as_written():
    follow("tutorial.md")
    assert Path("paper.pdf").stat().st_size > 10_000
    assert "Jitter" in Path("results/jitter/report.html").read_text(encoding="utf-8")


def test_the_tutorial_for_new_rows_works_as_written_and_finds_what_it_says():
    follow("tutorial_predict.md")
    summary = pd.read_csv("results/choice/summary.csv")
    cost = summary[summary["metric"].str.startswith("cost")].set_index("method")
    assert cost.loc["Tuned logistic", "high"] < cost.loc["Logistic", "low"]
    assert {"pr", "roc", "reliability"} <= {p.stem for p in Path("results/choice").glob("*/*.pdf")}
    scored = pd.read_csv("new_predicted.csv", sep=None, engine="python")
    assert len(scored) == 200
    assert set(scored["predicted"]) == {"default", "repaid"}
