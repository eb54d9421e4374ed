"""Mean ranks on a scale, with bars that join the methods which a test cannot tell apart."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from imbrun.report.cells import CellResult
from imbrun.report.figures.chart import CHARACTER, Chart, Region, figure_notes, grid
from imbrun.report.labels import Labels
from imbrun.report.notes.protocol import protocol_note
from imbrun.report.published import Published
from imbrun.report.statistics.duplicates import without_duplicates
from imbrun.report.statistics.hypothesis_tests import LEVEL, bars, friedman
from imbrun.report.statistics.ranking import WILCOXON_TEST, Ranking, ranking_notes, rankings
from imbrun.study.record import Record
from imbrun.study.views.figures import CriticalDifferenceSpec

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# In inches. Stems are kept apart, so that it is plain which of them a bar's dots are on.
_ABOVE, _FAN, _BAR, _NAME, _STEM = 0.55, 0.2, 0.09, 0.19, 0.09


class Diagram(NamedTuple):
    """One ranking, best first."""

    title: str
    names: list[str]
    ranks: list[float]
    bars: list[list[int]]

    @property
    def height(self) -> float:
        return _ABOVE + _FAN + _BAR * len(self.bars) + _NAME * (len(self.names) / 2 + 1.7)


@dataclass
class CriticalDifferenceChart(Chart):
    """Diagrams in the manner of Demšar 2006, laid out in inches."""

    diagrams: list[Diagram]

    @property
    def _panel(self) -> tuple[float, float, float]:
        """The room for the names on one side, the length of the scale, and the height."""
        longest = max((len(name) for d in self.diagrams for name in d.names), default=0)
        most = max(len(diagram.names) for diagram in self.diagrams)
        titles = max(len(diagram.title) for diagram in self.diagrams) * CHARACTER
        side = CHARACTER * (longest + 7) + 0.3
        return side, max(3, 0.24 * most, titles - 2 * side), max(d.height for d in self.diagrams)

    @property
    def _grid(self) -> tuple[int, int]:
        return grid(len(self.diagrams), most=2 if len(self.diagrams) > 3 else 1)

    @property
    def inches(self) -> tuple[float, float]:
        (side, scale, height), (down, across) = self._panel, self._grid
        return (2 * side + scale) * across, height * down

    def draw(self, figure: Figure, region: Region) -> None:
        (side, scale, height), (_, across) = self._panel, self._grid
        width, whole = figure.get_size_inches()
        margin = (width - self.inches[0]) / 2
        for at, diagram in enumerate(self.diagrams):
            left = margin + side + (2 * side + scale) * (at % across)
            top = (region[1] + region[3]) * whole - height * (at // across) - _ABOVE
            _draw(figure, diagram, left, top, scale)


def _draw(figure: Figure, diagram: Diagram, left: float, top: float, scale: float) -> None:
    """Straight onto the figure: a plot with its axes would take longer than all the rest."""
    from matplotlib.lines import Line2D

    def line(xs: list[float], ys: list[float], **style: object) -> None:
        figure.add_artist(Line2D(xs, ys, transform=figure.dpi_scale_trans)).set(**style)

    def text(x: float, y: float, words: str, align: str = "center", **style: object) -> None:
        figure.text(x, y, words, ha=align, va="center", transform=figure.dpi_scale_trans).set(
            **style
        )

    text(left + scale / 2, top + 0.38, diagram.title)
    k = len(diagram.names)
    if k < 2:
        text(left + scale / 2, top - 0.1, "no ranks", color="0.4")
        return
    line([left, left + scale], [top, top], color="black", linewidth=0.8)
    for tick, x in enumerate(np.linspace(left, left + scale, k).tolist(), 1):
        line([x, x], [top, top + 0.05], color="black", linewidth=0.8)
        if k <= 20 or tick % 2:
            text(x, top + 0.14, str(tick), size=8)
    exact = [left + (rank - 1) / (k - 1) * scale for rank in diagram.ranks]
    stems = _apart(exact, _STEM)
    below = top - _FAN - _BAR * len(diagram.bars)
    for at, (name, rank) in enumerate(zip(diagram.names, diagram.ranks, strict=True)):
        first_half = at < math.ceil(k / 2)
        y = below - _NAME * (1 + (at if first_half else k - 1 - at))
        end = min(left, stems[0]) - 0.12 if first_half else max(left + scale, stems[-1]) + 0.12
        xs, ys = [exact[at], stems[at], stems[at], end], [top, top - _FAN * 0.7, y, y]
        line(xs, ys, color="0.35", linewidth=0.7)
        if first_half:
            text(end - 0.05, y, f"{name}  {rank:.2f}", "right")
        else:
            text(end + 0.05, y, f"{rank:.2f}  {name}", "left")
    for at, members in enumerate(diagram.bars):
        y, span = top - _FAN - _BAR * (at + 0.5), range(members[0], members[-1] + 1)
        xs = [stems[m] if m in members else math.nan for m in span]
        line(xs, [y] * len(xs), color="C0", linewidth=2, marker="o", markersize=4, gid="bar")
        if len(members) < len(span):  # Thin where it passes a method that is not on it.
            line([xs[0], xs[-1]], [y, y], color="C0", linewidth=0.7)


def _apart(xs: list[float], gap: float) -> list[float]:
    """Sorted positions, moved so that they are at least `gap` apart."""
    steps = gap * np.arange(len(xs))
    slack = np.array(xs) - steps
    pushed = np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]
    return (pushed / 2 + steps).tolist()


def critical_difference_chart(
    record: Record, spec: CriticalDifferenceSpec, results: list[CellResult], _: Published
) -> Chart:
    """A diagram for each place on `spec.panels`."""
    results, duplicate_notes = without_duplicates(record, results)
    labels, panel_axes = Labels(record, spec), spec.panels or []
    found = rankings(results, labels, spec.lines, panel_axes)
    diagrams = [
        _diagram(ranking, labels.phrase(panel_axes, place), labels, spec.lines)
        for place, ranking in found.items()
    ]
    notes = [
        f"Mean ranks; 1 is best. Methods with a dot on the same bar do not differ by "
        f"{WILCOXON_TEST}.",
        *ranking_notes(found, labels, spec.lines, panel_axes),
        *duplicate_notes,
        protocol_note(record, results, "A data set's score is the mean over"),
        *figure_notes(record, results),
    ]
    title = labels.title([*spec.lines, *panel_axes], results)
    return CriticalDifferenceChart(title if spec.title else f"Mean ranks: {title}", notes, diagrams)


def _diagram(ranking: Ranking, place: str, labels: Labels, compared: list[str]) -> Diagram:
    if not ranking.exists:
        return Diagram(place, [], [], [])
    means, n, p = ranking.ranks.mean(axis=0), len(ranking.scores), friedman(ranking.ranks).p
    order = np.argsort(means, kind="stable")
    title = f"{n} data sets" if n > 1 else "1 data set"
    if not math.isnan(p):
        title += ", Friedman p < 0.001" if p < 0.001 else f", Friedman p = {p:.3f}"
    return Diagram(
        f"{place}: {title}" if place else title,
        [labels.phrase(compared, ranking.methods[at]) for at in order],
        means[order].tolist(),
        bars(ranking.p_values[np.ix_(order, order)] < LEVEL),
    )
