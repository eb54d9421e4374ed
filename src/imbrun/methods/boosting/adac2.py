"""AdaC2.M1 and its search for class costs."""

from collections.abc import Callable, Sequence

import numpy as np

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.boosting.loop import Emphasis
from imbrun.methods.boosting.m1 import AdaBoostM1
from imbrun.methods.members import Members
from imbrun.methods.parameters import Count, ParameterError, Positive, Share, draw_seed, parameters

Fitness = Callable[[Floats], tuple[float, float]]

_POPULATION, _ELITE = 20, 2
_CROSSOVER, _MUTATION = 0.8, 0.1
_HELD_OUT = 0.2


@parameters
class AdaC2M1(AdaBoostM1):
    """AdaC2.M1, boosting with a cost for each class (Sun, Kamel & Wang 2006).

    Each round multiplies a row's weight by the cost of its class.

    Parameters
    ----------
    costs : sequence of float > 0 or None, default=None
        The cost of each class, in the order of `classes_`. With None, a genetic search finds the
        costs with which one `estimator` has the best G-mean on a held-out fifth of the rows.
    generations : int >= 1, default=10
        The number of generations in that search, each of 20 candidates.
    min_cost : float in (0, 1], default=0.3
        The search tries costs from this to 1. A single tree hardly reacts to a cost near 0, but the
        rounds of boosting compound it until the class is never predicted.

    Attributes
    ----------
    costs_ : ndarray of shape (n_classes,)
        The costs that were used, scaled to a sum of 1.

    Notes
    -----
    The settings of the genetic search are reconstructed.

    References
    ----------
    .. [1] Sun, Kamel & Wang (2006). "Boosting for learning multiple classes with imbalanced class
       distribution". International Conference on Data Mining, 592-602.

    Examples
    --------
    >>> from imbrun.methods import AdaC2M1
    >>> model = AdaC2M1(costs=[2, 3, 5]).fit([[0], [1], [2]] * 10, list("abc") * 10)
    >>> model.costs_.tolist()
    [0.2, 0.3, 0.5]
    """

    reconstructed = True

    costs: Sequence[Positive] | np.ndarray | None = None
    generations: Count = 10
    min_cost: Share = 0.3

    def _emphasis(
        self, members: Members, y: Ints, weights: Floats, rng: np.random.Generator
    ) -> Emphasis:
        if self.costs is None:
            fitness = _fitness(members, y, weights, rng)
            costs = search_costs(fitness, np.bincount(y), self.generations, self.min_cost, rng)
        else:
            costs = np.asarray(self.costs, dtype=np.float64)
            if costs.shape != self.classes_.shape or not np.all((costs > 0) & (costs < np.inf)):
                raise ParameterError(
                    f"The 'costs' must be a positive number for each of the {len(self.classes_)} "
                    f"classes. Got {self.costs!r} instead."
                )
        self.costs_ = costs / costs.sum()
        row_costs = self.costs_[y]
        return lambda predicted, votes: row_costs


def search_costs(
    fitness: Fitness, sizes: Ints, generations: int, min_cost: float, rng: np.random.Generator
) -> Floats:
    """The fittest costs that a genetic search finds, starting from equal and balancing ones."""
    drawn = rng.uniform(min_cost, 1, (_POPULATION - 2, len(sizes)))
    newcomers = np.vstack([np.ones(len(sizes)), sizes.min() / sizes, drawn])
    ranked: list[tuple[tuple[float, float], Floats]] = []
    for _ in range(generations):
        ranked = ranked[:_ELITE] + [(fitness(c), c) for c in newcomers.clip(min_cost, 1)]
        ranked.sort(key=lambda pair: pair[0], reverse=True)
        newcomers = _children(np.array([costs for _, costs in ranked]), rng)
    return ranked[0][1]


def _children(ranked: Floats, rng: np.random.Generator) -> Floats:
    # The fittest come first, so the lower of two places wins a tournament.
    first, second = ranked[rng.integers(len(ranked), size=(2, 2, _POPULATION - _ELITE)).min(axis=0)]
    crossed = np.where(rng.random(first.shape) < 0.5, first, second)
    mutated = first + rng.normal(0, _MUTATION, first.shape)
    return np.where(rng.random((len(first), 1)) < _CROSSOVER, crossed, mutated)


def _fitness(members: Members, y: Ints, weights: Floats, rng: np.random.Generator) -> Fitness:
    """The G-mean of costs and, as it is often 0, their mean recall. All use one split and seed."""
    held, seed = hold_out(y, weights > 0, rng), draw_seed(rng)
    X_held, y_held = members.X[held], y[held]
    sizes = np.bincount(y_held, weights[held])

    def fitness(costs: Floats) -> tuple[float, float]:
        if not held.any():
            return 0.0, 0.0
        member = members.fit(y, np.random.default_rng(seed), weights * costs[y], ~held)
        found = np.bincount(y_held, weights[held] * (member.predict(X_held) == y_held))
        recalls = found[sizes > 0] / sizes[sizes > 0]
        g_mean = np.prod(recalls ** (1 / len(recalls)))
        return round(float(g_mean), 10), round(float(recalls.mean()), 10)

    return fitness


def hold_out(y: Ints, usable: Mask, rng: np.random.Generator) -> Mask:
    """A fifth of each class: at least one row, but never its only one."""
    held = np.zeros(len(y), dtype=bool)
    for label in np.unique(y[usable]):
        rows = rng.permutation(np.flatnonzero(usable & (y == label)))
        held[rows[: min(max(1, round(_HELD_OUT * len(rows))), len(rows) - 1)]] = True
    return held
