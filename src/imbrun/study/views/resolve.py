"""A config's tables, figures and claim, checked against the cells of its study."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from imbrun.errors import InputError
from imbrun.study.conditions import ConditionGrid
from imbrun.study.config import Config
from imbrun.study.document import Document
from imbrun.study.paper import Paper
from imbrun.study.record import axes_of, selects
from imbrun.study.views.axes import matching_levels
from imbrun.study.views.defaults import default_views
from imbrun.study.views.figures import FigureSpec, LineSpec
from imbrun.study.views.fitting import fitted
from imbrun.study.views.layout import Layout
from imbrun.study.views.references import read_reference
from imbrun.study.views.selection import Axes, is_at, selector
from imbrun.study.views.specs import NO_REFERENCE, ClaimSpec, Selection, View
from imbrun.study.views.tables import ScoresSpec, TableSpec

_Selection = TypeVar("_Selection", bound=Selection)
_View = TypeVar("_View", bound=View)


class Views(NamedTuple):
    """Each table and figure with its metrics, and with the axes that tell its cells apart."""

    tables: list[TableSpec]
    figures: list[FigureSpec]
    claim: ClaimSpec | None
    #: The names of the paper's tables and figures that the study has no cells for.
    left_out: list[str]


def resolve_views(
    document: Document, config: Config, cells: list[Axes], paper: Paper | None, not_run: list[Axes]
) -> Views:
    """The views of a study with these cells. Those `not_run` are its paper's other methods'."""
    added = paper.added_methods(cells) if paper else []
    study = Layout(config, [*not_run, *cells], cells, added_methods=added)
    if config.reference is not None and config.reference != NO_REFERENCE:
        with document.at("reference"):
            read_reference(config.reference, study.all_cells)
    given_figures = [_along_one(figure, config) for figure in config.figures or []]
    tables, left_out = _laid_out(document, "tables", config.tables or [], study, paper)
    figures, figures_left_out = _laid_out(document, "figures", given_figures, study, paper)
    has_lost_all_scores = left_out and not any(isinstance(table, ScoresSpec) for table in tables)
    if config.tables is None or has_lost_all_scores:
        default_tables, default_figures = default_views(study)
        taken = {table.file_stem for table in tables}
        default_tables = [table for table in default_tables if table.file_stem not in taken]
        tables += _laid_out(document, "tables", default_tables, study, None)[0]
        if config.figures is None:
            figures = _laid_out(document, "figures", default_figures, study, None)[0]
    claim = None
    if config.verdict:
        is_shown = shown_by(tables, figures, cells)
        running = [cell for cell in cells if config.cells == "all" or is_shown(cell)]
        with document.at("verdict"):
            claim = _claim(config.verdict, Layout(config, running, running), paper)
    return Views(tables, figures, claim, left_out + figures_left_out)


def _along_one(figure: FigureSpec, config: Config) -> FigureSpec:
    """Where conditions vary one at a time, a line leaves out those that it does not name."""
    if not isinstance(figure, LineSpec):
        return figure
    named = [figure.x, *figure.lines, *(figure.panels or []), *figure.where]
    where = figure.where | ConditionGrid(config).held_still(named)
    return figure.model_copy(update={"where": where})


def _claim(given: ClaimSpec, study: Layout, paper: Paper | None) -> ClaimSpec | None:
    """The claim with its metrics and its rivals. A paper's lapses if its method is not run."""
    if paper and paper.has_view(given):
        running = study.levels("method")
        baseline = given.baseline if given.baseline in running else None
        rivals = [name for name in given.rivals or [] if name in running]
        each = given.each if given.each in axes_of(study.cells) else None
        given = given.model_copy(update={"baseline": baseline, "rivals": rivals, "each": each})
        try:
            return _claim(fitted(given, study), study, None)
        except InputError:
            return None
    claim, layout = _select(given, study)
    if claim.each == "method":
        raise InputError("a verdict compares methods, so it cannot be given for each method.")
    study.check_axes([claim.each] if claim.each else [], or_metric=False)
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


def _laid_out(
    document: Document, key: str, views: Sequence[_View], study: Layout, paper: Paper | None
) -> tuple[list[_View], list[str]]:
    """The views, and the names of those that are the paper's and do not fit the study."""
    by_file: dict[str, _View] = {}
    left_out = []
    for at, view in enumerate(views):
        with document.at(key, at):
            if view.file_stem.casefold() in by_file:
                raise InputError(f"two {key} would be saved as {view.file_stem!r}. Rename one.")
            is_the_paper_s = paper is not None and paper.has_view(view)
            try:
                by_file[view.file_stem.casefold()] = _lay_out(view, study, fit=is_the_paper_s)
            except InputError:
                if not is_the_paper_s:
                    raise
                left_out.append(view.name)
    return list(by_file.values()), left_out


def _lay_out(view: _View, study: Layout, *, fit: bool) -> _View:
    running = study.cells
    if isinstance(view, ScoresSpec):  # Only this kind shows the printed values of cells not run.
        study = replace(study, cells=study.all_cells)
    selected, layout = _select(fitted(view, study) if fit else view, study)
    if not any(map(selector(selected.where, running), running)):
        raise InputError("no method that is run meets all of 'where'. Remove a part of it.")
    if (
        fit
        and isinstance(selected, ScoresSpec)
        and study.added_methods
        and "method" not in selected.placed
    ):
        # Else the scores of an added method could pass for those of the paper's.
        selected = selected.model_copy(update={"rows": ["method", *selected.rows]})
    view = selected.laid_out(layout)
    if isinstance(view, ScoresSpec) and not any(is_at(view.reference_axes, c) for c in running):
        return view.model_copy(update={"reference": None})
    return view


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
    shown, named = chosen.levels("method"), [*spec.named_methods(study), *study.added_methods]
    hidden = [name for name in study.levels("method") if name in named and name not in shown]
    if hidden:
        where["method"] = [*shown, *hidden]
        chosen = study.only(selector(where, study.cells))

    metrics = spec.metric or study.config.metrics
    if not spec.takes_times:
        metrics = [metric for metric in metrics if not metric.is_time]
        if not metrics or (spec.metric and spec.metric != metrics):
            raise InputError("a time cannot be judged here. Name other metrics under 'metric'.")
    layout = Layout(study.config, study.all_cells, chosen.cells, len(metrics))
    return spec.model_copy(update={"where": where, "metric": metrics}), layout
