"""The shipped study that a config names under `paper`, and where the config departs from it."""

from typing import TYPE_CHECKING, Any

from imbrun.data.spec import DataSpec
from imbrun.errors import InputError
from imbrun.methods.registry import ROLES, Role
from imbrun.protocol.conditions import CONDITIONS, Level, Levels
from imbrun.study.conditions import ConditionGrid
from imbrun.study.config import Config, read_config
from imbrun.study.document import Document
from imbrun.study.grid import NamedMethod, axis_value, expand_methods
from imbrun.study.record import LEAK, PROBLEM, AgainstPaper
from imbrun.study.shipped import paper_configs
from imbrun.study.views.axes import levels
from imbrun.study.views.selection import Axes, is_at
from imbrun.study.views.specs import Selection

if TYPE_CHECKING:
    from imbrun.study.plan import Cell

#: The keys of a table, a figure or a verdict that name no cell.
_NAMING_NO_CELL = {"title", "note", "size", "within", "metric", "mean_row"}


class Paper:
    """A paper's study as it ships. Its printed figures hold for that study's problems only."""

    def __init__(self, name: str) -> None:
        [path] = paper_configs([name]).values()
        document = Document.read(path)
        self._config = config = read_config(document)
        self._variants = expand_methods(document, config)
        # Printed figures find their data set in any letter case.
        self._datasets = {str(spec.label or spec.name).casefold(): spec for spec in config.dataset}
        grid = ConditionGrid(config)
        #: The options of its conditions that are axes of its study.
        self.option_axes = grid.swept
        self._levels = [_by_key(point.levels) for point in grid]
        views = [*(config.tables or []), *(config.figures or []), config.verdict]
        self._views = [view.model_dump(exclude=_NAMING_NO_CELL) for view in views if view]

    @property
    def step_axes(self) -> list[Role]:
        """The steps that are axes of its study, and so of its tables and printed figures."""
        return [role for role in ROLES if role in self._variants[0].axes]

    def added_methods(self, cells: list[Axes]) -> list[str]:
        """The methods of these cells that its study lacks."""
        own = {variant.name for variant in self._variants}
        return [str(name) for name in levels("method", cells) if name not in own]

    def has_view(self, view: Selection) -> bool:
        """Whether a table, a figure or a verdict is its own, and selects the same cells."""
        return view.model_dump(exclude=_NAMING_NO_CELL) in self._views

    def on_its_axes(self, variant: NamedMethod) -> NamedMethod:
        """One of its methods on the axes that the paper sweeps, even if a study has fixed them."""
        swept = [axis for own in self._variants if own.name == variant.name for axis in own.axes]
        axes = dict(variant.axes)
        for step in variant.method.steps:
            params = step.entry.defaults() | step.params
            axes |= {a: axis_value(params[a]) for a in swept if a in params and a not in axes}
        return variant._replace(axes=axes)

    def not_among(self, variants: list[NamedMethod]) -> list[NamedMethod]:
        """Those of its methods, and of their settings, that a study lacks."""
        return [
            own
            for own in self._variants
            if not any(v.name == own.name and is_at(own.axes, v.axes) for v in variants)
        ]

    def check_additions_run(self, planned: list["Cell"], shown: list["Cell"]) -> None:
        """Refuse a data set, a setting or a level that a user has added and no table shows."""
        running = {addition for cell in shown for addition in self._additions(cell)}
        idle = [
            added for cell in planned for added in self._additions(cell) if added not in running
        ]
        if idle:
            raise InputError(
                f"no table or figure shows {idle[0]}, so it would not run. Add it to a table's "
                "'where', or remove 'cells: shown' to run every combination."
            )

    def _additions(self, cell: "Cell") -> list[str]:
        found = [f"{key} {cell.axes.get(key)}" for key in self._other_levels(cell.levels)]
        if cell.dataset.casefold() not in self._datasets:
            found.append(f"the data set {cell.dataset}")
        name = cell.axes["method"]
        if not any(own.name == name and is_at(own.axes, cell.axes) for own in self._variants):
            found.append(f"{name} with the classifier {cell.method.classifier.name}")
        return found

    def compared(
        self,
        config: Config,
        specs: dict[str, DataSpec],
        cells: list["Cell"],
        not_run: list[Axes],
        left_out: list[str],
    ) -> AgainstPaper:
        """Where a study, whose data sets have these specs, differs from the paper's."""
        other_problems, departures, fewer_repeats = [], [], []
        for cell in {(cell.dataset, cell.levels, cell.leaky): cell for cell in cells}.values():
            if not (theirs := self._datasets.get(cell.dataset.casefold())):
                continue  # A further data set has no printed figures.
            own = specs[cell.dataset]
            if found := self._departures(config, cell, _same_data(own, theirs)):
                other_problems.append({a: cell.axes[a] for a in PROBLEM if a in cell.axes})
                departures += found
            elif _repeats(config, own) < _repeats(self._config, theirs):
                fewer_repeats.append(cell.dataset)
        return AgainstPaper(
            added_methods=self.added_methods([cell.axes for cell in cells]),
            not_run=[dict(axes) for axes in not_run],
            other_problems=other_problems,
            departures=list(dict.fromkeys(departures)),
            fewer_repeats=list(dict.fromkeys(fewer_repeats)),
            left_out=left_out,
        )

    def _departures(self, config: Config, cell: "Cell", has_same_data: bool) -> list[str]:
        """What makes a cell's problem another than the paper's."""
        found = [] if has_same_data else [f"the data set {cell.dataset}"]
        if _split(config) != _split(self._config):
            found.append("the splits")
        if cell.leaky not in self._config.protocol.preprocess_before_split:
            found.append(LEAK)
        return found + self._other_levels(cell.levels)

    def _other_levels(self, levels: Levels) -> list[str]:
        """The conditions that are at a level which the paper lacks."""
        own = _by_key(levels)
        return [k for k in CONDITIONS if all(own.get(k) != at.get(k) for at in self._levels)]


def _by_key(levels: Levels) -> dict[str, Level]:
    return {level.key: level for level in levels}


def _same_data(first: DataSpec, second: DataSpec) -> bool:
    aside = {"label", "note", "repeats"}
    return first.model_dump(exclude=aside) == second.model_dump(exclude=aside)


def _repeats(config: Config, spec: DataSpec) -> int:
    return spec.repeats or config.protocol.repeats


def _split(config: Config) -> dict[str, Any]:
    """More repeats, like another seed, estimate the same figure."""
    return config.protocol.model_dump(exclude={"repeats", LEAK})
