"""Docstrings in numpydoc's format. A parameter or attribute is described once, in its own class."""

import re
from inspect import cleandoc, get_annotations
from typing import TypeVar

_Class = TypeVar("_Class", bound=type)
_HEADING = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
#: The key of the text before the first heading.
INTRODUCTION = ""
_RANDOM_STATE = """\
random_state : int, RandomState or None, default=None
    The random seed. An int makes the result repeatable."""


def sections(cls: type) -> dict[str, str]:
    """The text under each heading of a class's docstring, in order."""
    introduction, *rest = _HEADING.split(cleandoc(cls.__doc__ or ""))
    headings, texts = [INTRODUCTION, *rest[::2]], [introduction, *rest[1::2]]
    return {heading: text.strip() for heading, text in zip(headings, texts, strict=True)}


def entries(section: str) -> dict[str, str]:
    r"""Each entry of a section of parameters or attributes, by name.

    >>> entries("k : int\n    The neighbours.\np : float\n    The power.")["k"]
    'k : int\n    The neighbours.'
    """
    texts = re.split(r"\n+(?=\S)", section)
    return {text.partition(":")[0].strip(): text for text in texts if text}


def inherit_entries(cls: _Class) -> _Class:
    """Add the Parameters and Attributes of the bases to a class's docstring. Its own ones win.

    `random_state` means the same everywhere, so a class that declares it need not describe it.
    """
    # A library's class lists all its entries itself, and those of its bases need not apply.
    inherited = [
        sections(base)
        for base in reversed(cls.__mro__[1:])
        if base in cls.__bases__ or base.__module__.startswith("imbrun.")
    ]
    own = sections(cls)
    parts = [own.pop(INTRODUCTION)]
    for heading in ("Parameters", "Attributes"):
        merged: dict[str, str] = {}
        for docstring in inherited:
            merged |= entries(docstring.get(heading, ""))
        merged |= entries(own.pop(heading, ""))
        if heading == "Parameters" and "random_state" in get_annotations(cls):
            merged.setdefault("random_state", _RANDOM_STATE)
        if merged:
            parts.append(_section(heading, "\n".join(merged.values())))
    parts += [_section(heading, text) for heading, text in own.items()]
    cls.__doc__ = "\n\n".join(parts)
    return cls


def _section(heading: str, text: str) -> str:
    return f"{heading}\n{'-' * len(heading)}\n{text}"
