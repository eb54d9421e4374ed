"""The tables and figures of a config that asks for none."""

import re
from itertools import product

from imbrun.protocol.conditions import CONDITIONS, SHARES
from imbrun.study.conditions import ConditionGrid
from imbrun.study.config import Config
from imbrun.study.record import PROBLEM, Value, is_leaky, show
from imbrun.study.views.figures import (
    CriticalDifferenceSpec,
    FigureSpec,
    PrecisionRecallSpec,
    ReliabilitySpec,
    RocSpec,
)
from imbrun.study.views.layout import Layout
from imbrun.study.views.tables import LeaderboardSpec, RanksSpec, ScoresSpec, TableSpec, WinsSpec

#: With more conditions than this, a leaderboard or a figure is of the first.
_MOST_CONDITIONS = 4
#: With more methods than this, as from a long sweep, nobody could read the diagram or the curves.
_MOST_RANKED, _MOST_CURVES = 30, 12


def default_views(study: Layout) -> tuple[list[TableSpec], list[FigureSpec]]:
    """Tables of scores, and the views that sum them up for one data set or for several."""
    config = study.config
    tables = _score_tables(config)
    scores = [metric for metric in config.metrics if not metric.is_time]
    if not scores:
        return tables, []
    if len(study.levels("dataset")) == 1:
        leaderboard = LeaderboardSpec(name="leaderboard", where=_few_conditions(study))
        return [*tables, leaderboard], _curves(study)
    n_methods = _n_methods(study)
    if n_methods == 1:
        return tables, []
    tables.append(RanksSpec(name="ranks", metric=scores))
    if config.reference is not None and study.reference(None, ["method"], ["method"]):
        tables.append(WinsSpec(name="wins", metric=scores))
    if n_methods > _MOST_RANKED:
        return tables, []
    # Drawing is slow, so the diagram is of one metric.
    diagram = CriticalDifferenceSpec(name="ranks", metric=scores[:1], where=_few_conditions(study))
    return tables, [diagram]


def _n_methods(study: Layout) -> float:
    """How many cells a data set has under one condition, on average."""
    return len(study.cells) / len({tuple(map(cell.get, PROBLEM)) for cell in study.cells})


def _curves(study: Layout) -> list[FigureSpec]:
    """Drawing is slow, so only a study that scores probabilities is shown their reliability."""
    if not study.config.predictions or _n_methods(study) > _MOST_CURVES:
        return []
    where = _few_conditions(study)
    curves: list[FigureSpec] = [
        PrecisionRecallSpec(name="pr", where=where),
        RocSpec(name="roc", where=where),
    ]
    if any(metric.name in ("brier", "log_loss") for metric in study.config.metrics):
        curves.append(ReliabilitySpec(name="reliability", where=where))
    return curves


def _few_conditions(study: Layout) -> dict[str, list[Value]]:
    """A `where` for all conditions if they are few, and else for the first that has no leak."""
    if len({tuple(map(cell.get, PROBLEM[1:])) for cell in study.cells}) <= _MOST_CONDITIONS:
        return {}
    first = min(study.cells, key=is_leaky)
    varying = [axis for axis in study.varying_problem_axes() if axis != "dataset"]
    return {axis: [first[axis]] for axis in varying if axis in first}


def _score_tables(config: Config) -> list[TableSpec]:
    """A table for each metric and condition."""
    grid = ConditionGrid(config)
    varying = grid.varying()
    places = dict.fromkeys(tuple(point.axes[axis] for axis in varying) for point in grid)
    tables: list[TableSpec] = []
    for metric, values in product(config.metrics, places):
        where = {axis: [value] for axis, value in zip(varying, values, strict=True)}
        shown = {
            axis: show(value, percent=axis in SHARES)
            for axis, [value] in where.items()
            if not grid.one_at_a_time or value != CONDITIONS[axis].neutral
        }
        parts = [f"{axis}_{text.removesuffix('%')}" for axis, text in shown.items()]
        name = "-".join([re.sub(r"[(=]|, ", "_", metric.label).rstrip(")"), *parts])
        tables.append(ScoresSpec(name=name, metric=[metric], where=where))
    return tables
