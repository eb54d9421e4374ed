"""The tables of a study: checked against its axes, and laid out so that no cells are merged."""

from collections.abc import Mapping
from itertools import product

from imbrun.errors import InputError, suggest
from imbrun.study.config import Config, MetricSpec, TableSpec
from imbrun.study.document import Document
from imbrun.study.grid import axis_value
from imbrun.study.record import CONDITIONS, Value, selects, show

Axes = Mapping[str, Value]


def resolve_tables(document: Document, config: Config, cells: list[Axes]) -> list[TableSpec]:
    """Each table with its metrics, and with the axes that tell its cells apart."""
    tables: dict[str, TableSpec] = {}
    for at, table in enumerate(config.tables or _default_tables(config)):
        with document.at("tables", at):
            if table.file_stem.casefold() in tables:
                raise InputError(f"two tables would be saved as {table.file_stem!r}. Rename one.")
            tables[table.file_stem.casefold()] = _resolve(table, config.metrics, cells)
    return list(tables.values())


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


def _resolve(table: TableSpec, metrics: list[MetricSpec], cells: list[Axes]) -> TableSpec:
    known = list(dict.fromkeys(axis for cell in cells for axis in cell))
    placed = [*table.rows, *table.columns]
    for axis in (*table.where, *placed):
        if axis not in known and not (axis == "metric" and axis not in table.where):
            raise InputError(f"the study has no axis {axis!r}. {suggest(axis, known)}")
        if placed.count(axis) > 1:
            raise InputError(f"{axis!r} is in both 'rows' and 'columns'. Set each of them.")

    where = {axis: [_level(axis, v, cells) for v in values] for axis, values in table.where.items()}
    chosen = [cell for cell in cells if selects(where, cell)]
    if not chosen:
        raise InputError("no cell meets all of 'where'. Remove a part of it.")
    metrics = table.metric or metrics
    rows = [*table.rows, *_separating(placed, known, chosen)]
    rows += ["metric"] if len(metrics) > 1 and "metric" not in placed else []
    return table.model_copy(update={"where": where, "metric": metrics, "rows": rows})


def _separating(placed: list[str], known: list[str], cells: list[Axes]) -> list[str]:
    """The further axes that it takes to give each cell a place of its own."""

    def n_places(axes: list[str]) -> int:
        return len({tuple(map(cell.get, axes)) for cell in cells})

    needed: list[str] = []
    for axis in known:
        if n_places([*placed, *needed, axis]) > n_places([*placed, *needed]):
            needed.append(axis)
    return needed


def _level(axis: str, written: object, cells: list[Axes]) -> Value:
    levels = list(dict.fromkeys(cell[axis] for cell in cells if axis in cell))
    for value in (axis_value(written), str(written)):
        if value in levels:
            return value
    raise InputError(f"{axis} is never {written!r}. {suggest(written, map(show, levels))}")
