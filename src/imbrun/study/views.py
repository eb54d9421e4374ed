"""Tables and figures, checked against the study's axes and laid out so that no cells merge."""

from collections.abc import Mapping, Sequence
from itertools import combinations, product
from typing import Any

from imbrun.errors import InputError, suggest
from imbrun.study.config import Config, FigureSpec, MetricSpec, TableSpec, View
from imbrun.study.document import Document
from imbrun.study.grid import axis_value
from imbrun.study.record import CONDITIONS, Value, selects, show

Axes = Mapping[str, Value]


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
                resolved[view.file_stem.casefold()] = lay_out(
                    _selected(view, config.metrics, cells), cells
                )
        return list(resolved.values())

    return (
        resolve("tables", config.tables or _default_tables(config), _lay_out_table),
        resolve("figures", config.figures, _lay_out_figure),
    )


def is_shown(cell: Axes, tables: list[TableSpec], figures: list[FigureSpec]) -> bool:
    """Whether any table or figure has a score of this cell."""
    views = [*(t for t in tables if t.kind != "datasets"), *(f for f in figures if f.x in cell)]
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


def _selected(view: View, metrics: list[MetricSpec], cells: list[Axes]) -> View:
    """The view with its metrics, and with its `where` in the study's own values."""
    _check_axes(list(view.where), _axes_of(cells))
    where = {axis: [_level(axis, v, cells) for v in values] for axis, values in view.where.items()}
    if not any(selects(where, cell) for cell in cells):
        raise InputError("no cell meets all of 'where'. Remove a part of it.")
    return view.model_copy(update={"where": where, "metric": view.metric or metrics})


def _lay_out_table(table: TableSpec, cells: list[Axes]) -> TableSpec:
    placed = [*table.rows, *table.columns]
    _check_axes(placed, [*_axes_of(cells), "metric"])
    chosen = [cell for cell in cells if selects(table.where, cell)]
    update: dict[str, Any] = {}
    if table.kind == "test":
        methods = list(dict.fromkeys(cell["method"] for cell in chosen))
        pairs = [[_level("method", name, chosen) for name in pair] for pair in table.pairs]
        update["pairs"] = pairs = pairs or list(map(list, combinations(methods, 2)))
        if not pairs:
            raise InputError("a test needs two methods.")
        paired = [method for method in methods if any(method in pair for pair in pairs)]
        update["where"] = table.where | {"method": paired}
        chosen = [cell for cell in chosen if cell["method"] in paired]
        # A test pools the data sets, unless they are placed.
        further = ["method"] * ("method" not in placed)
        further += _separating([*placed, "dataset", "method"], chosen)
    else:
        further = _separating(placed, chosen)
    return table.model_copy(
        update=update | {"rows": [*table.rows, *further, *_metric(table, placed)]}
    )


def _lay_out_figure(figure: FigureSpec, cells: list[Axes]) -> FigureSpec:
    placed = [figure.x, *figure.lines, *figure.panels]
    _check_axes([figure.x], _axes_of(cells))
    _check_axes(placed, [*_axes_of(cells), "metric"])
    chosen = [cell for cell in cells if selects(figure.where, cell) and figure.x in cell]
    if not chosen:
        raise InputError(f"no cell that meets 'where' lies on the axis {figure.x!r}.")
    lines = [*figure.lines, *_separating(placed, chosen)]
    panels = [*_metric(figure, placed), *figure.panels]
    return figure.model_copy(update={"lines": lines, "panels": panels})


def _metric(view: View, placed: list[str]) -> list[str]:
    return ["metric"] if len(view.metric or []) > 1 and "metric" not in placed else []


def _axes_of(cells: list[Axes]) -> list[str]:
    return list(dict.fromkeys(axis for cell in cells for axis in cell))


def _check_axes(axes: list[str], known: list[str]) -> None:
    for axis in axes:
        if axis not in known:
            raise InputError(f"the study has no axis {axis!r}. {suggest(axis, known)}")
        if axes.count(axis) > 1:
            raise InputError(f"{axis!r} is placed twice, perhaps by a default. Set each direction.")


def _separating(placed: list[str], cells: list[Axes]) -> list[str]:
    """The further axes that it takes to give each cell a place of its own."""

    def n_places(axes: list[str]) -> int:
        return len({tuple(map(cell.get, axes)) for cell in cells})

    needed: list[str] = []
    for axis in _axes_of(cells):
        if n_places([*placed, *needed, axis]) > n_places([*placed, *needed]):
            needed.append(axis)
    return needed


def _level(axis: str, written: object, cells: list[Axes]) -> Value:
    levels = list(dict.fromkeys(cell[axis] for cell in cells if axis in cell))
    for value in (axis_value(written), str(written)):
        if value in levels:
            return value
    raise InputError(f"{axis} is never {written!r}. {suggest(written, map(show, levels))}")
