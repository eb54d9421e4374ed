"""The metrics that need a trial's predictions, for a new trial and for one that is stored."""

from typing import NamedTuple

import numpy as np

from imbrun.errors import InputError
from imbrun.metrics.bootstrap import fewest_tested, resamples
from imbrun.metrics.packing import pack_resampled
from imbrun.metrics.predictions import Predictions
from imbrun.metrics.scores import UndefinedError
from imbrun.metrics.table import RowMetric
from imbrun.store import Outcome
from imbrun.study.metrics import MetricSpec


class Scoring(NamedTuple):
    """What a study needs of each trial of a cell, beyond its confusion counts."""

    #: The metrics of the scores, and a user's.
    of_rows: tuple[MetricSpec, ...] = ()
    #: The metrics that are also needed on bootstrap resamples of the test rows.
    of_resamples: tuple[MetricSpec, ...] = ()
    keeps_predictions: bool = True

    @classmethod
    def of(cls, metrics: list[MetricSpec], *, single_split: bool, keep: bool) -> "Scoring":
        """That of a study with these metrics."""
        of_rows = tuple(spec for spec in metrics if isinstance(spec.metric, RowMetric))
        of_resamples = tuple(spec for spec in metrics if single_split and not spec.is_time)
        return cls(of_rows, of_resamples, keep)

    def is_lacking_in(self, outcome: Outcome) -> bool:
        """Whether `complete` has anything to add. It tries a function that has failed again."""
        return bool(self._without_value(outcome) or self._without_resamples(outcome))

    def complete(self, outcome: Outcome, predictions: Predictions) -> None:
        """Add what the outcome lacks. A metric that cannot be had fails no trial and no other."""
        for spec in self.of_resamples + self.of_rows:
            outcome.metric_errors.pop(spec.key, None)
        for spec in self._without_value(outcome):
            try:
                value = float(spec.metric.of_rows(predictions, **spec.settings))
                outcome.scores[spec.key] = None if np.isnan(value) else value
            except UndefinedError as error:
                outcome.undefined[spec.key] = str(error)
            except InputError as error:
                outcome.metric_errors[spec.key] = str(error)

        wanted = [s for s in self._without_resamples(outcome) if s.key not in outcome.metric_errors]
        if wanted:
            outcome.fewest_tested = fewest_tested(predictions)
        parts: dict[str, list[np.ndarray]] = {spec.key: [] for spec in wanted}
        for batch in resamples(predictions) if wanted else ():
            for spec in wanted:
                try:
                    if spec.key in parts:
                        parts[spec.key].append(spec.metric.of_rows(batch, **spec.settings))
                except InputError as error:
                    outcome.metric_errors[spec.key] = f"on a bootstrap resample, {error}"
                    del parts[spec.key]
        outcome.resampled |= {key: pack_resampled(np.concatenate(p)) for key, p in parts.items()}

    def _without_value(self, outcome: Outcome) -> list[MetricSpec]:
        known = outcome.scores.keys() | outcome.undefined.keys()
        return [spec for spec in self.of_rows if spec.key not in known]

    def _without_resamples(self, outcome: Outcome) -> list[MetricSpec]:
        known = outcome.resampled.keys() | outcome.undefined.keys()
        return [spec for spec in self.of_resamples if spec.key not in known]
