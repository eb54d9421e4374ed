"""A figure's PDF and caption as a LaTeX float."""

import re

from imbrun.report.writers.folder import Caption
from imbrun.report.writers.latex_text import latex_text

_NUMBERED = re.compile(r"^Fig(ure|\.) [\w.]+?[.:]\s+(?=\S)")


def latex_figure(stem: str, caption: Caption) -> str:
    r"""A `figure` environment that finds the PDF beside its own file, wherever `\input` is.

    The picture keeps its size, unless the page is too narrow or too low for it.
    """
    title = _NUMBERED.sub("", caption.title)  # LaTeX gives the number.
    sentences = [_breakable(sentence) for sentence in (as_sentence(title), *caption.notes)]
    label = re.sub(r"[^A-Za-z0-9.+-]", "-", stem)
    lines = [
        r"% Needs \usepackage{graphicx}, and the PDF in the same folder as this file.",
        r"\begin{figure}[htbp]",
        r"\centering",
        r"\edef\imbrunfolder{\ifx\CurrentFilePath\empty.\else\CurrentFilePath\fi}",
        r"\resizebox{!}{\ifdim\height>0.6\textheight 0.6\textheight\else\height\fi}{%",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\includegraphics{{\imbrunfolder/{stem}.pdf}}}}}}",
        rf"\caption[{{{latex_text(title)}}}]{{%",
        *filter(str.strip, sentences),
        rf"}}\label{{fig:{label}}}",
        r"\end{figure}",
    ]
    return "\n".join([*lines, ""])


def as_sentence(title: str) -> str:
    """A title that ends in a full stop, or in a mark of its own."""
    return title if title.endswith((".", "?", "!")) else f"{title}."


def _breakable(sentence: str) -> str:
    return latex_text(sentence).replace("/", r"/\allowbreak{}")
