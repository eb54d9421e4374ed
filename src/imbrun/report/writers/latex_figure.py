"""A figure's PDF and caption as a LaTeX float."""

import re
from itertools import accumulate

from imbrun.report.writers.folder import Caption
from imbrun.report.writers.latex_text import latex_text

_NUMBERED = re.compile(r"^Fig(ure|\.) [\w.]+?[.:]\s+(?=\S)")
#: So many characters fit under a picture of full height. Further notes follow the float.
_CAPTION_CHARACTERS = 1100


def latex_figure(stem: str, caption: Caption) -> str:
    r"""A `figure` environment that finds the PDF beside its own file, wherever `\input` is.

    The picture keeps its size, unless the page is too narrow or too low for it.
    """
    title = _NUMBERED.sub("", caption.title)  # LaTeX gives the number.
    notes = [note for note in caption.notes if note.strip()]
    n_fitting = sum(len(title) + n <= _CAPTION_CHARACTERS for n in accumulate(map(len, notes)))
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
        *map(_breakable, [as_sentence(title), *notes[:n_fitting]]),
        rf"}}\label{{fig:{label}}}",
        r"\end{figure}",
    ]
    if further := notes[n_fitting:]:
        opening = rf"\par{{\footnotesize\noindent Figure~\ref{{fig:{label}}}, continued."
        lines += [opening, *map(_breakable, further), r"\par}"]
    return "\n".join([*lines, ""])


def as_sentence(title: str) -> str:
    """A title that ends in a full stop, or in a mark of its own."""
    return title if title.endswith((".", "?", "!")) else f"{title}."


def _breakable(sentence: str) -> str:
    return latex_text(sentence).replace("/", r"/\allowbreak{}")
