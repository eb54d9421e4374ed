"""Tables and figures, checked against the study's axes and laid out so that no cells merge."""

from collections.abc import Mapping, Sequence
from itertools import combinations, product
from typing import Any, TypeVar

from imbrun.errors import InputError, suggest
from imbrun.study.config import Config
from imbrun.study.document import Document
from imbrun.study.grid import axis_value
from imbrun.study.record import CONDITIONS, PROBLEM, Value, axes_of, selects, separating, show
from imbrun.study.view_specs import (
    ACROSS_DATA_SETS,
    RANKING_KINDS,
    FigureSpec,
    Selection,
    TableSpec,
    VerdictSpec,
    View,
)

Axes = Mapping[str, Value]
_Selected = TypeVar("_Selected", bound=Selection)

_NO_REFERENCE = "none"
#: With more data sets than this, a figure of distributions has a point for each, not a panel.
_MOST_PANELS = 12
#: With more conditions than this, the default diagram of ranks is of the first.
_MOST_DIAGRAMS = 4
#: With more methods than this, as from a long sweep, nobody could read it.
_MOST_RANKED = 30


def resolve_views(
    document: Document, config: Config, cells: list[Axes]
) -> tuple[list[TableSpec], list[FigureSpec]]:
    """Each table and figure with its metrics, and with the axes that tell its cells apart."""

    def resolve(key: str, views: Sequence[View], lay_out: Any) -> list[Any]:
        resolved: dict[str, View] = {}
        for at, view in enumerate(views):
            with document.at(key, at):
                if view.file_stem.casefold() in resolved:
                    raise InputError(f"two {key} would be saved as {view.file_stem!r}. Rename one.")
                selected = _selected(view, config, cells)
                resolved[view.file_stem.casefold()] = lay_out(selected, config, cells)
        return list(resolved.values())

    if config.reference not in (None, _NO_REFERENCE):
        with document.at("reference"):
            _level("method", config.reference, cells)
    tables, figures = config.tables, config.figures
    if tables is None:
        summaries, usual_figures = _default_summaries(config, cells)
        tables = _default_tables(config) + summaries
        figures = usual_figures if figures is None else figures
    tables = resolve("tables", tables, _lay_out_table)
    figures = resolve("figures", figures or [], _lay_out_figure)
    if config.verdict:
        with document.at("verdict"):
            runs = [c for c in cells if config.cells == "all" or is_shown(c, tables, figures)]
            resolve_verdict(config, runs)
    return tables, figures


def resolve_verdict(config: Config, cells: Sequence[Axes]) -> VerdictSpec | None:
    """The config's verdict with its metrics and its rivals."""
    if not config.verdict:
        return None
    verdict = _selected(config.verdict, config, cells, times=False)
    chosen = [cell for cell in cells if selects(verdict.where, cell)]
    named = [verdict.method, *filter(None, [verdict.baseline]), *(verdict.rivals or [])]
    for name in named:
        _level("method", name, chosen)
        if named.count(name) > 1:
            raise InputError(f"{name!r} has two parts in the verdict. Give it one.")
    others = [name for name in _levels("method", chosen) if name not in named]
    return verdict if verdict.rivals is not None else verdict.model_copy(update={"rivals": others})


def is_shown(cell: Axes, tables: list[TableSpec], figures: list[FigureSpec]) -> bool:
    """Whether any table or figure has a score of this cell, or needs it.

    A figure of published scores draws what has run, and asks for nothing.
    """
    views: list[View] = [table for table in tables if table.kind != "datasets"]
    views += [f for f in figures if f.kind != "published" and (f.x is None or f.x in cell)]
    return any(selects(view.where, cell) for view in views)


def _default_tables(config: Config) -> list[TableSpec]:
    """A table for each metric and condition."""
    rates = list(dict.fromkeys(pollution.rate for pollution in config.pollution))
    levels = dict(zip(CONDITIONS, (config.label_ratio, config.missing_rate, rates), strict=True))
    varying = {axis: values for axis, values in levels.items() if len(values) > 1}
    tables = []
    for metric, values in product(config.metrics, product(*varying.values())):
        where = {axis: [value] for axis, value in zip(varying, values, strict=True)}
        parts = [f"{axis}_{show(value, percent=True)[:-1]}" for axis, [value] in where.items()]
        name = "-".join([metric.label.replace("(", "_").replace("=", "_").rstrip(")"), *parts])
        tables.append(TableSpec(name=name, metric=[metric], where=where))
    return tables


def _default_summaries(
    config: Config, cells: list[Axes]
) -> tuple[list[TableSpec], list[FigureSpec]]:
    """What sums up several data sets. Drawing is slow, so the diagram is of one metric."""
    scores = [metric for metric in config.metrics if not metric.is_time]
    problems = {tuple(map(cell.get, PROBLEM)) for cell in cells}
    if not scores or len(_levels("dataset", cells)) < 2 or len(problems) == len(cells):
        return [], []
    tables = [TableSpec(name="ranks", kind="ranks", metric=scores)]
    if config.reference not in (None, _NO_REFERENCE) and len(_levels("method", cells)) > 1:
        tables.append(TableSpec(name="wins", kind="wins", metric=scores))
    if len(cells) > _MOST_RANKED * len(problems):
        return tables, []
    where = {}
    if len({problem[1:] for problem in problems}) > _MOST_DIAGRAMS:
        varying = [axis for axis in PROBLEM[1:] if len(_levels(axis, cells)) > 1]
        where = {axis: [cells[0][axis]] for axis in varying if axis in cells[0]}
    diagram = FigureSpec(name="ranks", kind="critical_difference", metric=scores[:1], where=where)
    return tables, [diagram]


def _selected(
    view: _Selected, config: Config, cells: Sequence[Axes], *, times: bool = True
) -> _Selected:
    """The view with its metrics, and with its `where` in the study's own values."""
    if view.where:
        _check_axes(list(view.where), axes_of(cells))
    where = {axis: [_level(axis, v, cells) for v in values] for axis, values in view.where.items()}
    if not any(selects(where, cell) for cell in cells):
        raise InputError("no cell meets all of 'where'. Remove a part of it.")
    metrics = view.metric or config.metrics
    if not times or getattr(view, "kind", None) in ("wins", "published"):
        metrics = [metric for metric in metrics if not metric.is_time]
        if not metrics or (view.metric and view.metric != metrics):
            raise InputError("a time cannot be judged here. Name other metrics under 'metric'.")
    return view.model_copy(update={"where": where, "metric": metrics})


def _lay_out_table(table: TableSpec, config: Config, cells: list[Axes]) -> TableSpec:
    placed = [*table.rows, *table.columns]
    _check_axes(placed, [*axes_of(cells), "metric"])
    chosen = [cell for cell in cells if selects(table.where, cell)]
    update: dict[str, Any] = {"reference": _reference(table, config, chosen)}
    if table.kind in ACROSS_DATA_SETS:
        if table.kind == "wins" and not update["reference"]:
            raise InputError("a table of wins needs a 'reference' and another method.")
        rows, columns = _across_data_sets(table, table.rows, table.columns, chosen)
        if table.kind in RANKING_KINDS:
            _check_rankable(rows, chosen)
        elif "method" not in (*rows, *columns):
            rows.append("method")
        return table.model_copy(update=update | {"rows": rows, "columns": columns})
    if table.kind == "test":
        methods = _levels("method", chosen)
        pairs = [[_level("method", name, chosen) for name in pair] for pair in table.pairs]
        update["pairs"] = pairs = pairs or list(map(list, combinations(methods, 2)))
        if not pairs:
            raise InputError("a test needs two methods.")
        paired = [method for method in methods if any(method in pair for pair in pairs)]
        update["where"] = table.where | {"method": paired}
        chosen = [cell for cell in chosen if cell["method"] in paired]
        # A test pools the data sets, unless they are placed.
        further = ["method"] * ("method" not in placed)
        further += separating([*placed, "dataset", "method"], chosen)
    else:
        further = separating(placed, chosen)
    return table.model_copy(
        update=update | {"rows": [*table.rows, *further, *_metric(table, placed)]}
    )


def _reference(table: TableSpec, config: Config, cells: list[Axes]) -> Value | None:
    """The method that the others are tested against: as named, or else the first."""
    methods = _levels("method", cells)
    name = config.reference if table.reference is None else table.reference
    if table.kind not in ("scores", "ranks", "wins") or name == _NO_REFERENCE:
        return None
    if table.reference is not None:
        _level("method", name, cells)
    found = methods[0] if name is None else name
    return found if found in methods and len(methods) > 1 else None


def _across_data_sets(
    view: View, who: list[str], where: list[str], cells: list[Axes]
) -> tuple[list[str], list[str]]:
    """The axes that tell methods apart, and those that tell apart the comparisons among them."""
    if "dataset" in (*who, *where):
        raise InputError("this kind sums up the data sets, so 'dataset' cannot be placed.")
    if misplaced := [axis for axis in who if axis in (*PROBLEM, "metric")]:
        raise InputError(
            f"methods are compared on one problem and metric, so {misplaced[0]!r} belongs under "
            f"'{'columns' if isinstance(view, TableSpec) else 'panels'}'."
        )
    varying = [axis for axis in PROBLEM[1:] if len(_levels(axis, cells)) > 1]
    where = [*(axis for axis in varying if axis not in where), *where, *_metric(view, where)]
    return [*who, *separating(["dataset", *who, *where], cells)], where


def _check_rankable(who: list[str], cells: list[Axes]) -> None:
    if len({tuple(map(cell.get, who)) for cell in cells}) < 2:
        raise InputError("ranks need two methods.")


def _lay_out_figure(figure: FigureSpec, config: Config, cells: list[Axes]) -> FigureSpec:
    chosen = [cell for cell in cells if selects(figure.where, cell)]
    panels = figure.panels
    if panels is None:
        few = figure.kind == "distribution" and len(_levels("dataset", chosen)) <= _MOST_PANELS
        panels = ["dataset"] * (figure.kind == "line" or few)
    x = [] if figure.x is None else [figure.x]
    placed = [*x, *figure.lines, *panels]
    _check_axes(x, axes_of(cells))
    _check_axes(placed, [*axes_of(cells), "metric"])
    if figure.kind == "critical_difference":
        lines, panels = _across_data_sets(figure, figure.lines, panels, chosen)
        _check_rankable(lines, chosen)
        return figure.model_copy(update={"lines": lines, "panels": panels})
    further = []
    if figure.kind == "published":
        if not config.published:
            raise InputError("this kind of figure needs a file under 'published'.")
    elif figure.kind == "distribution":
        further = separating([*placed, "dataset"], chosen)
    else:
        if not (chosen := [cell for cell in chosen if figure.x in cell]):
            raise InputError(f"no cell that meets 'where' lies on the axis {figure.x!r}.")
        further = separating(placed, chosen)
    return figure.model_copy(
        update={"lines": [*figure.lines, *further], "panels": [*_metric(figure, placed), *panels]}
    )


def _metric(view: View, placed: list[str]) -> list[str]:
    return ["metric"] if len(view.metric or []) > 1 and "metric" not in placed else []


def _check_axes(axes: list[str], known: list[str]) -> None:
    for axis in axes:
        if axis not in known:
            raise InputError(f"the study has no axis {axis!r}. {suggest(axis, known)}")
        if axes.count(axis) > 1:
            raise InputError(f"{axis!r} is placed twice, perhaps by a default. Set each direction.")


def _levels(axis: str, cells: Sequence[Axes]) -> list[Value]:
    return list(dict.fromkeys(cell[axis] for cell in cells if axis in cell))


def _level(axis: str, written: object, cells: Sequence[Axes]) -> Value:
    levels = _levels(axis, cells)
    for value in (axis_value(written), str(written)):
        if value in levels:
            return value
    raise InputError(f"{axis} is never {written!r}. {suggest(written, map(show, levels))}")
