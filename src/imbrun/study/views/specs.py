"""The keys that every table and figure has, and those of a paper's claim."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator

from imbrun.data.spec import Section, Several, Text
from imbrun.protocol.shares import share
from imbrun.study.metrics import Metrics
from imbrun.study.values import NotEmpty

if TYPE_CHECKING:
    from imbrun.study.views.layout import Layout

#: As a `reference`, this turns the tests off.
NO_REFERENCE = "none"
#: An axis of tables only, on which a cell lies by the imbalance of its data set.
BAND = "imbalance_band"
#: How near to a published value a score must be to count as reproduced, unless `verdict` says.
WITHIN = 0.05


def _name_or_axes(given: Any) -> Any:
    if isinstance(given, str | int | float):
        return str(given)
    if isinstance(given, dict) and given and all(isinstance(axis, str) for axis in given):
        return given
    raise ValueError("name one method or step, or give its axis, as in {sampler: none}")


AxisList = Annotated[Several[str], NotEmpty]
#: A method or step by its name, or a value on each of some axes.
ReferenceSpec = Annotated[str | dict[str, Any], BeforeValidator(_name_or_axes)]


class Selection(Section):
    """Some cells and metrics of a study."""

    #: Whether a time can be among the metrics.
    takes_times: ClassVar[bool] = True

    metric: Metrics | None = None
    where: dict[str, Annotated[Several[Any], NotEmpty]] = {}

    def named_methods(self, layout: "Layout") -> list[object]:
        """The methods that it names outside `where`, which `where` must not hide."""
        return []


class View(Selection):
    """A table or a figure."""

    name: Annotated[Text, NotEmpty]
    title: Text | None = None
    note: Text | None = None

    @property
    def file_stem(self) -> str:
        """The name of its files."""
        return file_name(self.name)

    def laid_out(self, layout: "Layout") -> Self:
        """A copy that is checked against the study, and places enough axes that no cells merge."""
        raise NotImplementedError

    def needs(self, cell: Mapping[str, object]) -> bool:
        """Whether a cell that `where` selects has to run under `cells: shown`."""
        return True


class ClaimSpec(Selection):
    """The key `verdict`: a paper's claim that its method beats its rivals on the selected cells."""

    takes_times = False

    method: Text
    baseline: Text | None = None
    rivals: Several[Text] | None = None
    #: An axis whose values are readings of the paper, each with a verdict of its own.
    each: str | None = None
    within: Annotated[float, share(zero=False, one=True)] = WITHIN

    def named_methods(self, layout: "Layout") -> list[object]:
        baselines = [self.baseline] if self.baseline else []
        return [self.method, *baselines, *(self.rivals or [])]


def file_name(name: str) -> str:
    """A user's name as one harmless part of a path.

    >>> file_name("../a&b 5%")
    '_._a_b_5_'
    """
    return re.sub(r"^\.|[^\w.+-]", "_", name)[:120]
