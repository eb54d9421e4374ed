"""A checked config with its data, expanded into cells. Nothing has been fitted yet."""

from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from imbrun.arrays import UNLABELLED
from imbrun.data.classes import find_class
from imbrun.data.dataset import Dataset
from imbrun.data.downloads import UnavailableError
from imbrun.data.load import expand, load
from imbrun.errors import InputError
from imbrun.protocol.damage import Damage
from imbrun.protocol.splits import Scheme
from imbrun.study.config import Config, read_config
from imbrun.study.document import Document, Source
from imbrun.study.grid import NamedMethod, axis_value, expand_methods
from imbrun.study.limits import check_size
from imbrun.study.method import Method, Step, Tune
from imbrun.study.published import read_published
from imbrun.study.record import AXES, LEAK, Printed, Value, axes_of
from imbrun.study.views.figures import FigureSpec
from imbrun.study.views.resolve import resolve_views, shown_by
from imbrun.study.views.selection import Axes
from imbrun.study.views.tables import TableSpec

#: A quick run has at most this many hold-outs, or folds in one round, and about these rows.
QUICK_SPLITS, QUICK_ROWS, QUICK_CLASS_ROWS = 3, 400, 20


class Cell(NamedTuple):
    """One method on one data set under one condition."""

    dataset: str
    label_ratio: float
    damage: Damage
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
    #: How often the protocol is repeated on each data set.
    repeats: dict[str, int]
    variants: list[NamedMethod]
    cells: list[Cell]
    axes: list[str]
    tables: list[TableSpec]
    figures: list[FigureSpec]
    published: list[Printed]
    #: Where the config's paths start, if it names any file.
    folder: Path | None
    #: The config's file, unless it is a mapping.
    path: Path | None

    def scheme(self, dataset: Dataset) -> Scheme:
        """How one repeat splits a data set."""
        if dataset.folds is not None:
            return Scheme(int(dataset.folds.max()) + 1)
        folds = self.config.protocol.folds or 1
        return Scheme(
            min(folds, QUICK_SPLITS) if self.quick else folds, self.config.protocol.test_size
        )


def make_plan(
    source: Source | Document, *, quick: bool = False, skip_unavailable: bool = False
) -> Plan:
    """Check a config, load its data and expand its grid, or raise `InputError`."""
    document = source if isinstance(source, Document) else Document.read(source)
    config = read_config(document)
    variants = expand_methods(document, config)
    leaks = list(dict.fromkeys(config.protocol.preprocess_before_split))
    if any(leaks) and any(variant.method.tuning for variant in variants):
        message = "tuning needs untouched rows to judge by. Use a sweep, or a study of its own."
        raise document.error(("protocol", "preprocess_before_split"), message)
    n_pollutions = sum(len(pollution.sigma) for pollution in config.pollution)
    n_conditions = len(config.label_ratio) * len(config.missing_rate) * n_pollutions * len(leaks)
    with document.at("dataset"):
        check_size("cells", n_conditions * len(variants) * len(config.dataset))
    datasets, repeats = _load_datasets(document, config, quick, skip_unavailable)
    with document.at("protocol"):
        check_size("cells", n_conditions * len(variants) * len(datasets))
        n_splits = sum(repeats.values()) * (config.protocol.folds or 1)
        check_size("trials", n_conditions * len(variants) * n_splits)

    damages = dict.fromkeys(
        Damage(missing_rate, pollution.rate, sigma if pollution.rate else 0.0)
        for missing_rate, pollution in product(config.missing_rate, config.pollution)
        for sigma in pollution.sigma
    )
    sigma_varies = len({damage.sigma for damage in damages if damage.pollution}) > 1
    cells = []
    for name, label_ratio, damage, leaky, variant in product(
        datasets, config.label_ratio, damages, leaks, variants
    ):
        place = name, label_ratio, damage.missing_rate, damage.pollution, variant.name
        axes: dict[str, Value] = dict(zip(AXES, place, strict=True))
        if sigma_varies and damage.pollution:
            axes["sigma"] = damage.sigma
        if any(leaks):
            axes[LEAK] = axis_value(leaky)
        with document.at("methods" if config.methods else "classifier", variant.name):
            method = _for_dataset(variant.method, datasets[name])
        cells.append(
            Cell(name, label_ratio, damage, leaky, repeats[name], method, axes | variant.axes)
        )

    places: list[Axes] = [cell.axes for cell in cells]
    all_axes = axes_of(places)
    tables, figures = resolve_views(document, config, places)
    if config.cells == "shown":
        with document.at("cells"):
            is_shown = shown_by(tables, figures, places)
            cells = [cell for cell in cells if is_shown(cell.axes)]
            if not cells:
                raise InputError("no table or figure shows a score, so nothing would run.")
    with document.at("published"):
        path = config.published and document.folder / config.published
        published = read_published(path, all_axes) if path else []
    names_files = any(spec.path for spec in config.dataset) or any(
        variant.method.has_plugin for variant in variants
    )
    views = tables, figures, published
    folder = document.folder if names_files else None
    return Plan(
        config, quick, datasets, repeats, variants, cells, all_axes, *views, folder, document.path
    )


def _load_datasets(
    document: Document, config: Config, quick: bool, skip_unavailable: bool
) -> tuple[dict[str, Dataset | str], dict[str, int]]:
    """Each data set, or why it cannot be had, and its repeats."""
    datasets: dict[str, Dataset | str] = {}
    repeats, most = {}, QUICK_SPLITS if config.protocol.kind == "holdout" else 1
    for at, entry in enumerate(config.dataset):
        with document.at("dataset", at):
            for spec in expand(entry):
                found: Dataset | str
                try:
                    found = load(spec, document.folder)
                    found = found.thinned(QUICK_ROWS, QUICK_CLASS_ROWS) if quick else found
                    _check_splittable(found, config)
                    name = found.name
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
                wanted = spec.repeats or config.protocol.repeats
                datasets[name], repeats[name] = found, min(wanted, most) if quick else wanted
    return datasets, repeats


def _check_splittable(dataset: Dataset, config: Config) -> None:
    protocol, known = config.protocol, dataset.y != UNLABELLED
    if dataset.folds is not None:
        if protocol.kind == "holdout":
            raise InputError(
                f"{dataset.name} brings its own folds. Use the kind kfold, or give it fold: none."
            )
        # Rows of the fold -1 always train, so with them one fold is enough.
        found = set(dataset.folds[known].tolist())
        if len(found) < 2 or not found.issuperset(range(dataset.folds.max() + 1)):
            raise InputError("'fold' must give at least two folds, each with labelled rows.")
        return
    unit, n_units = "labelled rows", int(known.sum())
    if dataset.groups is not None:
        unit, n_units = "groups", len(np.unique(dataset.groups[known]))
    elif dataset.copies is not None:
        unit, n_units = "different labelled rows", len(np.unique(dataset.copies[known]))
    if n_units < (needed := protocol.folds or 2):
        raise InputError(
            f"{dataset.name} has {n_units} {unit}, and the protocol needs at least {needed}."
        )
    if protocol.kind == "holdout" and sum(count > 1 for count in dataset.class_counts) < 2:
        raise InputError(
            f"{dataset.name} needs two classes of two rows for a hold-out. Use the kind kfold."
        )


def _for_dataset(method: Method, dataset: Dataset | str) -> Method:
    """The method with the class names among its parameters as the numbers that it will see."""
    if isinstance(dataset, str):
        return method
    classes = dataset.classes

    def numbered(name: str, value: Any) -> Any:
        if isinstance(value, Tune):
            return Tune(tuple(numbered(name, listed) for listed in value.values))
        if isinstance(value, Step) and value.params:
            return replace(value, params={k: numbered(k, v) for k, v in value.params.items()})
        if isinstance(value, dict) and name in ("class_weight", "sampling_strategy"):
            others = dict.fromkeys(range(len(classes)), 1) if name == "class_weight" else {}
            return others | {find_class(label, classes): item for label, item in value.items()}
        return value

    return method._replace(**{step.role: numbered(step.role, step) for step in method.steps})
