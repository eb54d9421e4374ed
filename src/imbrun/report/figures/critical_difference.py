"""Mean ranks on a scale, with bars that join methods between which no difference was shown."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from imbrun.arrays import Floats
from imbrun.report.cells import CellResult
from imbrun.report.figures.chart import Chart, figure_notes, kind_title
from imbrun.report.figures.panels import PAGE_WIDTH, best_grid, em, grid, widest, wrapped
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

# In units of the font's size. Stems are kept apart, so it is plain which a bar's dots are on.
_ABOVE, _FAN, _BAR, _NAME, _STEM, _LEADER, _MARGIN = 3.6, 1.3, 0.65, 1.4, 0.65, 0.8, 0.8
#: The shortest scale that can be read, in the same units.
_SHORTEST = 9


class Diagram(NamedTuple):
    """One ranking, best first."""

    title: str
    names: list[str]
    ranks: list[float]
    bars: list[list[int]]

    @property
    def n_left(self) -> int:
        """How many names stand on the left."""
        return math.ceil(len(self.names) / 2)

    @property
    def labels(self) -> list[str]:
        """Each name with its rank, which faces the stem."""
        return [
            f"{name}  {rank:.2f}" if at < self.n_left else f"{rank:.2f}  {name}"
            for at, (name, rank) in enumerate(zip(self.names, self.ranks, strict=True))
        ]

    @property
    def depth(self) -> float:
        """The inches that it takes below the scale."""
        return (_FAN + _BAR * len(self.bars) + _NAME * (max(self.n_left, 1) + 0.7)) * em()

    def places(self, scale: float) -> tuple[list[float], list[float]]:
        """The inches from the start of a scale of this length to each rank, and to its stem."""
        exact = [(rank - 1) / (len(self.ranks) - 1) * scale for rank in self.ranks]
        return exact, _apart(exact, _STEM * em())


@dataclass
class CriticalDifferenceChart(Chart):
    """Diagrams in the manner of Demšar 2006, laid out in inches."""

    diagrams: list[Diagram]

    def draw(self, figure: Figure) -> None:
        most = max(len(diagram.names) for diagram in self.diagrams)
        scales = np.linspace(_SHORTEST * em(), max(3, 0.2 * most), 30)
        starts, widths = self._extents(scales)
        modest = widths[len(widths) // 3]  # With a scale that is short, but not cramped.
        depth = max(diagram.depth for diagram in self.diagrams)
        above = _ABOVE * em()
        if self.size:
            _, down, across = best_grid(len(self.diagrams), (modest, above + depth), self.size)
            width = self.size[0] / across
        else:
            down, across = grid(len(self.diagrams), 2 if 2 * modest <= PAGE_WIDTH else 1)
            width = max(min(widths[-1], PAGE_WIDTH / across), modest)
        titles = [wrapped(diagram.title, width - em()) for diagram in self.diagrams]
        above += _NAME * em() * max(len(title.splitlines()) for title in titles)
        corner = 1.6 * em() if self.stamp else 0
        size = self.size or (width * across, (above + depth) * down + corner)
        figure.set_size_inches(size[0], size[1])

        # The longest scale that fits. If even the shortest does not, the figure is seen to spill.
        best = max(0, int(np.searchsorted(widths, width, side="right")) - 1)
        height = (figure.get_figheight() - corner) / down
        stretch = float(np.clip((height - above) / depth, 0.85, 1.3))
        for at, (diagram, title) in enumerate(zip(self.diagrams, titles, strict=True)):
            middle = width * (at % across + 0.5)
            top = height * (down - at // across) - max(0, height - above - stretch * depth) / 2
            _text(figure, middle, top - 0.3 * em(), title, va="top")
            left = middle - widths[best] / 2 + starts[best]
            _draw(figure, diagram, left, top - above, float(scales[best]), stretch)

    def _extents(self, scales: Floats) -> tuple[Floats, Floats]:
        """For each length of the scale: the inches to the left of it, and the whole width."""
        lefts, rights = np.zeros(len(scales)), scales.copy()
        for diagram in self.diagrams:
            if diagram.names:
                stems = np.array([diagram.places(scale)[1] for scale in scales.tolist()])
                labels, reach = diagram.labels, (_LEADER + 0.3) * em()
                lefts = np.minimum(lefts, stems[:, 0] - reach - widest(labels[: diagram.n_left]))
                rights = np.maximum(rights, stems[:, -1] + reach + widest(labels[diagram.n_left :]))
        return _MARGIN * em() - lefts, rights - lefts + 2 * _MARGIN * em()


def _line(figure: Figure, xs: list[float], ys: list[float], **style: Any) -> None:
    """Straight onto the figure: a plot with its axes would take longer than all the rest."""
    from matplotlib.lines import Line2D

    figure.add_artist(Line2D(xs, ys, transform=figure.dpi_scale_trans, **style))


def _text(figure: Figure, x: float, y: float, words: str, **style: Any) -> None:
    style = {"ha": "center", "va": "center"} | style
    figure.text(x, y, words, transform=figure.dpi_scale_trans, **style)


def _draw(
    figure: Figure, diagram: Diagram, left: float, top: float, scale: float, stretch: float
) -> None:
    """A diagram whose scale starts at `left` and `top`. All below the scale is stretched."""
    k, unit = len(diagram.names), em()
    if not k:
        _text(figure, left + scale / 2, top, "no ranks", color="0.4")
        return
    _draw_scale(figure, k, left, top, scale)
    exact, stems = ([left + x for x in xs] for xs in diagram.places(scale))
    fan, bar, name = (stretch * unit * height for height in (_FAN, _BAR, _NAME))
    below = top - fan - bar * len(diagram.bars)
    for at, label in enumerate(diagram.labels):
        if at < diagram.n_left:
            y, end = below - name * (at + 0.8), stems[0] - _LEADER * unit
            _text(figure, end - 0.3 * unit, y, label, ha="right")
        else:
            y, end = below - name * (k - 1 - at + 0.8), stems[-1] + _LEADER * unit
            _text(figure, end + 0.3 * unit, y, label, ha="left")
        xs, ys = [exact[at], stems[at], stems[at], end], [top, top - 0.7 * fan, y, y]
        _line(figure, xs, ys, color="0.35", linewidth=0.6)
    for at, members in enumerate(diagram.bars):
        y, span = top - fan - bar * (at + 0.5), range(members[0], members[-1] + 1)
        xs = [stems[m] if m in members else math.nan for m in span]
        dots = {"marker": "o", "markersize": 28 * unit, "gid": "bar"}
        _line(figure, xs, [y] * len(xs), color="C0", linewidth=1.7, **dots)
        if len(members) < len(span):  # Thin where it passes a method that is not on it.
            _line(figure, [xs[0], xs[-1]], [y, y], color="C0", linewidth=0.6)


def _draw_scale(figure: Figure, k: int, left: float, top: float, scale: float) -> None:
    unit = em()
    _text(figure, left + scale / 2, top + 2.5 * unit, "mean rank")
    _line(figure, [left, left + scale], [top, top], color="black", linewidth=0.6)
    every = math.ceil((widest([str(k)]) + 0.4 * unit) * (k - 1) / scale)
    for at, x in enumerate(np.linspace(left, left + scale, k).tolist()):
        _line(figure, [x, x], [top, top + 0.35 * unit], color="black", linewidth=0.6)
        if at % every == 0:
            _text(figure, x, top + 1.05 * unit, str(at + 1))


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
        "Rank 1 is best. Dots on the same bar mean no difference shown by "
        f"{WILCOXON_TEST}, which is not to say that the methods are equal.",
        *(
            _friedman_note(ranking, labels.phrase(panel_axes, place))
            for place, ranking in found.items()
            if ranking.exists
        ),
        *ranking_notes(found, labels, spec.lines, panel_axes),
        *duplicate_notes,
        protocol_note(record, results, "A data set's score is the mean over"),
        *figure_notes(record, results),
    ]
    title = labels.title([*spec.lines, *panel_axes], results)
    return CriticalDifferenceChart(kind_title(spec, "Mean ranks", title), notes, diagrams)


def _diagram(ranking: Ranking, place: str, labels: Labels, compared: list[str]) -> Diagram:
    if not ranking.exists:
        return Diagram(place, [], [], [])
    means = ranking.ranks.mean(axis=0)
    order = np.argsort(means, kind="stable")
    return Diagram(
        place,
        [labels.phrase(compared, ranking.methods[at]) for at in order],
        means[order].tolist(),
        bars(ranking.p_values[np.ix_(order, order)] < LEVEL),
    )


def _friedman_note(ranking: Ranking, place: str) -> str:
    n, p = len(ranking.scores), friedman(ranking.ranks).p
    note = f"{n} data sets" if n > 1 else "1 data set"
    if not math.isnan(p):
        note += ", Friedman p < 0.001" if p < 0.001 else f", Friedman p = {p:.3f}"
    return f"For {place}: {note}." if place else f"Over {note}."
