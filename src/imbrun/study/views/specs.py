"""The keys of a table, a figure and a verdict. `views` checks them against the study."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    model_validator,
)

from imbrun.data.spec import Section, Several, Text
from imbrun.protocol.shares import share
from imbrun.study.values import Metrics, NotEmpty


def _name_or_place(given: Any) -> Any:
    if isinstance(given, str | int | float):
        return str(given)
    if isinstance(given, dict) and given and all(isinstance(axis, str) for axis in given):
        return given
    raise ValueError("name one method or step, or give its axis, as in {sampler: none}")


AxisList = Annotated[Several[str], NotEmpty]
#: A method or step by its name, or a value on each of some axes.
ReferenceSpec = Annotated[str | dict[str, Any], BeforeValidator(_name_or_place)]


#: How near to a published figure a score must be to count as reproduced, unless `verdict` says.
WITHIN = 0.05
#: The kinds of table that rank methods, and all that sum up a comparison over the data sets.
RANKING_KINDS = ("ranks", "friedman", "wilcoxon")
ACROSS_DATA_SETS = (*RANKING_KINDS, "wins")
#: The kinds that test against a reference.
TESTED_KINDS = ("scores", "ranks", "wins")


class Selection(Section):
    """Some cells and metrics of a study."""

    metric: Metrics | None = None
    where: dict[str, Annotated[Several[Any], NotEmpty]] = {}


class View(Selection):
    """A table or a figure."""

    name: Annotated[Text, NotEmpty]
    title: Text | None = None
    note: Text | None = None

    @property
    def file_stem(self) -> str:
        """The name of its files."""
        return file_name(self.name)


class TableSpec(View):
    """A table, and the axes that it runs along.

    In a test, `method` stands for the pairs. In the kinds that rank, `rows` tell apart those who
    are ranked, and each place on `columns` has a ranking of its own.
    """

    kind: Literal["scores", "datasets", "ranks", "wins", "friedman", "wilcoxon", "test"] = "scores"
    rows: AxisList = ["dataset"]
    columns: AxisList = ["method"]
    pairs: list[Annotated[list[Text], Field(min_length=2, max_length=2)]] = []
    reference: ReferenceSpec | None = None

    @property
    def reference_place(self) -> dict[str, Any]:
        """The axes that define the reference. In a store, a bare name is always a method's."""
        if isinstance(self.reference, str):
            return {"method": self.reference}
        return self.reference or {}

    @model_validator(mode="before")
    @classmethod
    def _lay_out_a_comparison(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("kind") in ("test", *ACROSS_DATA_SETS):
            return {"rows": "method", "columns": "metric"} | given
        return given

    @model_validator(mode="after")
    def _has_the_keys_of_its_kind(self) -> Self:
        if self.pairs and self.kind != "test":
            raise ValueError("only a table of the kind test takes 'pairs'")
        if self.reference is not None and self.kind not in TESTED_KINDS:
            raise ValueError("only tables of the kinds scores, ranks and wins take 'reference'")
        return self


class FigureSpec(View):
    """A figure. Each place on `lines` is a line, a ranked method, a box or a colour of points."""

    kind: Literal["line", "critical_difference", "distribution", "published"] = "line"
    x: str | None = None
    lines: AxisList = ["method"]
    #: The default depends on the kind and the data sets.
    panels: Several[str] | None = None

    @model_validator(mode="after")
    def _x_is_for_a_line(self) -> Self:
        if self.kind == "line" and self.x is None:
            raise ValueError("a figure of the kind line needs 'x', the axis to run along")
        if self.kind != "line" and self.x is not None:
            raise ValueError("only a figure of the kind line takes 'x'")
        return self


class VerdictSpec(Selection):
    """A paper's claim: that its method beats its rivals on the selected cells."""

    method: Text
    baseline: Text | None = None
    rivals: Several[Text] | None = None
    within: Annotated[float, share(zero=False, one=True)] = WITHIN


def is_at(place: Mapping[str, object], axes: Mapping[str, object]) -> bool:
    """Whether a cell lies on each of these axes, at these values."""
    return place.items() <= axes.items()


def file_name(name: str) -> str:
    """A user's name as one harmless part of a path.

    >>> file_name("../a&b 5%")
    '_._a_b_5_'
    """
    return re.sub(r"^\.|[^\w.+-]", "_", name)[:120]
