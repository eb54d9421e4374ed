"""What the spec of a table or a figure may ask about the study, in order to lay itself out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from imbrun.errors import InputError
from imbrun.methods.registry import ROLES
from imbrun.study.config import Config
from imbrun.study.record import PROBLEM, Value, axes_of, separating
from imbrun.study.views.axes import check_axes, level, levels
from imbrun.study.views.references import as_compared_steps, default_reference, read_reference
from imbrun.study.views.selection import Axes, is_at
from imbrun.study.views.specs import BAND, NO_REFERENCE


@dataclass(frozen=True)
class Layout:
    """A study, with the cells and the number of metrics that one view selects."""

    config: Config
    all_cells: Sequence[Axes]
    cells: Sequence[Axes]
    n_metrics: int = 1
    #: The methods that a user has added to a paper's study. Every view shows them.
    added_methods: Sequence[Value] = ()

    def check_axes(self, axes: list[str], *, or_metric: bool = True) -> None:
        """Refuse an axis that the study lacks, or that is placed twice."""
        known = axes_of(self.all_cells)
        check_axes(axes, [*known, "metric"] if or_metric else known)

    def check_table_axes(self, axes: list[str]) -> None:
        """The same for a table that can run along the bands of data sets."""
        check_axes(axes, [*axes_of(self.all_cells), "metric", BAND])

    def levels(self, axis: str) -> list[Value]:
        """The values that the cells have on an axis."""
        return levels(axis, self.cells)

    def level(self, axis: str, written: object) -> Value:
        """The value on an axis that the config means."""
        return level(axis, written, self.cells)

    def only(self, is_kept: Callable[[Axes], bool]) -> "Layout":
        """The same with fewer cells."""
        return replace(self, cells=list(filter(is_kept, self.cells)))

    def by_steps(self, placed: list[str]) -> "Layout":
        """The same without the axis `method`, if steps of the grid are placed and it is not.

        The name of such a method only repeats its steps, and would leave the table half empty.
        """
        if self.config.methods or "method" in placed or not any(axis in ROLES for axis in placed):
            return self
        cells = [{axis: cell[axis] for axis in cell if axis != "method"} for cell in self.cells]
        return replace(self, cells=cells)

    def separating(self, placed: list[str]) -> list[str]:
        """The further axes that it takes to tell the cells apart."""
        return separating(placed, self.cells)

    def varying_problem_axes(self) -> list[str]:
        """Those of the data set, the conditions and the protocol in which the cells differ."""
        return [axis for axis in PROBLEM if len(self.levels(axis)) > 1]

    def is_problem_axis(self, axis: str) -> bool:
        """Whether it is the data set, a condition or the protocol."""
        return axis in PROBLEM

    def metric_axis(self, placed: list[str]) -> list[str]:
        """The axis `metric`, if there are several metrics and it is not placed yet."""
        return ["metric"] if self.n_metrics > 1 and "metric" not in placed else []

    def across_data_sets(
        self, compared: list[str], apart: list[str], key_of_apart: str
    ) -> tuple[list[str], list[str]]:
        """Complete the axes of a view that sums up the data sets.

        `compared` tell the methods apart. Each place on `apart` has a comparison of its own.
        """
        if "dataset" in (*compared, *apart):
            raise InputError("this kind sums up the data sets, so 'dataset' cannot be placed.")
        for axis in compared:
            if axis in (*PROBLEM, "metric", BAND):
                raise InputError(
                    f"methods are compared on one problem and metric, so {axis!r} belongs under "
                    f"{key_of_apart!r}."
                )
        varying = [axis for axis in self.varying_problem_axes() if axis != "dataset"]
        apart = [*(axis for axis in varying if axis not in apart), *apart, *self.metric_axis(apart)]
        return [*compared, *self.separating(["dataset", *compared, *apart])], apart

    def check_rankable(self, compared: list[str]) -> None:
        """Refuse to rank fewer than two methods."""
        if len({tuple(map(cell.get, compared)) for cell in self.cells}) < 2:
            raise InputError("ranks need two methods.")

    def is_placed_step(self, name: object, placed: list[str]) -> bool:
        """Whether a name such as `cart` means a step: its axis is placed, and `method` is not."""
        steps = [value for axis in placed if axis in ROLES for value in self.levels(axis)]
        return "method" not in placed and name in steps

    def reference(
        self,
        own: str | Mapping[str, object] | None,
        compared: list[str],
        asked: list[str],
        *,
        as_steps: bool = False,
    ) -> dict[str, Value] | None:
        """The axes that define a table's reference: its `own`, the study's or the default.

        It is None if tests are off, or if the table lacks the reference or has nothing else.
        `asked` are the axes that the config placed. With `as_steps`, the name of a method of the
        grid stands for those of its steps that are compared.
        """
        written = self.config.reference if own is None else own
        if written == NO_REFERENCE:
            return None
        if written is None:
            reference = default_reference(compared, asked, self.cells)
        else:
            among = self.all_cells if own is None else self.cells
            reference = read_reference(written, among, compared)
        if as_steps and isinstance(written, str) and not self.config.methods:
            reference = as_compared_steps(reference, compared, self.all_cells)
        if len({is_at(reference, cell) for cell in self.cells}) < 2:
            return None
        return reference
