"""A table as LaTeX, in as many floats as it takes to fit the pages of a plain article."""

import math
import re
import textwrap

from imbrun.report.tables.table import Table, TextRow
from imbrun.report.writers.latex_text import latex_text

# Sizes in points, of the `article` class at 10 pt. A character's width is an average.
_PAGE_WIDTH, _PAGE_HEIGHT = 345, 520
_CHARACTER, _COLUMN_GAP, _LINE, _SPACE, _NOTE_LINE = 4.8, 8, 12, 5, 9.5
_CAPTION_CHARACTERS, _NOTE_CHARACTERS = 60, 76
#: A table is cut between columns before it shrinks below this.
_SMALLEST = 0.55
_NUMBERED = re.compile(r"^Table [\w.]+?[.:]\s+(?=\S)")
_MINUS = re.compile(r"-(?=\d)")


def latex(table: Table) -> str:
    """`table` environments under one number, each shrunk to the text's width if it must be."""
    header, lines = table.header(), table.text_rows()
    columns = zip(header, *(line.texts for line in lines), strict=True)
    widths = [max(map(len, column)) * _CHARACTER + _COLUMN_GAP for column in columns]
    room = _PAGE_HEIGHT - _LINE * (1 + len(table.title) // _CAPTION_CHARACTERS)
    floats, used = [], 0.0
    for shown in table.parts(widths, _PAGE_WIDTH / _SMALLEST):
        # The estimate of the width may be high, and the table then shrinks less.
        scale = min(1, 1.25 * _PAGE_WIDTH / sum(widths[j] for j in shown))
        for page, height in _pages(table, lines, room / scale):
            floats.append(_tabular(table, shown, page))
            used = height * scale

    notes = [
        line
        for note in (table.summary, *table.notes)
        for line in textwrap.wrap(
            note, _NOTE_CHARACTERS, break_on_hyphens=False, break_long_words=False
        )
    ]
    if used + len(notes) * _NOTE_LINE <= room:
        floats[-1] += _notes(notes)
    else:
        most = int(room / _NOTE_LINE)
        floats += [_notes(notes[at : at + most]) for at in range(0, len(notes), most)]

    title = latex_text(_NUMBERED.sub("", table.title))  # LaTeX gives the number.
    label = re.sub(r"[^A-Za-z0-9.+-]", "-", table.file_stem)
    text = [r"% Needs \usepackage{booktabs,graphicx}."]
    for at, body in enumerate(floats):
        text += [
            r"\begin{table}[htbp]",
            r"\centering",
            rf"\addtocounter{{table}}{{-1}}\caption{{{title}, continued}}"
            if at
            else rf"\caption{{{title}}}\label{{tab:{label}}}",
            *body,
            r"\end{table}",
        ]
    return "\n".join([*text, ""])


def _spaced(table: Table) -> bool:
    """Whether rows are set apart, since each has its published values below it."""
    return table.has_published and not table.printed_in_a_column


def _space_above(table: Table, line: TextRow) -> float:
    return _SPACE if _spaced(table) or line.has_rule_above else 0


def _pages(table: Table, lines: list[TextRow], room: float) -> list[tuple[list[TextRow], float]]:
    """Pages of similar length, each with its height. A row stays with its published values."""
    rows: list[list[TextRow]] = []
    for line in lines:
        if line.is_ours:
            rows.append([])
        rows[-1].append(line)
    heights = [_LINE * len(row) + _space_above(table, row[0]) for row in rows]
    head = 2.5 * _LINE
    n_pages = math.ceil(sum(heights) / (room - head))
    while True:
        size = max(1, math.ceil(len(rows) / max(n_pages, 1)))
        pages = [
            (
                [line for row in rows[at : at + size] for line in row],
                head + sum(heights[at : at + size]),
            )
            for at in range(0, max(len(rows), 1), size)
        ]
        if all(height <= room for _, height in pages) or size == 1:
            return pages
        n_pages += 1


def _tabular(table: Table, shown: list[int], lines: list[TextRow]) -> list[str]:
    header, n_labels, rows = table.header(), table.n_labels, []
    for at, line in enumerate(lines):
        if at and (line.has_rule_above or (line.is_ours and _spaced(table))):
            rows.append(r"\midrule" if line.has_rule_above else r"\addlinespace")
        texts = []
        for j in shown:
            text = latex_text(line.texts[j])
            if j >= n_labels:
                text = _MINUS.sub("$-$", text)
            texts.append(rf"\textbf{{{text}}}" if j in line.bold else text)
        rows.append(" & ".join(texts) + r" \\")
    return [
        rf"\smallskip\setlength{{\tabcolsep}}{{{_COLUMN_GAP // 2}pt}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{'l' * len(shown)}}}",
        r"\toprule",
        " & ".join(latex_text(header[j]) for j in shown) + r" \\",
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}}",
    ]


def _notes(lines: list[str]) -> list[str]:
    text = [latex_text(line).replace("/", r"/\allowbreak{}") for line in lines]
    return [r"\par\smallskip\parbox{\linewidth}{\footnotesize\raggedright", *text, "}"]
