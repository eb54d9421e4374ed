"""Multi-IM: the two-class ensemble PRMs-IM on four codes."""

import math
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.members import USUAL_SPLIT, Members, round_scores
from imbrun.methods.multiclass import codes
from imbrun.methods.multiclass.layer import CodeMatrixClassifier, Learner, sides, task
from imbrun.methods.parameters import InnerClassifier, Seed, parameters
from imbrun.methods.trees.cart import CART


class PRMsIM(NamedTuple):
    """One task's members. Each learnt the whole smaller side and one part of the larger."""

    members: list[Any]
    weights: Floats
    label_of_few: int

    def mean_vote(self, X: Floats) -> Floats:
        """The weighted mean of the members' +1 and −1."""
        pairs = zip(self.members, self.weights, strict=True)
        for_plus = sum((weight * member.predict(X) for member, weight in pairs), np.zeros(len(X)))
        return round_scores(2 * for_plus / self.weights.sum() - 1)

    def predict(self, X: Floats) -> Ints:
        """The label of each row."""
        return self.label(self.mean_vote(X))

    def label(self, mean_vote: Floats) -> Ints:
        """The label of the side with more weight; of equal ones, the smaller."""
        return np.where(mean_vote == 0, self.label_of_few, mean_vote > 0)


def fit_prms_im(members: Members, signs: Ints, rng: np.random.Generator) -> PRMsIM:
    """A member's weight is its mean recall on the smaller side and on the rows it did not see."""
    (labels, _), (label_of_few, few, many) = task(signs), sides(signs)
    many = rng.permutation(many)
    X_few, X_many = members.X[few], members.X[many]
    fitted, weights = [], []
    for part in np.array_split(np.arange(len(many)), _n_parts(few, many)):
        rows = np.zeros(len(signs), dtype=bool)
        rows[few] = rows[many[part]] = True
        member = members.fit(labels, rng, rows=rows)
        fitted.append(member)
        n_unseen = len(many) - len(part)
        if n_unseen:
            right = member.predict(X_many) != label_of_few
            recall = (np.count_nonzero(right) - np.count_nonzero(right[part])) / n_unseen
            weights.append((recall + np.mean(member.predict(X_few) == label_of_few)) / 2)
    return PRMsIM(fitted, np.array(weights) if any(weights) else np.ones(len(fitted)), label_of_few)


def _n_parts(few: Ints, many: Ints) -> int:
    return math.ceil(len(many) / len(few))


@parameters
class MultiIM(CodeMatrixClassifier):
    """PRMs-IM for each column.

    Parameters
    ----------
    estimator : classifier or None, default=None
        The classifier of the ensembles. Each task's larger side is cut into parts of the smaller
        side's size, and one copy learns each part against the smaller side. None means
        `CART(min_samples_split=10)`. If such a tree would get fewer than 10 rows, it is grown in
        full, which is recorded in `fallbacks_`.
    """

    reconstructed = True

    estimator: InnerClassifier = None
    random_state: Seed = None

    def _learner(self, X: Floats, y: Ints, rng: np.random.Generator) -> Learner:
        base = CART(min_samples_split=USUAL_SPLIT) if self.estimator is None else self.estimator
        members = Members(base, X, 2)

        def learn(signs: Ints) -> PRMsIM:
            _, few, many = sides(signs)
            n_rows = len(few) + len(many) // _n_parts(few, many)
            if self.estimator is not None or n_rows >= USUAL_SPLIT:
                return fit_prms_im(members, signs, rng)
            # Each tree would be one leaf, and the tie in it would give every row to one side.
            self.fallbacks_ = ["trees of fewer than 10 rows were grown in full"]
            return fit_prms_im(Members(CART(), X, 2), signs, rng)

        return learn


@parameters
class MultiIMOVO(MultiIM):
    """Multi-IM+OVO, balanced ensembles for each pair of classes (Ghanem, Venkatesh & West 2010).

    Each pair's ensemble votes for one of its two classes.

    Notes
    -----
    Reconstructed: trees stand in for the authors' relational models. A member's weight is its mean
    recall on the smaller side and on the rows of the larger side that it did not learn from.

    References
    ----------
    .. [1] Ghanem, Venkatesh & West (2010). "Multi-class pattern classification in imbalanced data".
       International Conference on Pattern Recognition, 2881-2884.

    Examples
    --------
    >>> from imbrun.methods import MultiIMOVO
    >>> X, y = [[0], [1], [2]] * 10, ["a", "b", "c"] * 10
    >>> MultiIMOVO(random_state=0).fit(X, y).predict([[1], [2]]).tolist()
    ['b', 'c']
    """

    quadratic_in: ClassVar[dict[str, int]] = {"classes": 600}

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.one_against_one(len(sizes))


@parameters
class MultiIMOVA(MultiIM):
    """Multi-IM+OVA, balanced ensembles for each class against the rest (Ghanem et al. 2010).

    A class's score is the weighted vote of its ensemble, from -1 to 1.

    Notes
    -----
    Reconstructed: trees stand in for the authors' relational models. A member's weight is its mean
    recall on the smaller side and on the rows of the larger side that it did not learn from.

    References
    ----------
    .. [1] Ghanem, Venkatesh & West (2010). "Multi-class pattern classification in imbalanced data".
       International Conference on Pattern Recognition, 2881-2884.

    Examples
    --------
    >>> from imbrun.methods import MultiIMOVA
    >>> X, y = [[0], [1], [2]] * 10, ["a", "b", "c"] * 10
    >>> MultiIMOVA(random_state=0).fit(X, y).predict([[1], [2]]).tolist()
    ['b', 'c']
    """

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.one_against_all(len(sizes))

    def _scores(self, X: Floats) -> Floats:
        return np.column_stack(
            [model.mean_vote(X) for model in self.estimators_[: len(self.code_)]]
        )


@parameters
class MultiIMOAHO(MultiIM):
    """Multi-IM+OAHO, balanced ensembles for each class against smaller ones (Ghanem et al. 2010).

    One of the classes whose ensembles claim a row gets it or, if none does, the smallest class.
    That class scores 1 and all others 0.

    Parameters
    ----------
    claim : {"strongest", "first"}, default="strongest"
        Which of several claims wins: the one with the "strongest" vote, or the "first", which is
        that of the largest class. The authors take the first, but with many classes that claim is
        mostly wrong.

    Notes
    -----
    Reconstructed: trees stand in for the authors' relational models. A member's weight is its mean
    recall on the smaller side and on the rows of the larger side that it did not learn from.

    References
    ----------
    .. [1] Ghanem, Venkatesh & West (2010). "Multi-class pattern classification in imbalanced data".
       International Conference on Pattern Recognition, 2881-2884.

    Examples
    --------
    >>> from imbrun.methods import MultiIMOAHO
    >>> X, y = [[0], [1], [2]] * 10, ["a", "b", "c"] * 10
    >>> MultiIMOAHO(random_state=0).fit(X, y).predict([[1], [2]]).tolist()
    ['b', 'c']
    """

    claim: Literal["strongest", "first"] = "strongest"

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.one_against_smaller(sizes)

    def _scores(self, X: Floats) -> Floats:
        order = np.append(self.code_.argmax(axis=0), self.code_[:, -1].argmin())
        claims = np.zeros((len(X), len(order)))
        for column, model in enumerate(self.estimators_):
            mean_vote = model.mean_vote(X)
            strength = mean_vote if self.claim == "strongest" else 1.0
            claims[:, column] = np.where(model.label(mean_vote), strength, -1.0)
        return np.eye(len(order))[order[claims.argmax(axis=1)]]


@parameters
class MultiIMAO(MultiIMOVA):
    """Multi-IM+A&O, where a pair's ensemble decides between OVA's best two (Ghanem et al. 2010).

    An ensemble for each class against the rest gives that class a score from -1 to 1. The ensemble
    of the best two classes then picks the winner, whose score is raised by 2.

    Notes
    -----
    Reconstructed: trees stand in for the authors' relational models. A member's weight is its mean
    recall on the smaller side and on the rows of the larger side that it did not learn from.

    References
    ----------
    .. [1] Ghanem, Venkatesh & West (2010). "Multi-class pattern classification in imbalanced data".
       International Conference on Pattern Recognition, 2881-2884.

    Examples
    --------
    >>> from imbrun.methods import MultiIMAO
    >>> X, y = [[0], [1], [2]] * 10, ["a", "b", "c"] * 10
    >>> MultiIMAO(random_state=0).fit(X, y).predict([[1], [2]]).tolist()
    ['b', 'c']
    """

    quadratic_in: ClassVar[dict[str, int]] = {"classes": 400}

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return np.hstack([super()._code(sizes, rng), codes.one_against_one(len(sizes))])

    def _scores(self, X: Floats) -> Floats:
        scores, n_classes = super()._scores(X), len(self.code_)
        first, second = np.sort(np.argsort(-scores, kind="stable")[:, :2]).T
        for column, model in zip(
            self.code_.T[n_classes:], self.estimators_[n_classes:], strict=True
        ):
            plus, minus = column.argmax(), column.argmin()
            rows = np.flatnonzero((first == plus) & (second == minus))
            if len(rows):
                # The 2 alone would leave a winner at −1 level with a class at +1.
                scores[rows, np.where(model.predict(X[rows]), plus, minus)] += 2 + 1e-9
        return scores
