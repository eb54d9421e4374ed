"""`imbrun list`."""

import textwrap
from typing import Any

from rich.text import Text

from imbrun.cli.terminal import console, grid
from imbrun.data.catalogue import catalogue
from imbrun.methods.registry import NONE, REGISTRY, names
from imbrun.metrics.table import METRICS

_INDENT: dict[str, Any] = {"initial_indent": "    ", "subsequent_indent": "    "}
_ABILITIES = {
    "holes": "takes holes",
    "unlabelled": "uses unlabelled rows",
    "reconstructed": "reconstructed",
}


def list_datasets() -> None:
    """The catalogue. The KEEL sets, which share a citation, come last and take a line each."""
    out = console()
    named = grid("name", "rows", "features", "classes", "source", "citation")
    keel = grid("name", "rows", "features", "positive rows")
    for entry in catalogue().values():
        sizes = entry.name, f"{entry.rows:,}", str(entry.features)
        if entry.name.startswith("keel/"):
            keel.add_row(*sizes, str(entry.classes["positive"]))
            keel.caption = (
                f"Installed; {entry.citation}. A pattern such as keel/glass* names several."
            )
        else:
            about = Text(entry.citation).append(f" ({entry.note})" if entry.note else "", "dim")
            named.add_row(*sizes, str(len(entry.classes)), entry.source, about)
    keel.caption_justify = "left"
    out.print(named, "", keel)


def list_methods() -> None:
    """Each step's methods, with what they can take and their parameters."""
    from imbrun.methods.abilities import abilities

    out = console()
    for role, entries in REGISTRY.items():
        out.print(Text(role, "bold underline"))
        if NONE in names(role):
            out.print(Text(f"  {NONE}", "bold"))
        for name, entry in entries.items():
            able = abilities(entry.load()())
            marks = [*(entry.traits or getattr(entry.load(), "traits", ()))]
            if role == "classifier" and not marks:
                marks = ["many classes" if able.multi_class else "two classes only", "nonlinear"]
            marks += [text for ability, text in _ABILITIES.items() if getattr(able, ability)]
            out.print(
                Text(f"  {name}", "bold").append(f"  {'; '.join(marks)}".rstrip(), "not bold cyan")
            )
            listed = " ".join(f"{key}={default}" for key, default in entry.defaults().items())
            for text, style in ((f"{entry.summary()}.", ""), (listed, "dim")):
                if text:
                    out.print(textwrap.fill(text, out.width, **_INDENT), style=style)
        out.print()
    out.print("Every classifier also takes `threshold`.")


def list_metrics() -> None:
    """The metrics and their definitions."""
    table = grid("name", "two classes", "more classes")
    for name, metric in METRICS.items():
        table.add_row(name, metric.two_classes, metric.more_classes)
    console().print(table, "f_value also takes `beta`.")
