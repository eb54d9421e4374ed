"""The default inner classifier of safe labelling, for which that search is exact and fast."""

import numpy as np
from sklearn.kernel_approximation import Nystroem

from imbrun.arrays import UNLABELLED, Floats, Ints, Mask
from imbrun.methods.base import class_counts
from imbrun.methods.compiled import inlined, kernel

#: Accuracies closer than this are a tie.
TIE = 1e-12


class NystroemRidge:
    """Ridge regression on ±1 targets over Nyström features of an RBF kernel and a constant.

    The features come from all rows, with γ = 1 / the sum of the variances. They and the balanced
    class weights stay as they are when more rows get a label, so a row is a rank-one update.
    """

    def __init__(
        self, X: Floats, y: Ints, n_classes: int, alpha: float, n_components: int, seed: int
    ) -> None:
        self.alpha = float(alpha)
        self.map = Nystroem(
            gamma=1 / (float(X.var(axis=0).sum()) or 1),
            n_components=min(n_components, len(X)),
            random_state=seed,
        ).fit(X)
        counts = class_counts(y, n_classes)
        self.class_weights = counts.sum() / (n_classes * counts)

    def features(self, X: Floats) -> Floats:
        """The rows as the regression sees them."""
        return np.column_stack([self.map.transform(X), np.ones(len(X))])

    def fit(self, X: Floats, y: Ints) -> "NystroemRidge":
        """Learn from labelled rows."""
        _, self.coefficients = self._solve(self.features(X), y)
        return self

    def decision_function(self, X: Floats) -> Floats:
        """A score for each row and class."""
        return self.features(X) @ self.coefficients.T

    def predict(self, X: Floats) -> Ints:
        """The class with the highest score."""
        return self.decision_function(X).argmax(axis=1)

    def label_in_turn(self, X: Floats, y: Ints, folds: Ints, n_folds: int, pooled: bool) -> Ints:
        """What `safe_labelling.label_by_refitting` gives for this classifier, without refitting."""
        features = self.features(X)
        labelled = y != UNLABELLED
        # A model for each fold, which leaves that fold out, and a last one on all labelled rows.
        trains = [labelled & (folds != fold) for fold in range(n_folds + 1)]
        inverses, coefficients = map(
            np.array, zip(*(self._solve(features[t], y[t]) for t in trains), strict=True)
        )
        seen = np.array([class_counts(y[t], len(self.class_weights)) > 0 for t in trains])
        y = y.copy()
        _label_in_turn(features, y, folds, self.class_weights, inverses, coefficients, seen, pooled)
        return y

    def _solve(self, features: Floats, y: Ints) -> tuple[Floats, Floats]:
        """The inverse of the regularised Gram matrix, and a row of coefficients for each class."""
        weighted = features.T * self.class_weights[y]
        inverse = np.linalg.inv(weighted @ features + self.alpha * np.eye(features.shape[1]))
        targets = np.where(y[:, None] == np.arange(len(self.class_weights)), 1.0, -1.0)
        return inverse, (inverse @ (weighted @ targets)).T.copy()


@kernel
def _label_in_turn(
    features: Floats,
    y: Ints,
    folds: Ints,
    class_weights: Floats,
    inverses: Floats,
    coefficients: Floats,
    seen: Mask,
    pooled: bool,
) -> None:
    """Fill in `y`, updating each model by the Sherman-Morrison formula.

    With g = A⁻¹x, a row x of weight w and target t moves the score of any row v by
    (v·g) × w (t - score(x)) / (1 + w x·g).
    """
    n_models, n_classes, n_features = coefficients.shape
    whole = n_models - 1
    room = len(y) // whole + 1
    held = np.empty((whole, room, n_features))  # Each fold's rows, their classes and scores.
    held_y = np.empty((whole, room), np.int64)
    held_scores = np.empty((whole, room, n_classes))
    sizes = np.zeros(whole, np.int64)
    overlaps = np.empty((whole, room))
    scores = np.empty((n_models, n_classes))
    directions = np.empty((n_models, n_features))
    steps = np.zeros((n_models, n_classes, n_classes))
    rates = np.empty((n_models, n_classes))

    for row in range(len(y)):
        x, own = features[row], folds[row]
        for m in range(n_models):
            _multiply(coefficients[m], n_classes, x, scores[m])
        at = sizes[own]
        for f in range(n_features):
            held[own, at, f] = x[f]
        for k in range(n_classes):
            held_scores[own, at, k] = scores[own, k]

        if y[row] == UNLABELLED:
            for m in range(n_models):
                if m == own:
                    continue
                _multiply(inverses[m], n_features, x, directions[m])
                leverage = np.dot(x, directions[m])
                for c in range(n_classes):
                    rates[m, c] = class_weights[c] / (1 + class_weights[c] * leverage)
                    for k in range(n_classes):
                        steps[m, c, k] = rates[m, c] * ((1 if k == c else -1) - scores[m, k])
                if m != whole:
                    _multiply(held[m], sizes[m], directions[m], overlaps[m])

            # The folds' scores are summed, less what is the same for every class.
            current = _winner(scores, whole, 0.0, steps[own, 0], seen[whole], -1)
            own_guess = _winner(scores, own, 0.0, steps[own, 0], seen[own], -1)
            best, best_sum = current, -1.0
            for turn in range(n_classes + 1):
                c = turn - 1 if turn else current
                if turn and c == current:
                    continue
                total = (own_guess == c) / (1 if pooled else at + 1)
                for m in range(whole):
                    if m != own and sizes[m]:
                        fold_scores, step, known, right = held_scores[m], steps[m, c], seen[m], 0
                        for i in range(sizes[m]):
                            guess = _winner(fold_scores, i, overlaps[m, i], step, known, c)
                            right += guess == held_y[m, i]
                        total += right / (1 if pooled else sizes[m])
                if total > best_sum + TIE:
                    best, best_sum = c, total
            y[row] = best

            for m in range(n_models):
                if m != own:
                    seen[m, best] = True
                    _add_outer(
                        inverses[m], n_features, -rates[m, best], directions[m], directions[m]
                    )
                    _add_outer(coefficients[m], n_classes, 1.0, steps[m, best], directions[m])
                    if m != whole:
                        _add_outer(held_scores[m], sizes[m], 1.0, overlaps[m], steps[m, best])
        held_y[own, at] = y[row]
        sizes[own] += 1


@inlined
def _winner(scores: Floats, i: int, overlap: float, step: Floats, seen: Mask, added: int) -> int:
    """The best class for row `i` after a step, among the classes that its model has seen."""
    winner, top = 0, -np.inf
    for k in range(scores.shape[1]):
        score = scores[i, k] + overlap * step[k]
        if score > top and (seen[k] or k == added):
            winner, top = k, score
    return winner


@kernel
def _multiply(matrix: Floats, n_rows: int, vector: Floats, out: Floats) -> None:
    if n_rows:
        np.dot(matrix[:n_rows], vector, out[:n_rows])


@kernel
def _add_outer(matrix: Floats, n_rows: int, factor: float, left: Floats, right: Floats) -> None:
    for i in range(n_rows):
        scale = factor * left[i]
        for j in range(len(right)):
            matrix[i, j] += scale * right[j]
