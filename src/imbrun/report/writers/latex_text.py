"""Any text as LaTeX that pdflatex sets without a package."""

import re
import unicodedata

from imbrun.report.writers.formats import one_line

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho "
    "varsigma sigma tau upsilon varphi chi psi omega"
)
_MATHS = {chr(at): name for at, name in enumerate(_GREEK.split(), ord("α")) if name != "-"}
_MATHS |= {letter: _MATHS[letter.lower()].removeprefix("var").title() for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"}
_MATHS |= {"±": "pm", "×": "times", "√": "surd", "↑": "uparrow", "↓": "downarrow", "µ": "mu"}
_MATHS |= {"≤": "le", "≥": "ge", "≠": "ne", "≈": "approx", "∞": "infty", "→": "to", "·": "cdot"}
_LETTERS = {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l"}
_LETTERS |= {"Ł": "L", "ı": "i", "§": "S", "…": "dots", "\\": "textbackslash", "|": "textbar"}
_LETTERS |= {"~": "textasciitilde", "^": "textasciicircum", "<": "textless", ">": "textgreater"}
_SIGNS = (
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*`"}
    | {character: rf"$\{name}$" for character, name in _MATHS.items()}
    | {character: rf"\{name}{{}}" for character, name in _LETTERS.items()}
    | {"†": r"$^\dagger$", "‡": r"$^\ddagger$", "²": "$^2$", "³": "$^3$", "°": r"$^\circ$"}
    | {"−": "$-$", "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "\xa0": "~"}
)
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0326\u0327",
        "`'^~=u.\"rHvdcc",
        strict=True,
    )
)
_SPECIAL = re.compile(r"[^ -~]|[&%$#_{}\[\]*`\\|~^<>]|-(?=-)")


def latex_text(text: str) -> str:
    r"""Text that stays text.

    >>> print(latex_text("Alcalá_5%, α--β"))
    Alcal\'{a}\_5\%, $\alpha$-{}-$\beta$
    """
    return _SPECIAL.sub(_character, unicodedata.normalize("NFC", one_line(text)))


def _character(match: re.Match[str]) -> str:
    character = match[0]
    if character in _SIGNS:
        return _SIGNS[character]
    if character == "-":
        return "-{}"
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(accents) == 1 and accents[0] in _ACCENTS:
        return rf"\{_ACCENTS[accents[0]]}{{{letter}}}"
    # XeTeX and LuaTeX can set any script. pdfTeX would stop, and gets the character's number.
    return rf"{{\ifdefined\Umathcode {character}\else(U+{ord(character):04X})\fi}}\allowbreak{{}}"
