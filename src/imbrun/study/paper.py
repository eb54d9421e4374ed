"""The shipped study that a config names under `paper`, and where the config departs from it."""

from typing import Any

from imbrun.data.spec import DataSpec
from imbrun.methods.registry import ROLES, Role
from imbrun.protocol.conditions import CONDITIONS, Level, Levels
from imbrun.study.conditions import ConditionGrid
from imbrun.study.config import Config, read_config
from imbrun.study.document import Document
from imbrun.study.grid import NamedMethod, expand_methods
from imbrun.study.record import LEAK
from imbrun.study.shipped import paper_configs
from imbrun.study.views.specs import Selection


class Paper:
    """A paper's study as it ships. Its printed figures hold for that study's problems only."""

    def __init__(self, name: str) -> None:
        [path] = paper_configs([name]).values()
        document = Document.read(path)
        self.config = read_config(document)
        self._variants = expand_methods(document, self.config)
        grid = ConditionGrid(self.config)
        #: The options of its conditions that are axes of its study.
        self.option_axes = grid.swept
        self._levels = [_by_key(point.levels) for point in grid]
        views = [*(self.config.tables or []), *(self.config.figures or []), self.config.verdict]
        self._views = [view.model_dump() for view in views if view]

    @property
    def step_axes(self) -> list[Role]:
        """The steps that are axes of its study, and so of its tables and printed figures."""
        return [role for role in ROLES if role in self._variants[0].axes]

    def has_method(self, name: object) -> bool:
        """Whether its study has a method of this name."""
        return any(variant.name == name for variant in self._variants)

    def has_view(self, view: Selection) -> bool:
        """Whether a table, a figure or a verdict is its own, unedited."""
        return view.model_dump() in self._views

    def not_among(self, variants: list[NamedMethod]) -> list[NamedMethod]:
        """Those of its methods, and of their settings, that a study lacks."""
        return [
            own
            for own in self._variants
            if not any(v.name == own.name and own.axes.items() <= v.axes.items() for v in variants)
        ]

    def departures(self, config: Config, dataset: str, levels: Levels, leaky: bool) -> list[str]:
        """What makes a problem another than the paper's. A further data set has no figures."""
        theirs = [spec for spec in self.config.dataset if dataset == (spec.label or spec.name)]
        if not theirs:
            return []
        found = []
        if not any(_same_data(theirs[0], spec) for spec in config.dataset):
            found.append(f"the data set {dataset}")
        if _split(config) != _split(self.config):
            found.append("the splits")
        if leaky not in self.config.protocol.preprocess_before_split:
            found.append(LEAK)
        own = _by_key(levels)
        return found + [
            key for key in CONDITIONS if all(own.get(key) != at.get(key) for at in self._levels)
        ]


def _by_key(levels: Levels) -> dict[str, Level]:
    return {level.key: level for level in levels}


def _same_data(first: DataSpec, second: DataSpec) -> bool:
    aside = {"note", "repeats"}
    return first.model_dump(exclude=aside) == second.model_dump(exclude=aside)


def _split(config: Config) -> dict[str, Any]:
    """More repeats, like another seed, estimate the same figure."""
    return config.protocol.model_dump(exclude={"repeats", LEAK})
