"""A table as Markdown, LaTeX or CSV. A user's text stays text in each."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable

from imbrun.report.notes import INCOMPLETE
from imbrun.report.table import Entry, Table

_PAGE_LINES = 36
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "×": r"$\times$",
        "†": r"$^\dagger$",
        "‡": r"$^\ddagger$",
        "§": r"\S{}",
        "σ": r"$\sigma$",
        "β": r"$\beta$",
    }
)


def one_line(text: str) -> str:
    """`text` without line breaks and control characters."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text)


def markdown(table: Table) -> str:
    """A heading, a pipe table whose source is aligned too, and the notes."""
    grid = [[_markdown_text(cell) for cell in table.header()]]
    for line in table.lines():
        cells = enumerate(map(_markdown_text, line.cells))
        grid.append([f"**{cell}**" if at in line.bold else cell for at, cell in cells])
    widths = [max(3, *map(len, column)) for column in zip(*grid, strict=True)]
    grid.insert(1, [":" + "-" * (width - 1) for width in widths])
    rows = [f"| {' | '.join(map(str.ljust, cells, widths))} |" for cells in grid]
    notes = [f"- {_markdown_text(note)}" for note in table.notes]
    return "\n".join([f"### {_markdown_text(table.title)}", "", *rows, "", *notes, ""])


def _markdown_text(text: str) -> str:
    # An underscore inside a word has no meaning in Markdown.
    return re.sub(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text))


def latex(table: Table) -> str:
    """A `table` environment for each page that it needs, shrunk to the text's width if it must."""
    pages: list[list[str]] = [[]]
    spaced = table.compares and not table.printed_in_a_column
    for line in table.lines():
        if line.ours and len(pages[-1]) >= _PAGE_LINES:
            pages.append([])
        elif line.ours and spaced and pages[-1]:
            pages[-1].append(r"\addlinespace")
        cells = [_latex_text(cell) for cell in line.cells]
        cells[table.n_stubs :] = [re.sub(r"-(?=\d)", "$-$", c) for c in cells[table.n_stubs :]]
        cells = [rf"\textbf{{{c}}}" if at in line.bold else c for at, c in enumerate(cells)]
        pages[-1].append(" & ".join(cells) + r" \\")

    title, label = _latex_text(table.title), re.sub(r"[^A-Za-z0-9.+-]", "-", table.file_stem)
    notes = [
        r"\par\smallskip\parbox{\linewidth}{\footnotesize",
        *map(_latex_text, table.notes),
        "}",
    ]
    text = [r"% Needs \usepackage{booktabs,graphicx}."]
    for at, rows in enumerate(pages):
        text += [
            r"\begin{table}[htbp]",
            r"\centering",
            rf"\addtocounter{{table}}{{-1}}\caption{{{title}, continued}}"
            if at
            else rf"\caption{{{title}}}\label{{tab:{label}}}",
            r"\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{'l' * len(table.header())}}}",
            r"\toprule",
            " & ".join(map(_latex_text, table.header())) + r" \\",
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}}",
            *(notes if at == len(pages) - 1 else []),
            r"\end{table}",
        ]
    return "\n".join([*text, ""])


def _latex_text(text: str) -> str:
    return one_line(text).translate(_LATEX)


_FIGURES: dict[str, Callable[[Entry], float | str]] = {
    "value": lambda entry: entry.value,
    "std": lambda entry: entry.spread,
    "lead": lambda entry: entry.lead,
    "printed": lambda entry: entry.printed,
    "difference": lambda entry: entry.value - entry.printed,
    "mark": lambda entry: "trials are missing" if entry.mark == INCOMPLETE else entry.mark,
    "protocol": lambda entry: "leaky" * entry.leaky,
}


def table_csv(table: Table) -> str:
    """The numbers, in a line for each row and kind of figure."""
    flag = ["quick run"] * table.quick
    rows: list[list[object]] = [[*table.stubs, "figure", *table.columns, *["run"] * table.quick]]
    for labels, entries in table.rows:
        for name, figure in _FIGURES.items():
            if any(csv_cell(figure(entry)) for entry in entries):
                rows.append([*labels, name, *map(figure, entries), *flag])
    return csv_text(rows)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows as CSV."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(csv_cell, row) for row in rows)
    return text.getvalue()


def csv_cell(value: object) -> str:
    """A value as a cell that no spreadsheet will take for a formula."""
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(float(f"{value:z.12g}"))
    if isinstance(value, str):
        return "'" + value if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return "" if value is None else str(value)
