"""A spec class for each kind of table: its keys, and how it is laid out."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import Field, SerializeAsAny

from imbrun.data.spec import Several, Text
from imbrun.errors import InputError
from imbrun.study.values import NotEmpty
from imbrun.study.views.kinds import by_kind
from imbrun.study.views.specs import BAND, NO_REFERENCE, AxisList, ReferenceSpec, View

if TYPE_CHECKING:
    from imbrun.study.views.layout import Layout


class TableSpec(View):
    """A table, and the axes that it runs along. A subclass that sets `kind` is a kind of table."""

    kind: str
    rows: AxisList = ["dataset"]
    columns: AxisList = ["method"]

    @property
    def placed(self) -> list[str]:
        """The axes of its rows and columns."""
        return [*self.rows, *self.columns]

    def laid_out(self, layout: "Layout") -> Self:
        """Any further axis that it takes to tell the cells apart joins the rows."""
        layout.check_axes(self.placed)
        return self._separated(layout, summed_up=[])

    def _separated(self, layout: "Layout", summed_up: list[str]) -> Self:
        further = layout.by_steps(self.placed).separating([*self.placed, *summed_up])
        rows = [*self.rows, *further, *layout.metric_axis(self.placed)]
        return self.model_copy(update={"rows": rows})


#: A table of any kind, as a field of a config or a record.
AnyTable = Annotated[SerializeAsAny[TableSpec], by_kind(TableSpec, "table", default="scores")]


class ReferenceTableSpec(TableSpec):
    """A table that tests its cells against a reference."""

    reference: ReferenceSpec | None = None

    @property
    def reference_axes(self) -> dict[str, Any]:
        """The axes that define the reference. Once laid out, a bare name is always a method's."""
        if isinstance(self.reference, str):
            return {"method": self.reference}
        return self.reference or {}

    def named_methods(self, layout: "Layout") -> list[object]:
        if self.reference == NO_REFERENCE or layout.is_placed_step(self.reference, self.placed):
            return []
        return [self.reference_axes.get("method")]

    def _with_reference(self, axes: Mapping[str, object] | None) -> Self:
        if axes and list(axes) == ["method"]:
            return self.model_copy(update={"reference": axes["method"]})
        return self.model_copy(update={"reference": axes})


class AcrossDataSetsSpec(TableSpec):
    """A table that sums up the data sets.

    `rows` tell apart the methods that are compared, and each column is a comparison of its own.
    """

    rows: AxisList = ["method"]
    columns: AxisList = ["metric"]

    def laid_out(self, layout: "Layout") -> Self:
        layout.check_table_axes(self.placed)
        layout = layout.by_steps(self.placed)
        rows, columns = layout.across_data_sets(self.rows, self.columns, "columns")
        return self.model_copy(update={"rows": rows, "columns": columns})


class RankingSpec(AcrossDataSetsSpec):
    """A table that ranks the methods on each data set."""

    def laid_out(self, layout: "Layout") -> Self:
        table = super().laid_out(layout)
        layout.check_rankable(table.rows)
        return table


class ScoresSpec(ReferenceTableSpec):
    """Mean scores with their standard deviations."""

    kind: str = "scores"
    #: Whether the mean over the data sets follows them.
    mean_row: bool = False

    @property
    def shows_data_sets(self) -> bool:
        """Whether each data set has its scores, and is not only a part of its band's mean."""
        return "dataset" in self.placed or BAND not in self.placed

    def laid_out(self, layout: "Layout") -> Self:
        layout.check_table_axes(self.placed)
        table = self
        if self.mean_row and self.shows_data_sets and "dataset" not in self.placed:
            table = self.model_copy(update={"rows": [*self.rows, "dataset"]})
        table = table._separated(layout, summed_up=[] if self.shows_data_sets else ["dataset"])
        return table._with_reference(layout.reference(self.reference, table.placed, self.placed))


class LeaderboardSpec(TableSpec):
    """The methods in the order of the first metric, for each data set and condition."""

    kind: str = "leaderboard"
    rows: AxisList = ["method"]
    columns: AxisList = ["metric"]

    def laid_out(self, layout: "Layout") -> Self:
        if self.columns != ["metric"]:
            raise InputError("a leaderboard's columns are its metrics. Remove 'columns'.")
        layout.check_axes(self.placed)
        apart = [axis for axis in layout.varying_problem_axes() if axis not in self.rows]
        rows = [*apart, *self.rows]
        if all(map(layout.is_problem_axis, rows)):
            rows.append("method")
        return self.model_copy(update={"rows": rows})._separated(layout, summed_up=[])


class DatasetsSpec(TableSpec):
    """The sizes and class counts of the data sets."""

    kind: str = "datasets"

    def needs(self, cell: Mapping[str, object]) -> bool:
        return False


class PrintedSpec(TableSpec):
    """The published values that belong to the table of this name, and nothing of ours."""

    kind: str = "printed"

    def needs(self, cell: Mapping[str, object]) -> bool:
        return False


class BestPrintedSpec(TableSpec):
    """Methods against the best published value for each data set, condition and metric."""

    takes_times = False

    kind: str = "best_printed"
    #: Only the published values at these places compete.
    among: dict[str, Annotated[Several[Any], NotEmpty]] = {}

    def laid_out(self, layout: "Layout") -> Self:
        if self.columns != ["method"]:
            raise InputError("the columns of this kind are its methods. Remove 'columns'.")
        layout.check_axes(self.placed)
        layout.check_axes(list(self.among), or_metric=False)
        rows = list(dict.fromkeys([*self.rows, *layout.varying_problem_axes()]))
        columns = ["method", *layout.separating([*rows, "method"])]
        study = replace(layout, cells=layout.all_cells)
        among = {
            axis: [study.level(axis, value) for value in values]
            for axis, values in self.among.items()
        }
        rows += layout.metric_axis(rows)
        return self.model_copy(update={"rows": rows, "columns": columns, "among": among})

    def needs(self, cell: Mapping[str, object]) -> bool:
        """It takes whatever the other views have run."""
        return False


class RanksSpec(RankingSpec, ReferenceTableSpec):
    """Mean ranks."""

    kind: str = "ranks"

    def laid_out(self, layout: "Layout") -> Self:
        table = super().laid_out(layout)
        reference = layout.reference(self.reference, table.rows, self.placed, as_steps=True)
        ranked_apart = [a for a in reference or () if a in table.columns and a != "method"]
        if not ranked_apart:
            return table._with_reference(reference)
        if self.reference is None:  # The study's reference need not suit every table.
            return table
        raise InputError(
            f"each {min(ranked_apart)} has a ranking of its own, so none can be the reference. "
            "Name one of those that 'rows' compares."
        )


class WinsSpec(AcrossDataSetsSpec, ReferenceTableSpec):
    """Wins and losses against the reference."""

    takes_times = False

    kind: str = "wins"

    def laid_out(self, layout: "Layout") -> Self:
        table = super().laid_out(layout)
        compared = [*table.rows, "method"] if "method" in table.columns else table.rows
        reference = layout.reference(self.reference, compared, self.placed, as_steps=True)
        if not reference:
            raise InputError(
                "a table of wins needs a 'reference' and another method. The step none is written "
                "with its axis, as in {sampler: none}."
            )
        if list(reference) == ["method"] and "method" not in table.placed:
            table = table.model_copy(update={"rows": [*table.rows, "method"]})
        return table._with_reference(reference)


class FriedmanSpec(RankingSpec):
    """Friedman's test of each ranking."""

    kind: str = "friedman"


class WilcoxonSpec(RankingSpec):
    """Wilcoxon's test of each pair of methods."""

    kind: str = "wilcoxon"


class MannWhitneySpec(TableSpec):
    """The Mann-Whitney test of some pairs of methods. The axis `method` stands for the pairs."""

    kind: str = "test"
    rows: AxisList = ["method"]
    columns: AxisList = ["metric"]
    pairs: list[Annotated[list[Text], Field(min_length=2, max_length=2)]] = []

    def named_methods(self, layout: "Layout") -> list[object]:
        return [name for pair in self.pairs for name in pair]

    def laid_out(self, layout: "Layout") -> Self:
        layout.check_table_axes(self.placed)
        methods = layout.levels("method")
        pairs = [[layout.level("method", name) for name in pair] for pair in self.pairs]
        pairs = pairs or [list(pair) for pair in combinations(methods, 2)]
        if not pairs:
            raise InputError("a test needs two methods.")
        paired = [method for method in methods if any(method in pair for pair in pairs)]
        layout = layout.only(lambda cell: cell["method"] in paired)
        rows = list(self.rows) if "method" in self.placed else [*self.rows, "method"]
        # The test pools the data sets, unless they are placed.
        rows += layout.separating([*self.placed, "dataset", "method"])
        rows += layout.metric_axis(self.placed)
        where = self.where | {"method": paired}
        return self.model_copy(update={"pairs": pairs, "where": where, "rows": rows})
