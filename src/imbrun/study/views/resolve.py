"""A config's tables, figures and claim, checked against the cells of its study."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from imbrun.errors import InputError
from imbrun.study.conditions import ConditionGrid
from imbrun.study.config import Config
from imbrun.study.document import Document
from imbrun.study.record import selects
from imbrun.study.views.axes import matching_levels
from imbrun.study.views.defaults import default_views
from imbrun.study.views.figures import FigureSpec, LineSpec
from imbrun.study.views.layout import Layout
from imbrun.study.views.references import read_reference
from imbrun.study.views.selection import Axes, selector
from imbrun.study.views.specs import NO_REFERENCE, ClaimSpec, Selection, View
from imbrun.study.views.tables import TableSpec

_Selection = TypeVar("_Selection", bound=Selection)
_View = TypeVar("_View", bound=View)


def resolve_views(
    document: Document, config: Config, cells: list[Axes]
) -> tuple[list[TableSpec], list[FigureSpec]]:
    """Each table and figure with its metrics, and with the axes that tell its cells apart."""
    study = Layout(config, cells, cells)
    if config.reference is not None and config.reference != NO_REFERENCE:
        with document.at("reference"):
            read_reference(config.reference, cells)
    tables, figures = config.tables, config.figures
    if tables is None:
        tables, default_figures = default_views(study)
        figures = default_figures if figures is None else figures
    tables = _laid_out(document, "tables", tables, study)
    figures = _laid_out(document, "figures", [_along_one(f, config) for f in figures or []], study)
    if config.verdict:
        with document.at("verdict"):
            is_shown = shown_by(tables, figures, cells)
            running = [cell for cell in cells if config.cells == "all" or is_shown(cell)]
            resolve_claim(config, running)
    return tables, figures


def _along_one(figure: FigureSpec, config: Config) -> FigureSpec:
    """Where conditions vary one at a time, a line leaves out those that it does not name."""
    if not isinstance(figure, LineSpec):
        return figure
    named = [figure.x, *figure.lines, *(figure.panels or []), *figure.where]
    where = figure.where | ConditionGrid(config).held_still(named)
    return figure.model_copy(update={"where": where})


def resolve_claim(config: Config, cells: Sequence[Axes]) -> ClaimSpec | None:
    """The claim under the config's `verdict`, with its metrics and its rivals."""
    if not config.verdict:
        return None
    claim, layout = _select(config.verdict, Layout(config, cells, cells))
    named = claim.named_methods(layout)
    for name in named:
        layout.level("method", name)
        if named.count(name) > 1:
            raise InputError(f"{name!r} has two parts in the verdict. Give it one.")
    if claim.rivals is not None:
        return claim
    others = [name for name in layout.levels("method") if name not in named]
    return claim.model_copy(update={"rivals": others})


def shown_by(
    tables: list[TableSpec], figures: list[FigureSpec], cells: Sequence[Axes]
) -> Callable[[Axes], bool]:
    """A function that says whether any table or figure needs a cell."""
    views = [(view, selector(view.where, cells)) for view in (*tables, *figures)]
    return lambda cell: any(view.needs(cell) and is_selected(cell) for view, is_selected in views)


def _laid_out(document: Document, key: str, views: Sequence[_View], study: Layout) -> list[_View]:
    by_file: dict[str, _View] = {}
    for at, view in enumerate(views):
        with document.at(key, at):
            if view.file_stem.casefold() in by_file:
                raise InputError(f"two {key} would be saved as {view.file_stem!r}. Rename one.")
            selected, layout = _select(view, study)
            by_file[view.file_stem.casefold()] = selected.laid_out(layout)
    return list(by_file.values())


def _select(spec: _Selection, study: Layout) -> tuple[_Selection, Layout]:
    """The spec with its metrics and with `where` in the study's own values, and what it selects."""
    if spec.where:
        study.check_axes(list(spec.where), or_metric=False)
    where = {
        axis: [found for value in values for found in matching_levels(axis, value, study.cells)]
        for axis, values in spec.where.items()
    }
    if not any(selects(where, cell) for cell in study.cells):
        raise InputError("no cell meets all of 'where'. Remove a part of it.")
    chosen = study.only(selector(where, study.cells))
    shown, named = chosen.levels("method"), spec.named_methods(study)
    hidden = [name for name in study.levels("method") if name in named and name not in shown]
    if hidden:
        where["method"] = [*shown, *hidden]
        chosen = study.only(selector(where, study.cells))

    metrics = spec.metric or study.config.metrics
    if not spec.takes_times:
        metrics = [metric for metric in metrics if not metric.is_time]
        if not metrics or (spec.metric and spec.metric != metrics):
            raise InputError("a time cannot be judged here. Name other metrics under 'metric'.")
    layout = Layout(study.config, study.cells, chosen.cells, len(metrics))
    return spec.model_copy(update={"where": where, "metric": metrics}), layout
