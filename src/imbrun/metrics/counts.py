"""What a trial keeps of its predictions: confusion counts and the two ranking areas."""

import numpy as np

from imbrun.arrays import Floats, Ints, Mask


def confusion(truth: Ints, predicted: Ints, n_classes: int) -> Ints:
    """Rows of each true class (down) that were given each class (across)."""
    cells = np.bincount(truth * n_classes + predicted, minlength=n_classes**2)
    return cells.reshape(n_classes, n_classes)


def areas(truth: Ints, scores: Floats) -> tuple[float, float] | tuple[None, None]:
    """The area under the ROC curve and the average precision, if the test rows define them.

    With two classes they are those of class 1; with more, means over the classes that occur.
    """
    present = np.flatnonzero(np.bincount(truth))
    if len(present) < 2:
        return None, None
    labels = [1] if scores.shape[1] == 2 else present
    roc, precision = np.mean([_areas(truth == k, scores[:, k]) for k in labels], axis=0)
    return float(roc), float(precision)


def _areas(positive: Mask, scores: Floats) -> tuple[float, float]:
    _, step = np.unique(-scores, return_inverse=True)
    hits, called = np.bincount(step, positive), np.bincount(step)
    found, false_alarms = hits.cumsum(), called - hits
    roc = false_alarms @ (found - hits / 2) / (found[-1] * false_alarms.sum())
    return roc, hits @ (found / called.cumsum()) / found[-1]
