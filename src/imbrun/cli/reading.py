"""How a data set was read, on the terminal."""

import textwrap

from rich.console import Console

from imbrun.study.reading import ReadingLine, printable

_STYLES = {"left out": "yellow", "guess": "yellow", "leak?": "red", "caveat": "yellow"}
_TOPIC_WIDTH = 12


def show_reading(console: Console, title: str, lines: list[ReadingLine]) -> None:
    """The title, and under it each line beside its topic. Only a terminal gets them wrapped."""
    width = console.width if console.is_terminal else 10**9

    def show(start: str, text: str, style: str) -> None:
        wrapper = textwrap.TextWrapper(
            width, start, " " * max(len(start), 4), break_on_hyphens=False
        )
        console.print(wrapper.fill(printable(text)), style=style, soft_wrap=True)

    show("  ", title, "")
    for topic, text in lines:
        show(f"    {topic:{_TOPIC_WIDTH}}", text, _STYLES.get(topic, ""))
