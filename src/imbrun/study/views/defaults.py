"""The tables and figures of a config that asks for none."""

from itertools import product

from imbrun.protocol.conditions import SHARES
from imbrun.study.conditions import ConditionGrid
from imbrun.study.config import Config
from imbrun.study.record import PROBLEM, show
from imbrun.study.views.figures import CriticalDifferenceSpec, FigureSpec
from imbrun.study.views.layout import Layout
from imbrun.study.views.tables import RanksSpec, ScoresSpec, TableSpec, WinsSpec

#: With more conditions than this, the diagram of ranks is of the first.
_MOST_DIAGRAMS = 4
#: With more methods than this, as from a long sweep, nobody could read the diagram.
_MOST_RANKED = 30


def default_views(study: Layout) -> tuple[list[TableSpec], list[FigureSpec]]:
    """Tables of scores and, for several methods and data sets, the views that sum them up."""
    config, cells = study.config, study.cells
    tables = _score_tables(config)
    scores = [metric for metric in config.metrics if not metric.is_time]
    problems = {tuple(map(cell.get, PROBLEM)) for cell in cells}
    if not scores or len(study.levels("dataset")) < 2 or len(problems) == len(cells):
        return tables, []
    tables.append(RanksSpec(name="ranks", metric=scores))
    if config.reference is not None and study.reference(None, ["method"], ["method"]):
        tables.append(WinsSpec(name="wins", metric=scores))
    if len(cells) > _MOST_RANKED * len(problems):
        return tables, []
    where = {}
    if len({problem[1:] for problem in problems}) > _MOST_DIAGRAMS:
        varying = [axis for axis in PROBLEM[1:] if len(study.levels(axis)) > 1]
        where = {axis: [cells[0][axis]] for axis in varying if axis in cells[0]}
    # Drawing is slow, so the diagram is of one metric.
    return tables, [CriticalDifferenceSpec(name="ranks", metric=scores[:1], where=where)]


def _score_tables(config: Config) -> list[TableSpec]:
    """A table for each metric and condition."""
    grid = ConditionGrid(config)
    varying = grid.varying()
    places = dict.fromkeys(tuple(point.axes[axis] for axis in varying) for point in grid)
    tables: list[TableSpec] = []
    for metric, values in product(config.metrics, places):
        where = {axis: [value] for axis, value in zip(varying, values, strict=True)}
        shown = {axis: show(value, percent=axis in SHARES) for axis, [value] in where.items()}
        parts = [f"{axis}_{text.removesuffix('%')}" for axis, text in shown.items()]
        name = "-".join([metric.label.replace("(", "_").replace("=", "_").rstrip(")"), *parts])
        tables.append(ScoresSpec(name=name, metric=[metric], where=where))
    return tables
