"""`imbrun list`."""

import re
import textwrap

from rich.text import Text

from imbrun.cli.terminal import console, grid
from imbrun.data.catalogue import catalogue
from imbrun.errors import InputError, suggest
from imbrun.methods.docstrings import INTRODUCTION, entries, sections
from imbrun.methods.growth import quadratic_in
from imbrun.methods.registry import NONE, REGISTRY, RegisteredClass, Role, names
from imbrun.metrics.table import METRICS
from imbrun.study.shipped import citation, paper_configs

_WIDEST_PROSE = 100
#: The indent of a docstring's line, with the marker of a list item or a reference.
_MARGIN = re.compile(r"^ *(- |\d\. |\.\. )?")
_FOR_ALL = "In a config, any classifier takes `threshold` and, if it weighs rows, `class_weight`."
_ABILITIES = {
    "missing_values": "takes missing values",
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
    out = console()
    for role, by_name in REGISTRY.items():
        out.print(Text(role, "bold underline"))
        if NONE in names(role):
            out.print(Text(f"  {NONE}", "bold"))
        for name, registered in by_name.items():
            out.print(_title(f"  {name}", role, registered))
            out.print(_wrap(f"    {registered.summary()}.", out.width))
            defaults = " ".join(f"{key}={value}" for key, value in registered.defaults().items())
            if defaults:
                out.print(_wrap(f"    {defaults}", out.width), style="dim")
        out.print()
    out.print(_FOR_ALL)
    out.print("`imbrun list methods NAME` shows one method in full.")


def show_method(name: str) -> None:
    """Everything about the methods of this name. A class's name finds its method too."""
    if name.casefold() == NONE:
        console().print(f"`{NONE}` leaves a step out. Every step but the classifier takes it.")
        return
    found = [
        (role, key, registered)
        for role, by_name in REGISTRY.items()
        for key, registered in by_name.items()
        if name.casefold() in (key, registered.class_name.casefold())
    ]
    if not found:
        known = [key for by_name in REGISTRY.values() for key in by_name]
        raise InputError(
            f"There is no method {name!r}. {suggest(name, known)} "
            "`imbrun list methods` shows them all."
        )
    out = console()
    for role, key, registered in found:
        out.print(_title(f"{role}: {key}", role, registered))
        for heading, text in _manual(role, registered).items():
            if heading:
                out.print(heading, style="bold underline")
            if heading == "Examples":
                out.print(text, soft_wrap=True)
            else:
                out.print(_wrap(text, min(out.width, _WIDEST_PROSE)))
            out.print()


def _title(text: str, role: Role, registered: RegisteredClass) -> Text:
    """`text`, and then what the method can take."""
    from imbrun.methods.abilities import abilities

    able = abilities(registered.load()())
    traits = list(registered.traits or getattr(registered.load(), "traits", ()))
    if role == "classifier" and not traits:
        traits = ["many classes" if able.multi_class else "two classes only", "nonlinear"]
    traits += [label for ability, label in _ABILITIES.items() if getattr(able, ability)]
    sizes = quadratic_in(registered.load())
    if sizes:
        traits.append(f"quadratic in {' and '.join(sizes)}")
    if registered.library:
        traits.append("needs the extra `boosting`")
    return Text(text, "bold").append(f"  {'; '.join(traits)}".rstrip(), "not bold cyan")


def _manual(role: Role, registered: RegisteredClass) -> dict[str, str]:
    """The sections of the class's docstring, with only the parameters that a config can set."""
    manual = sections(registered.load())
    if registered.about:
        path = f"{registered.module}.{registered.class_name}"
        introduction = f"{registered.about}. This is `{path}`, whose own documentation says more."
        manual = {INTRODUCTION: introduction, "Parameters": manual["Parameters"]}
    described = entries(manual.get("Parameters", ""))
    settable = [text for name, text in described.items() if name in registered.defaults()]
    if registered.fixed and role == "semi_supervised":
        settable.append("\nIn a config, the method's `classifier` is the `estimator`.")
    elif registered.fixed:
        fixed = ", ".join(f"{name}={value!r}" for name, value in registered.fixed.items())
        settable.append(f"\nThis name fixes {fixed}.")
    if role == "classifier":
        settable.append(f"\n{_FOR_ALL}")
    if settable:
        manual["Parameters"] = "\n".join(settable)
    return manual


def _wrap(text: str, width: int) -> str:
    """The text at this width, with its paragraphs, list items and indentation."""
    paragraphs: list[tuple[str, list[str]]] = []  # The indent or list marker, and the words.
    for line in text.splitlines():
        rest = _MARGIN.sub("", line)
        margin, words = line.removesuffix(rest), rest.split()
        if words and paragraphs and paragraphs[-1][1] and margin == _blank(paragraphs[-1][0]):
            paragraphs[-1][1].extend(words)
        else:
            paragraphs.append((margin, words))
    wrapper, wrapped = textwrap.TextWrapper(width, break_on_hyphens=False), []
    for margin, words in paragraphs:
        wrapper.initial_indent, wrapper.subsequent_indent = margin, _blank(margin)
        wrapped.append(wrapper.fill(" ".join(words)))
    return "\n".join(wrapped)


def _blank(margin: str) -> str:
    return " " * len(margin)


def list_metrics() -> None:
    """The metrics and their definitions."""
    table = grid("name", "two classes", "more classes")
    for name, metric in METRICS.items():
        table.add_row(name, metric.two_classes, metric.more_classes)
    console().print(table, "f_value also takes `beta`.")


def list_papers() -> None:
    """The papers whose studies ship with imbrun."""
    table = grid("name", "paper")
    for name, config in paper_configs([]).items():
        table.add_row(name, citation(config))
    console().print(
        table,
        "`imbrun tables NAME` regenerates a paper's tables. `imbrun init NAME` copies its study "
        "here, for you to add a method or change a setting.",
    )
