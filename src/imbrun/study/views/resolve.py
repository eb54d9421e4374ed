"""Tables and figures, checked against the study's axes and laid out so that no cells merge."""

from collections.abc import Callable, Sequence
from itertools import combinations, product
from typing import Any, TypeVar

from imbrun.errors import InputError
from imbrun.methods.registry import ROLES
from imbrun.study.conditions import ConditionGrid
from imbrun.study.config import Config
from imbrun.study.document import Document
from imbrun.study.record import PROBLEM, Value, axes_of, selects, separating, show
from imbrun.study.views.axes import check_axes, level, levels
from imbrun.study.views.references import NO_REFERENCE, read_reference, table_reference
from imbrun.study.views.selection import Axes, selector
from imbrun.study.views.specs import (
    ACROSS_DATA_SETS,
    RANKING_KINDS,
    FigureSpec,
    Selection,
    TableSpec,
    VerdictSpec,
    View,
)

_Selected = TypeVar("_Selected", bound=Selection)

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

    if config.reference is not None and config.reference != NO_REFERENCE:
        with document.at("reference"):
            read_reference(config.reference, cells)
    tables, figures = config.tables, config.figures
    if tables is None:
        summaries, usual_figures = _default_summaries(config, cells)
        tables = _default_tables(config) + summaries
        figures = usual_figures if figures is None else figures
    tables = resolve("tables", tables, _lay_out_table)
    figures = resolve("figures", figures or [], _lay_out_figure)
    if config.verdict:
        with document.at("verdict"):
            is_shown = shown_by(tables, figures, cells)
            runs = [cell for cell in cells if config.cells == "all" or is_shown(cell)]
            resolve_verdict(config, runs)
    return tables, figures


def resolve_verdict(config: Config, cells: Sequence[Axes]) -> VerdictSpec | None:
    """The config's verdict with its metrics and its rivals."""
    if not config.verdict:
        return None
    verdict = _selected(config.verdict, config, cells, times=False)
    chosen = _chosen(verdict, cells)
    named = [verdict.method, *filter(None, [verdict.baseline]), *(verdict.rivals or [])]
    for name in named:
        level("method", name, chosen)
        if named.count(name) > 1:
            raise InputError(f"{name!r} has two parts in the verdict. Give it one.")
    others = [name for name in levels("method", chosen) if name not in named]
    return verdict if verdict.rivals is not None else verdict.model_copy(update={"rivals": others})


def shown_by(
    tables: list[TableSpec], figures: list[FigureSpec], cells: Sequence[Axes]
) -> Callable[[Axes], bool]:
    """The test of whether any table or figure has a score of a cell, or needs it.

    A figure of published scores draws what has run, and asks for nothing.
    """
    views = [(selector(t.where, cells), "method") for t in tables if t.kind != "datasets"]
    views += [(selector(f.where, cells), f.x or "method") for f in figures if f.kind != "published"]
    return lambda cell: any(axis in cell and is_selected(cell) for is_selected, axis in views)


def _default_tables(config: Config) -> list[TableSpec]:
    """A table for each metric and condition."""
    levels = ConditionGrid(config).values()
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
    if not scores or len(levels("dataset", cells)) < 2 or len(problems) == len(cells):
        return [], []
    tables = [TableSpec(name="ranks", kind="ranks", metric=scores)]
    wins = TableSpec(name="wins", kind="wins", metric=scores)
    if config.reference is not None and table_reference(wins, wins.rows, config, cells, cells):
        tables.append(wins)
    if len(cells) > _MOST_RANKED * len(problems):
        return tables, []
    where = {}
    if len({problem[1:] for problem in problems}) > _MOST_DIAGRAMS:
        varying = [axis for axis in PROBLEM[1:] if len(levels(axis, cells)) > 1]
        where = {axis: [cells[0][axis]] for axis in varying if axis in cells[0]}
    diagram = FigureSpec(name="ranks", kind="critical_difference", metric=scores[:1], where=where)
    return tables, [diagram]


def _selected(
    view: _Selected, config: Config, cells: Sequence[Axes], *, times: bool = True
) -> _Selected:
    """The view with its metrics, and with its `where` in the study's own values."""
    if view.where:
        check_axes(list(view.where), axes_of(cells))
    where = {axis: [level(axis, v, cells) for v in values] for axis, values in view.where.items()}
    if not any(selects(where, cell) for cell in cells):
        raise InputError("no cell meets all of 'where'. Remove a part of it.")
    shown = levels("method", list(filter(selector(where, cells), cells)))
    if lacking := [name for name in _named(view, cells) if name not in shown]:
        where["method"] = [*shown, *lacking]
    metrics = view.metric or config.metrics
    if not times or getattr(view, "kind", None) in ("wins", "published"):
        metrics = [metric for metric in metrics if not metric.is_time]
        if not metrics or (view.metric and view.metric != metrics):
            raise InputError("a time cannot be judged here. Name other metrics under 'metric'.")
    return view.model_copy(update={"where": where, "metric": metrics})


def _named(view: Selection, cells: Sequence[Axes]) -> list[Value]:
    """The methods that a view names outside its `where`, which must not hide them."""
    names: list[object] = []
    if isinstance(view, VerdictSpec):
        names = [view.method, view.baseline, *(view.rivals or [])]
    elif isinstance(view, TableSpec):
        names = [name for pair in view.pairs for name in pair]
        if view.reference != NO_REFERENCE and not _is_a_placed_step(view, cells):
            names.append(view.reference_place.get("method"))
    return [method for method in levels("method", cells) if method in names]


def _is_a_placed_step(table: TableSpec, cells: Sequence[Axes]) -> bool:
    """Whether the name of the reference is, like `cart`, that of a step which the table shows."""
    placed = [*table.rows, *table.columns]
    steps = [value for axis in placed if axis in ROLES for value in levels(axis, cells)]
    return "method" not in placed and table.reference in steps


def _chosen(view: Selection, cells: Sequence[Axes]) -> list[Axes]:
    return list(filter(selector(view.where, cells), cells))


def _lay_out_table(table: TableSpec, config: Config, cells: list[Axes]) -> TableSpec:
    placed = [*table.rows, *table.columns]
    check_axes(placed, [*axes_of(cells), "metric"])
    chosen = _chosen(table, cells)
    if table.kind == "test":
        return _lay_out_test(table, chosen)
    # The name of a method of the grid repeats its steps, and would leave such a table half empty.
    by_steps = not config.methods and "method" not in placed and any(a in ROLES for a in placed)
    places = list(map(_nameless, chosen)) if by_steps else chosen
    if table.kind in ACROSS_DATA_SETS:
        rows, columns = _across_data_sets(table, table.rows, table.columns, places)
        if table.kind in RANKING_KINDS:
            _check_rankable(rows, chosen)
    else:
        rows = [*table.rows, *separating(placed, places), *_metric(table, placed)]
        columns = table.columns
    table = table.model_copy(update={"rows": rows, "columns": columns})
    reference = table_reference(table, placed, config, chosen, cells)
    if table.kind == "wins" and not reference:
        raise InputError(
            "a table of wins needs a 'reference' and another method. The step none is written "
            "with its axis, as in {sampler: none}."
        )
    if reference and list(reference) == ["method"]:
        if table.kind == "wins" and "method" not in (*rows, *columns):
            rows = [*rows, "method"]
        return table.model_copy(update={"reference": reference["method"], "rows": rows})
    return table.model_copy(update={"reference": reference})


def _nameless(cell: Axes) -> Axes:
    return {axis: value for axis, value in cell.items() if axis != "method"}


def _lay_out_test(table: TableSpec, cells: list[Axes]) -> TableSpec:
    placed, methods = [*table.rows, *table.columns], levels("method", cells)
    pairs = [[level("method", name, cells) for name in pair] for pair in table.pairs]
    pairs = pairs or list(map(list, combinations(methods, 2)))
    if not pairs:
        raise InputError("a test needs two methods.")
    paired = [method for method in methods if any(method in pair for pair in pairs)]
    rows = list(table.rows) if "method" in placed else [*table.rows, "method"]
    # A test pools the data sets, unless they are placed.
    rows += separating([*placed, "dataset", "method"], [c for c in cells if c["method"] in paired])
    rows += _metric(table, placed)
    where = table.where | {"method": paired}
    return table.model_copy(update={"pairs": pairs, "where": where, "rows": rows})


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
    varying = [axis for axis in PROBLEM[1:] if len(levels(axis, cells)) > 1]
    where = [*(axis for axis in varying if axis not in where), *where, *_metric(view, where)]
    return [*who, *separating(["dataset", *who, *where], cells)], where


def _check_rankable(who: list[str], cells: list[Axes]) -> None:
    if len({tuple(map(cell.get, who)) for cell in cells}) < 2:
        raise InputError("ranks need two methods.")


def _lay_out_figure(figure: FigureSpec, config: Config, cells: list[Axes]) -> FigureSpec:
    chosen = _chosen(figure, cells)
    panels = figure.panels
    if panels is None:
        few = figure.kind == "distribution" and len(levels("dataset", chosen)) <= _MOST_PANELS
        panels = ["dataset"] * (figure.kind == "line" or few)
    x = [] if figure.x is None else [figure.x]
    placed = [*x, *figure.lines, *panels]
    check_axes(x, axes_of(cells))
    check_axes(placed, [*axes_of(cells), "metric"])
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
