"""Extremely randomised trees."""

from imbrun.methods.parameters import parameters
from imbrun.methods.trees.random_forest import RandomForest


@parameters
class ExtraTrees(RandomForest):
    """Trees that try one random cut of each random feature, averaged (Geurts et al. 2006).

    Parameters
    ----------
    bootstrap : bool, default=False
        Whether each tree learns from a bootstrap sample, rather than from all rows.

    Notes
    -----
    Parameters and defaults are those of scikit-learn's `ExtraTreesClassifier`. A cut is uniform
    between a node's least and greatest value. It takes no missing values, and lacks `oob_score`,
    `warm_start`, `monotonic_cst` and `n_jobs`.

    References
    ----------
    .. [1] Geurts, Ernst & Wehenkel (2006). "Extremely randomized trees". Machine Learning 63(1),
       3-42.

    Examples
    --------
    >>> from imbrun.methods import ExtraTrees
    >>> forest = ExtraTrees(random_state=0).fit([[0], [1], [2], [7], [8], [9]], list("aaabbb"))
    >>> forest.predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    random_cuts = True

    bootstrap: bool = False
