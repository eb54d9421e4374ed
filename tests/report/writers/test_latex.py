import shutil
import subprocess
from pathlib import Path

import pytest

from imbrun.report.tables.table import Table, TableEntry
from imbrun.report.writers.latex import latex

NAMES = [
    *("a&b_5%", "<b>", "a|b", "=1+1", "../x", "\\input{x}", "[1]", "*", "$#~^{", "a--b", '"q"'),
    *("Größe", "Dvořák ą ș ế", "метод", "数据", "α≤β", "😀", "a\u200bb\u0301", "«þ»", "a\n\nb"),
]


@pytest.fixture
def compile_():
    """Set these files in a plain article, and return LaTeX's log."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")

    def run(paths):
        body = "".join(f"{path.read_text('utf-8')}\\clearpage\n" for path in paths)
        head = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
        head += r"{\hfuzz=99pt\listoftables}\clearpage"
        Path("all.tex").write_text(f"{head}\n{body}\\end{{document}}", "utf-8")
        for _ in range(2):  # The second pass reads the captions back.
            done = subprocess.run(
                ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "-draftmode", "all"],
                capture_output=True,
            )
            assert done.returncode == 0, done.stdout.decode(errors="replace")[-2000:]
        return Path("all.log").read_text("latin-1")

    return run


def misfits(log):
    signs = ("Overfull", "Float too large", "Missing character")
    return [line for line in log.splitlines() if any(sign in line for sign in signs)]


def grid(n_rows, n_columns, notes=(), title="Scores"):
    rows = [
        ([f"keel/set-{at}"], [TableEntry(0.5, 0.1, sign=1)] * n_columns) for at in range(n_rows)
    ]
    return Table("t", title, ["set"], [f"smote+m{j}" for j in range(n_columns)], rows, list(notes))


def test_every_kind_compiles_and_fits_whatever_the_names(staged, noisy, sets, compile_):
    kinds = ("scores", "datasets", "ranks", "wins", "friedman", "wilcoxon")
    staged(
        noisy({name: at / 30 for at, name in enumerate(NAMES)}),
        NAMES,
        dataset=[
            {"path": path, "label": name} for path, name in zip(sets(3), NAMES[::7], strict=True)
        ],
        tables=[
            {"name": k, "kind": k, "title": " ".join(NAMES), "note": "".join(NAMES[:9])}
            for k in kinds
        ],
    )
    assert not misfits(compile_(Path("out/tables").glob("*.tex")))


def test_large_tables_and_long_notes_fit(compile_):
    tables = [
        grid(100, 15),
        grid(41, 1),
        grid(38, 3, ["word " * 300]),
        grid(2, 2, ["word " * 3000]),
    ]
    for at, table in enumerate(tables):
        Path(f"t{at}.tex").write_text(latex(table), "utf-8")
    assert not misfits(compile_(Path().glob("t?.tex")))


def test_the_committed_tables_compile_and_fit(root, compile_):
    paths = sorted(root.glob("results/*/tables/*.tex"))
    assert paths
    assert not misfits(compile_(paths))


def test_a_table_in_parts_has_each_cell_once_and_one_number():
    text = latex(grid(100, 15))
    assert (text.count("0.500"), text.count(r"\label")) == (1500, 1)
    assert text.count(r"\begin{table}") == text.count(r"\addtocounter{table}{-1}") + 1 > 2


@pytest.mark.parametrize(
    ("title", "caption"),
    [("Table 3. C4.5, 20%", r"C4.5, 20\%"), ("Table of C4.5", "Table of C4.5")],
)
def test_latex_gives_the_number_of_a_caption(title, caption):
    assert rf"\caption{{{caption}}}" in latex(grid(1, 1, title=title))
