"""A checked config with its data, expanded into cells. Nothing has been fitted yet."""

from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from imbrun.data.classes import find_class
from imbrun.data.dataset import Dataset
from imbrun.data.downloads import UnavailableError
from imbrun.data.load import expand, load
from imbrun.data.spec import DataSpec
from imbrun.errors import InputError
from imbrun.methods.features import feature_places
from imbrun.protocol.conditions import Levels
from imbrun.protocol.splits import Split
from imbrun.remembered import remembering
from imbrun.study.conditions import ConditionGrid, GridPoint
from imbrun.study.config import Config, read_config
from imbrun.study.document import Document, Source
from imbrun.study.grid import NamedMethod, axis_value, expand_methods
from imbrun.study.limits import check_size
from imbrun.study.method import Method, Step, Tune
from imbrun.study.paper import Paper
from imbrun.study.published import read_published
from imbrun.study.record import LEAK, PROBLEM, AgainstPaper, Printed, Value, axes_of
from imbrun.study.splitting import with_split, with_split_defaults
from imbrun.study.views.figures import FigureSpec
from imbrun.study.views.resolve import resolve_views, shown_by
from imbrun.study.views.selection import Axes
from imbrun.study.views.specs import ClaimSpec
from imbrun.study.views.tables import TableSpec

#: A quick run has about this many rows, but this many of a small class.
QUICK_ROWS, QUICK_CLASS_ROWS = 400, 20


class Cell(NamedTuple):
    """One method on one data set under one condition."""

    dataset: str
    levels: Levels
    leaky: bool
    repeats: int
    method: Method
    axes: dict[str, Value]


@dataclass(frozen=True)
class Plan:
    """All that a study will run and report."""

    config: Config
    quick: bool
    #: A data set that cannot be had stands as the reason.
    datasets: dict[str, Dataset | str]
    #: How each data set is split, and how often.
    splits: dict[str, Split]
    repeats: dict[str, int]
    variants: list[NamedMethod]
    cells: list[Cell]
    axes: list[str]
    #: Those whose values the config wrote as percentages.
    percent_axes: list[str]
    tables: list[TableSpec]
    figures: list[FigureSpec]
    claim: ClaimSpec | None
    published: list[Printed]
    against_paper: AgainstPaper | None
    #: Where the config's paths start, if it names any file.
    folder: Path | None
    #: The config's file, unless it is a mapping.
    path: Path | None


@remembering()
def make_plan(
    source: Source | Document, *, quick: bool = False, skip_unavailable: bool = False
) -> Plan:
    """Check a config, load its data and expand its grid, or raise `InputError`."""
    document = source if isinstance(source, Document) else Document.read(source)
    config = with_split_defaults(read_config(document))
    with document.at("paper"):
        paper = Paper(config.paper) if config.paper else None
    variants = expand_methods(document, config, paper.step_axes if paper else ())
    if paper:
        variants = list(map(paper.on_its_axes, variants))
    leaks = list(dict.fromkeys(config.protocol.preprocess_before_split))
    if any(leaks) and any(variant.method.tuning for variant in variants):
        message = "tuning needs untouched rows to judge by. Use a sweep, or a study of its own."
        raise document.error(("protocol", "preprocess_before_split"), message)
    grid = ConditionGrid(config, paper.option_axes if paper else ())
    n_per_dataset = grid.size * len(leaks) * len(variants)
    with document.at("dataset"):
        check_size("cells", n_per_dataset * len(config.dataset))
    grid.check(document, leaky=any(leaks))
    skip_unavailable = skip_unavailable or paper is not None  # Few readers have all its data.
    datasets, specs, splits, repeats = _load_datasets(document, config, quick, skip_unavailable)
    with document.at("protocol"):
        check_size("cells", n_per_dataset * len(datasets))
        check_size("trials", n_per_dataset * sum(repeats[n] * s.n_folds for n, s in splits.items()))

    def axes_at(dataset: str, point: GridPoint, leaky: bool, own: NamedMethod) -> dict[str, Value]:
        axes = {"dataset": dataset, **point.axes, "method": own.name, **point.option_axes}
        if any(leaks):
            axes[LEAK] = axis_value(leaky)
        return axes | own.axes

    cells = []
    for name, point, leaky, variant in product(datasets, grid, leaks, variants):
        with document.at("methods" if config.methods else "classifier", variant.name):
            method = _for_dataset(variant.method, datasets[name])
        axes = axes_at(name, point, leaky, variant)
        cells.append(Cell(name, point.levels, leaky, repeats[name], method, axes))
    lacking = paper.not_among(variants) if paper else []
    not_run: list[Axes] = [axes_at(*place) for place in product(datasets, grid, leaks, lacking)]

    places: list[Axes] = [cell.axes for cell in cells]
    all_axes = axes_of([*places, *not_run])
    views = resolve_views(document, config, places, paper, not_run)
    if config.cells == "shown":
        with document.at("cells"):
            is_shown = shown_by(views.tables, views.figures, places)
            planned, cells = cells, [cell for cell in cells if is_shown(cell.axes)]
            if not cells:
                raise InputError("no table or figure shows a score, so nothing would run.")
            if paper:
                paper.check_additions_run(planned, cells)
    not_run = list(filter(shown_by(views.tables, [], not_run), not_run))
    with document.at("published"):
        path = config.published and document.folder / config.published
        known = [*all_axes, *PROBLEM] if paper else all_axes  # It may have dropped a condition.
        published = read_published(path, known) if path else []
    scored = [*views.tables, *views.figures, *([views.claim] if views.claim else [])]
    metrics = [*config.metrics, config.tuning.metric, *(m for v in scored for m in v.metric or [])]
    names_files = (
        any(spec.path or spec.test for spec in config.dataset)
        or any(variant.method.has_plugin for variant in variants)
        or any(metric.is_own for metric in metrics)
    )
    against_paper = paper.compared(config, specs, cells, not_run, views.left_out) if paper else None
    return Plan(
        config=config,
        quick=quick,
        datasets=datasets,
        splits=splits,
        repeats=repeats,
        variants=variants,
        cells=cells,
        axes=all_axes,
        percent_axes=sorted({axis for own in (*variants, *lacking) for axis in own.percent_axes}),
        tables=views.tables,
        figures=views.figures,
        claim=views.claim,
        published=published,
        against_paper=against_paper,
        folder=document.folder if names_files else None,
        path=document.path,
    )


def _load_datasets(
    document: Document, config: Config, quick: bool, skip_unavailable: bool
) -> tuple[dict[str, Dataset | str], dict[str, DataSpec], dict[str, Split], dict[str, int]]:
    """Each data set, or why it cannot be had, with its spec, its split and its repeats."""
    datasets: dict[str, Dataset | str] = {}
    specs, splits, repeats = {}, {}, {}
    protocol = config.protocol.quick() if quick else config.protocol
    for at, entry in enumerate(config.dataset):
        with document.at("dataset", at):
            for spec in expand(entry):
                found: Dataset | str
                split = protocol
                try:
                    found = load(spec, document.folder)
                    found = found.thinned(QUICK_ROWS, QUICK_CLASS_ROWS) if quick else found
                    name = found.name
                    found, split = with_split(found, protocol)
                except UnavailableError as error:
                    if not skip_unavailable:
                        raise
                    name, found = spec.label or spec.name or f"openml{spec.openml}", str(error)
                if name in datasets and spec.positive:
                    name = f"{name} ({'+'.join(spec.positive)})"
                if name in datasets:
                    raise InputError(
                        f"two data sets are named {name!r}. Remove one, or give it a 'label'."
                    )
                wanted = spec.repeats or protocol.repeats
                datasets[name], specs[name], splits[name] = found, spec, split
                repeats[name] = split.quick_repeats(wanted) if quick else wanted
    return datasets, specs, splits, repeats


def _for_dataset(method: Method, dataset: Dataset | str) -> Method:
    """The method with the names of classes and features among its parameters as numbers."""
    if isinstance(dataset, str):
        return method
    classes = dataset.classes
    is_co_training = any(step.name == "co_training" for step in method.steps)

    def numbered(name: str, value: Any) -> Any:
        if isinstance(value, Tune):
            return Tune(tuple(numbered(name, listed) for listed in value.values))
        if isinstance(value, Step) and value.params:
            return replace(value, params={k: numbered(k, v) for k, v in value.params.items()})
        if isinstance(value, list) and name == "views" and is_co_training:
            return [feature_places(view, dataset.features, dataset.X.shape[1]) for view in value]
        if isinstance(value, dict) and name in ("class_weight", "sampling_strategy"):
            others = dict.fromkeys(range(len(classes)), 1) if name == "class_weight" else {}
            return others | {find_class(label, classes): item for label, item in value.items()}
        return value

    return method._replace(**{step.role: numbered(step.role, step) for step in method.steps})
