"""The cell of a table's reference that each other cell is tested against."""

from collections import defaultdict

from imbrun.report.cells import CellResult
from imbrun.report.grouping import names_on
from imbrun.report.labels import AxisValues, Labels, axis_title
from imbrun.report.statistics.comparisons import Comparison
from imbrun.study.record import PROBLEM, Record, Value
from imbrun.study.views.selection import is_at
from imbrun.study.views.tables import ReferenceTableSpec


def unpaired(cell: CellResult, partners: list[CellResult]) -> Comparison:
    """Why a cell with no partner, or with several, has no test."""
    why = (
        "no one setting of the reference matches a cell's"
        if partners
        else "the reference lacks a cell's settings"
    )
    return Comparison(str(cell.axes["dataset"]), why_untested=why)


def problem(cell: CellResult) -> AxisValues:
    """The data set, condition and protocol of a cell."""
    return tuple(map(cell.axes.get, PROBLEM))


def _sharing(axis: str, cell: CellResult, others: list[CellResult]) -> list[CellResult]:
    """Those that agree with the cell on an axis or, if none does, all."""
    return [other for other in others if other.axes.get(axis) == cell.axes.get(axis)] or others


class Reference:
    """A method, a step or a swept value, with its cells in one table."""

    def __init__(self, record: Record, spec: ReferenceTableSpec, results: list[CellResult]) -> None:
        self._axes, self._labels = spec.reference_axes, Labels(record, spec)
        self._placed = spec.placed
        self._settings = [a for a in record.axes if a not in (*PROBLEM, "method", *self._axes)]
        self._own = [result for result in results if self.has(result)]
        self._others = [result for result in results if not self.has(result)]
        # The reference's cells by problem, axis and value: a long sweep has too many to search.
        self._index: dict[AxisValues, list[CellResult]] = defaultdict(list)
        for result in self._own:
            self._index[problem(result)].append(result)
            for axis in self._settings:
                self._index[*problem(result), axis, result.axes.get(axis)].append(result)
        # Each method's values on each axis in the whole study. If `where` hides the right partner
        # of a cell, that cell must not get another.
        self._choices: dict[tuple[Value, str], set[Value]] = defaultdict(set)
        if self._own:
            for cell in record.cells:
                for axis in cell.axes.keys() & self._settings:
                    self._choices[cell.axes["method"], axis].add(cell.axes[axis])

    def has(self, cell: CellResult) -> bool:
        """Whether a cell is one of the reference's."""
        return bool(self._axes) and is_at(self._axes, cell.axes)

    def partners(self, cell: CellResult) -> list[CellResult]:
        """The reference's cells with this cell's settings: several, if those do not decide."""
        here = problem(cell)
        found = self._index[here]
        binding = [axis for axis in self._settings if found and self._must_agree(cell, axis)]
        for axis in binding:
            fitting = self._index[*here, axis, cell.axes[axis]], self._index[*here, axis, None]
            if sum(map(len, fitting)) < len(found):
                found = [*fitting[0], *fitting[1]]
        found = [o for o in found if all(o.axes.get(a) in (cell.axes[a], None) for a in binding)]
        found = _sharing("method", cell, found)
        # Two named methods may differ in steps that no axis shows, so nothing chooses among them.
        if len(names_on("method", found)) == 1:
            for axis in self._settings:
                found = _sharing(axis, cell, found)
        return found

    def _must_agree(self, cell: CellResult, axis: str) -> bool:
        """Steps are compared with all else equal, and methods where both have several choices."""
        if axis not in cell.axes:
            return False
        if "method" not in self._axes:
            return True
        methods = cell.axes["method"], self._axes["method"]
        return all(len(self._choices[method, axis]) > 1 for method in methods)

    @property
    def name(self) -> str:
        """What the table calls it."""
        name = " and ".join(self._labels.setting(*item) for item in self._axes.items())
        if "method" not in self._axes or "method" in self._placed:
            return name
        fixed = [
            self._labels.setting(axis, self._own[0].axes[axis])
            for axis in self._settings
            if axis in self._placed and len(self._values(axis)) == 1 and axis in self._own[0].axes
        ]
        return f"{name} ({', '.join(fixed)})" if fixed else name

    @property
    def description(self) -> str:
        """Its name, with the axes along which each cell has a partner of its own."""
        varying = [axis for axis in ("method", *self._settings) if len(self._values(axis)) > 1]
        if not varying:
            return self.name
        found = [(cell, self.partners(cell)) for cell in self._others]
        pairs = [(cell.axes, others[0].axes) for cell, others in found if len(others) == 1]
        shared = [
            axis_title(axis)
            for axis in varying
            if any(axis in own and axis in other for own, other in pairs)
            and all(
                own[axis] == other[axis] for own, other in pairs if axis in own and axis in other
            )
        ]
        return f"{self.name}, with the same {' and '.join(shared)}," if shared else self.name

    def _values(self, axis: str) -> set[Value | None]:
        return {cell.axes.get(axis) for cell in self._own}
