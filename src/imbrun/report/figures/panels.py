"""Panels and their legend, arranged in the size that a figure has or needs."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from imbrun.report.figures.chart import Inches

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: In inches, the text of a journal's page. A figure without a size is wider only if it must be.
PAGE_WIDTH = 7.0
_NARROWEST_PANEL = 1.4
# In units of the font's size: a legend's line, and the room that an entry takes beside its name.
_LEGEND_LINE, _LEGEND_HANDLE = 1.4, 4.0


def em() -> float:
    """The size of the font, in inches."""
    from matplotlib import rcParams

    return float(rcParams["font.size"]) / 72


def widest(texts: Iterable[str]) -> float:
    """The inches that the widest of these texts takes."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties()
    widths = [text_to_path.get_text_width_height_descent(t, font, ismath=False)[0] for t in texts]
    return float(max(widths, default=0)) / 72


def wrapped(text: str, inches: float) -> str:
    """A text in lines of about this length at most."""
    width = widest([text])
    if width <= inches:
        return text
    n_characters = max(8, int(0.95 * len(text) * inches / width))
    return textwrap.fill(text, n_characters, break_long_words=False)


def grid(n_panels: int, most: int = 4) -> tuple[int, int]:
    """How many panels go down and across, if the size is free."""
    if n_panels == 4:
        across = 2
    elif n_panels % 4 == 0:
        across = 4
    else:
        across = 3
    across = max(1, min(across, n_panels, most))
    return max(1, math.ceil(n_panels / across)), across


def best_grid(n_panels: int, panel: Inches, room: Inches) -> tuple[float, int, int]:
    """The largest scale at which panels of this size fit, and how many then go down and across."""
    grids = [(math.ceil(n_panels / across), across) for across in range(1, n_panels + 1)]
    return max(
        (min(room[0] / across / panel[0], room[1] / down / panel[1]), down, across)
        for down, across in grids
    )


class Panels:
    """A plot for each title, with room for a legend of these names to the right or below.

    A panel would like to be `panel` inches large, labels included. Without a `size`, it shrinks
    until its row fits a page, but not below `least_height`. `margin` is for labels that a row of
    panels shares.
    """

    def __init__(
        self,
        figure: Figure,
        size: Inches | None,
        titles: list[str],
        names: Sequence[str] = (),
        *,
        panel: Inches = (3.5, 2.5),
        least_height: float = 1.7,
        margin: float = 0,
        most_across: int = 4,
        legend_title: str = "",
    ) -> None:
        self._figure, self._n_names, self._legend_title = figure, len(names), legend_title
        self._entry_width = 0.0
        if names:
            self._entry_width = max(widest(names) + _LEGEND_HANDLE * em(), widest([legend_title]))
        if size:
            down = self._fit(size, len(titles), panel, margin)
        else:
            down, self.across = grid(len(titles), most_across)
            width = min(panel[0], max(_NARROWEST_PANEL, (PAGE_WIDTH - margin) / self.across))
            height = max(least_height, panel[1] * width / panel[0])
            size = self._grow(margin + width * self.across, height * down)
        figure.set_size_inches(size[0], size[1])
        figure.set_layout_engine("constrained")
        width, height = self._room(size, is_beside=self._is_beside)
        #: The inches of one panel with its labels.
        self.width, self.height = (width - margin) / self.across, height / down
        shape = figure.add_gridspec(down, self.across)
        self.plots = [
            figure.add_subplot(shape[at], title=self._along_x(title))
            for at, title in enumerate(titles)
        ]

    def title_axes(self, titles: list[tuple[str, str]]) -> None:
        """Title each plot's axes, but not as the next one below it or to its left is titled."""
        x_titles, y_titles = zip(*titles, strict=True)
        for at, plot in enumerate(self.plots):
            below = at + self.across
            if below >= len(self.plots) or x_titles[below] != x_titles[at]:
                plot.set_xlabel(self._along_x(x_titles[at]))
            if at % self.across == 0 or y_titles[at - 1] != y_titles[at]:
                plot.set_ylabel(wrapped(y_titles[at], self.height - 4 * em()))

    def add_legend(self, handles: dict[str, Any]) -> None:
        """Name what these artists stand for."""
        if handles:
            self._figure.legend(
                list(handles.values()),
                list(handles),
                loc="outside right center" if self._is_beside else "outside lower center",
                ncols=1 if self._is_beside else self._columns(self._figure.get_figwidth()),
                title=self._legend_title,
            )

    def _along_x(self, text: str) -> str:
        """A text in lines that fit above or below a plot."""
        return wrapped(text, self.width - 5 * em())

    def _fit(self, size: Inches, n_panels: int, panel: Inches, margin: float) -> int:
        """Choose the grid and the legend's side that leave the panels largest. Return the rows."""
        choices = []
        for is_beside in (False, True):
            width, height = self._room(size, is_beside=is_beside)
            if not is_beside or self._legend_height(1) <= size[1]:
                choices.append((*best_grid(n_panels, panel, (width - margin, height)), is_beside))
        _, down, self.across, self._is_beside = max(choices)
        return down

    def _grow(self, width: float, height: float) -> Inches:
        """The size of panels that take this much, with their legend."""
        self._is_beside = width + self._entry_width <= PAGE_WIDTH
        if self._is_beside:
            return width + self._entry_width, max(height, self._legend_height(1))
        width = max(width, self._entry_width)
        return width, height + self._legend_height(self._columns(width))

    def _room(self, size: Inches, *, is_beside: bool) -> Inches:
        """What the legend leaves to the panels."""
        if is_beside:
            return size[0] - self._entry_width, size[1]
        return size[0], size[1] - self._legend_height(self._columns(size[0]))

    def _columns(self, width: float) -> int:
        return max(1, int(width / self._entry_width)) if self._n_names else 1

    def _legend_height(self, n_columns: int) -> float:
        if not self._n_names:
            return 0
        n_lines = math.ceil(self._n_names / n_columns) + bool(self._legend_title)
        return (_LEGEND_LINE * n_lines + 1) * em()


def draw_message(figure: Figure, size: Inches | None, message: str) -> None:
    """Say why a figure has no panels."""
    width, height = size or (3.5, 0.6)
    figure.set_size_inches(width, height)
    figure.text(0.5, 0.5, message, ha="center", va="center", color="0.4", wrap=True)
