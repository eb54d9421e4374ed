"""The cells of a figure of curves: their predictions, their places, and why some have no curve."""

from collections import defaultdict
from collections.abc import Iterator

from imbrun.metrics.predictions import Predictions
from imbrun.report.cells import CellResult
from imbrun.report.figures.chart import LineStyle, figure_notes, kind_title, numbered_style
from imbrun.report.grouping import datasets_of, names_on
from imbrun.report.labels import AxisValues, Labels, nested
from imbrun.report.stored import NOT_KEPT
from imbrun.study.record import Record
from imbrun.study.views.figures import CurveSpec
from imbrun.words import some

_INCOMPLETE = "trials are missing or not applicable"
_NOT_KEPT = "the store has no predictions"
#: In units of the line's width. A curve has one marker at most, so in grey these must name it.
_DASHES = ((), (4, 1.5), (1, 1.2), (5, 1.2, 1, 1.2), (2.2, 2.2), (8, 1.5), (4, 1, 1, 1, 1, 1))


class ScoredCells:
    """Reads one cell at a time, and remembers which are left out."""

    def __init__(self, record: Record, spec: CurveSpec, results: list[CellResult]) -> None:
        self._record, self._spec, self._results = record, spec, results
        self.labels = Labels(record, spec)
        self._left_out: dict[str, list[CellResult]] = defaultdict(list)
        self.shown: list[CellResult] = []
        names = map(self._name, nested(dict.fromkeys(map(self._line, results))))
        # A method keeps its style in a figure that leaves others out.
        self._styles = {name: _style(at) for at, name in enumerate(names)}

    def __iter__(self) -> Iterator[tuple[CellResult, list[Predictions]]]:
        """Each complete cell whose predictions were kept, panel by panel."""
        panels = defaultdict(list)
        for result in self._results:
            panels[self.panel(result)].append(result)
        for result in (result for panel in nested(panels) for result in panels[panel]):
            if not result.complete:
                if result.planned:
                    self.leave_out(result, _INCOMPLETE)
            elif trials := result.predictions():
                yield result, trials
            else:
                self.leave_out(result, _NOT_KEPT)

    def leave_out(self, result: CellResult, reason: str) -> None:
        """Note why a cell has no curve, in words that can follow "where"."""
        self._left_out[reason].append(result)

    def panel(self, result: CellResult) -> AxisValues:
        """A cell's place on the axes of the panels."""
        return tuple(map(result.axes.get, self._spec.panels or []))

    def panel_title(self, result: CellResult) -> str:
        """The title of a cell's panel."""
        return self.labels.phrase(self._spec.panels or [], self.panel(result))

    def name(self, result: CellResult) -> str:
        """The name of a cell's curve."""
        return self._name(self._line(result))

    def styles(self) -> dict[str, LineStyle]:
        """The style of each curve that is shown, by its name."""
        shown = set(map(self.name, self.shown))
        return {name: style for name, style in self._styles.items() if name in shown}

    def title(self, kind: str) -> str:
        """The title of the figure."""
        placed = [*self._spec.lines, *(self._spec.panels or [])]
        return kind_title(self._spec, kind, self.labels.title(placed, self._results))

    def notes(self) -> list[str]:
        """The end of the caption."""
        notes = []
        datasets = datasets_of(self._record, self.shown)
        if len(datasets) == 1 and len(datasets[0].classes) == 2:
            notes.append(f"The positive class is {datasets[0].classes[1][0]}.")
        notes += [f"Left out where {reason}." for reason in self._reasons()]
        return [*notes, *figure_notes(self._record, self._results)]

    def remark(self) -> str:
        """What is wrong and what to do, if there is no curve or some predictions were not kept."""
        if self.shown and _NOT_KEPT not in self._left_out:
            return ""
        state = "lacks some curves" if self.shown else "is not drawn"
        opening = f"The figure {self._spec.name!r} {state}"
        if _NOT_KEPT in self._left_out:
            return f"{opening}. {NOT_KEPT}"
        return f"{opening}, as {'; '.join(self._reasons()) or 'there are no data'}."

    def _reasons(self) -> list[str]:
        return [
            f"{reason}: {some(names_on('method', results))}"
            for reason, results in self._left_out.items()
        ]

    def _line(self, result: CellResult) -> AxisValues:
        return tuple(map(result.axes.get, self._spec.lines))

    def _name(self, line: AxisValues) -> str:
        return self.labels.phrase(self._spec.lines, line)


def _style(number: int) -> LineStyle:
    return numbered_style(number) | {"dashes": _DASHES[number % len(_DASHES)]}
