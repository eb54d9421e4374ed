"""Self-training, and its repetition to a fixed point."""

from __future__ import annotations

from numpy.typing import ArrayLike

from imbrun.arrays import UNLABELLED, Floats, Ints, Labels
from imbrun.methods.abilities import has_own_decision_rule
from imbrun.methods.parameters import Count, parameters
from imbrun.methods.semi_supervised.wrapper import Wrapper


@parameters
class SelfTraining(Wrapper):
    """Fit, label all unlabelled rows with the predictions, and refit on both (Scudder 1965).

    Mark unlabelled rows with -1 in `y`.

    Parameters
    ----------
    max_rounds : int >= 1, default=1
        The largest number of rounds of labelling and refitting. They end when no label changes.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The class of each training row, including the unlabelled ones.
    estimator_ : classifier
        The last fitted classifier, which knows the classes by their positions in `classes_`.
    n_rounds_ : int
        The number of times that it was refitted.

    Notes
    -----
    Unlike scikit-learn's `SelfTrainingClassifier`, it labels every row and not only the confident
    ones, so the classifier need not give probabilities.

    References
    ----------
    .. [1] Scudder (1965). "Probability of error of some adaptive pattern-recognition machines".
       IEEE Transactions on Information Theory 11(3), 363-371.

    Examples
    --------
    >>> from imbrun.methods import SelfTraining
    >>> model = SelfTraining().fit([[0], [1], [8], [9]], [0, -1, -1, 1])
    >>> model.transduction_.tolist()
    [0, 0, 1, 1]
    """

    max_rounds: Count = 1

    def _fit(self, X: Floats, y: Ints) -> None:
        unlabelled, y = y == UNLABELLED, y.copy()
        model = self._new_model()
        if type(model).__name__ == "LogisticRegression":
            model.set_params(warm_start=True)
        model.fit(X[~unlabelled], y[~unlabelled])
        self.n_rounds_ = 0
        while unlabelled.any() and self.n_rounds_ < self.max_rounds:
            guesses = model.predict(X[unlabelled])
            if (guesses == y[unlabelled]).all():
                break
            y[unlabelled] = guesses
            model.fit(X, y)
            self.n_rounds_ += 1
        self.estimator_, self.transduction_ = model, self.classes_[y]
        self._note_fallbacks_of(model)

    def predict(self, X: ArrayLike) -> Labels:
        """The last classifier's predictions."""
        rows = self._check_rows(X)
        return self.classes_[self.estimator_.predict(rows)]

    @property
    def own_decision_rule(self) -> bool:
        """Whether `predict` may differ from the class of the highest score."""
        return has_own_decision_rule(getattr(self, "estimator_", None))

    def _output(self, X: Floats, method: str) -> Floats:
        return getattr(self.estimator_, method)(X)


@parameters
class CEM(SelfTraining):
    """Self-training repeated until no label changes (Amini & Gallinari 2002).

    Mark unlabelled rows with -1 in `y`. The given labels never change.

    Parameters
    ----------
    max_rounds : int >= 1, default=50
        The largest number of rounds of labelling and refitting. They end when no label changes.

    Notes
    -----
    The paper uses logistic regression, which is the default here and starts each round from its
    last weights. Any other classifier can take its place.

    References
    ----------
    .. [1] Amini & Gallinari (2002). "Semi-supervised logistic regression". ECAI.

    Examples
    --------
    >>> from imbrun.methods import CEM
    >>> CEM().fit([[0], [1], [8], [9]], [0, -1, -1, 1]).transduction_.tolist()
    [0, 0, 1, 1]
    """

    max_rounds: Count = 50
