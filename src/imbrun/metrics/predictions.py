"""What a method said of the test rows, and the metrics that need its scores."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from imbrun.arrays import Floats, Ints


@dataclass(frozen=True)
class Predictions:
    """The true and the predicted class of each test row. Of two classes, 1 is the positive one."""

    truth: Ints
    predicted: Ints
    #: A column for each class, in which more is likelier; None if the method gives no scores.
    scores: Floats | None
    n_classes: int
    #: Whether the scores are probabilities, and not a margin such as an SVM's.
    probabilities: bool = False

    def confusion(self) -> Ints:
        """The rows of each true class (down) that were given each class (across)."""
        cells = np.bincount(
            self.truth * self.n_classes + self.predicted, minlength=self.n_classes**2
        )
        return cells.reshape(self.n_classes, self.n_classes)

    @cached_property
    def rankings(self) -> list[tuple[Floats, Ints]]:
        """From the highest score down, how many rows at each are of the class, and how many in all.

        There is one for the positive class or, of more classes, for each that has test rows. There
        is none without scores, or if the test rows have a single class.
        """
        present = np.flatnonzero(np.bincount(self.truth)).tolist()
        if self.scores is None or len(present) < 2:
            return []
        found: list[tuple[Floats, Ints]] = []
        for label in [1] if self.n_classes == 2 else present:
            _, rank = np.unique(-self.scores[:, label], return_inverse=True)
            found.append((np.bincount(rank, self.truth == label).astype(float), np.bincount(rank)))
        return found


def roc_auc(predictions: Predictions) -> float | None:
    """The chance that a row of the class scores above another row, with half for a tie."""
    values = []
    for hits, n_rows in predictions.rankings:
        found, false_alarms = hits.cumsum(), n_rows - hits
        values.append(false_alarms @ (found - hits / 2) / (found[-1] * false_alarms.sum()))
    return _mean(values)


def average_precision(predictions: Predictions) -> float | None:
    """The mean, over the rows of the class, of the precision among the rows that score as high."""
    rankings = predictions.rankings
    return _mean([hits @ (hits.cumsum() / n.cumsum()) / hits.sum() for hits, n in rankings])


def _mean(values: list[float]) -> float | None:
    return float(sum(values) / len(values)) if values else None
