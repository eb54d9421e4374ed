"""A spec class for each kind of figure: its keys, and how it is laid out."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from imbrun.data.spec import Several
from imbrun.errors import InputError
from imbrun.study.views.kinds import by_kind
from imbrun.study.views.specs import AxisList, View

if TYPE_CHECKING:
    from imbrun.study.views.layout import Layout

#: With more data sets than this, a figure of distributions has a point for each, not a panel.
_MOST_PANELS = 12
_LEAST_INCHES, _MOST_INCHES = 1, 20


def _width_and_height(given: Any) -> Any:
    is_pair = isinstance(given, list) and len(given) == 2
    if is_pair and all(
        type(n) in (int, float) and _LEAST_INCHES <= n <= _MOST_INCHES for n in given
    ):
        return given
    raise ValueError(
        f"give the width and the height in inches, each from {_LEAST_INCHES} to {_MOST_INCHES}, "
        "as in [3.5, 2.5]"
    )


class FigureSpec(View):
    """A figure. A subclass that sets `kind` is a kind of figure."""

    kind: str
    #: The axes that make a line, a ranked method, a box or a colour of points.
    lines: AxisList = ["method"]
    panels: Several[str] | None = None
    size: Annotated[list[float], BeforeValidator(_width_and_height)] | None = None

    def laid_out(self, layout: "Layout") -> Self:
        """Each data set and metric has a panel, and any further axis joins `lines`."""
        panels = self._panels(default=["dataset"])
        return self._separated(layout, panels, shown_otherwise=[])

    def _panels(self, default: list[str]) -> list[str]:
        return default if self.panels is None else self.panels

    def _separated(self, layout: "Layout", panels: list[str], shown_otherwise: list[str]) -> Self:
        """A copy with a line for each cell, but for the axes that the kind shows in another way."""
        placed = [*self.lines, *panels]
        layout.check_axes(placed)
        lines = [*self.lines, *layout.separating([*placed, *shown_otherwise])]
        panels = [*layout.metric_axis(placed), *panels]
        return self.model_copy(update={"lines": lines, "panels": panels})


#: A figure of any kind, as a field of a config or a record.
AnyFigure = Annotated[SerializeAsAny[FigureSpec], by_kind(FigureSpec, "figure", default="line")]


class LineSpec(FigureSpec):
    """A metric along the axis `x`. If `dataset` is not placed, its mean over the data sets."""

    kind: str = "line"
    x: str = ""

    @model_validator(mode="after")
    def _has_an_x(self) -> Self:
        if not self.x:
            raise ValueError("a figure of the kind line needs 'x', the axis to run along")
        return self

    def laid_out(self, layout: "Layout") -> Self:
        panels = self._panels(default=["dataset"])
        layout.check_axes([self.x], or_metric=False)
        layout.check_axes([self.x, *self.lines, *panels])
        layout = layout.only(self.needs)
        if not layout.cells:
            raise InputError(f"no cell that meets 'where' lies on the axis {self.x!r}.")
        return self._separated(layout, panels, shown_otherwise=[self.x, "dataset"])

    def needs(self, cell: Mapping[str, object]) -> bool:
        return self.x in cell


class CriticalDifferenceSpec(FigureSpec):
    """Mean ranks on a scale, with a panel for each ranking."""

    kind: str = "critical_difference"

    def laid_out(self, layout: "Layout") -> Self:
        panels = self._panels(default=[])
        layout.check_axes([*self.lines, *panels])
        lines, panels = layout.across_data_sets(self.lines, panels, "panels")
        layout.check_rankable(lines)
        return self.model_copy(update={"lines": lines, "panels": panels})


class DistributionSpec(FigureSpec):
    """Boxes of the trials' scores or, if `dataset` is not placed, of the data sets' means."""

    kind: str = "distribution"

    def laid_out(self, layout: "Layout") -> Self:
        has_few_data_sets = len(layout.levels("dataset")) <= _MOST_PANELS
        panels = self._panels(default=["dataset"] if has_few_data_sets else [])
        return self._separated(layout, panels, shown_otherwise=["dataset"])


class PublishedSpec(FigureSpec):
    """Our scores against the published ones."""

    takes_times = False

    kind: str = "published"

    def laid_out(self, layout: "Layout") -> Self:
        """Each cell is a point of its own, so no further axis is needed."""
        panels = self._panels(default=[])
        placed = [*self.lines, *panels]
        layout.check_axes(placed)
        if not layout.config.published:
            raise InputError("this kind of figure needs a file under 'published'.")
        return self.model_copy(update={"panels": [*layout.metric_axis(placed), *panels]})

    def needs(self, cell: Mapping[str, object]) -> bool:
        """It draws whatever the other views have run."""
        return False


class CurveSpec(FigureSpec):
    """A figure of the test rows' scores, with a curve for each cell."""

    @model_validator(mode="after")
    def _has_no_metric(self) -> Self:
        if self.metric:
            raise ValueError(f"a figure of the kind {self.kind} takes no 'metric'. Remove it")
        return self

    def laid_out(self, layout: "Layout") -> Self:
        """Each data set and condition has a panel."""
        varying = layout.varying_problem_axes()
        panels = self._panels(default=[axis for axis in varying if axis not in self.lines])
        layout.check_axes([*self.lines, *panels], or_metric=False)
        lines = [*self.lines, *layout.separating([*self.lines, *panels])]
        return self.model_copy(update={"lines": lines, "panels": panels, "metric": None})


class RocSpec(CurveSpec):
    """The true against the false positive rate."""

    kind: str = "roc"


class PrecisionRecallSpec(CurveSpec):
    """The precision against the recall."""

    kind: str = "pr"


class ReliabilitySpec(CurveSpec):
    """How often a class occurs, against the probability that it was given."""

    kind: str = "reliability"
    #: Without it, the number follows the size and the share of the class.
    bins: Annotated[int, Field(ge=2, le=1000)] | None = None
