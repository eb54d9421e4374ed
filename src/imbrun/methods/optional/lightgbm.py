"""LightGBM."""

from typing import Annotated, Any, Literal

from pydantic import Field

from imbrun.arrays import Floats, Ints
from imbrun.methods.optional.base import LARGEST_LEAF_LIMIT, LibraryBooster
from imbrun.methods.optional.extra import import_extra
from imbrun.methods.parameters import Count, NonNegative, parameters

#: The library's defaults for the fewest rows in a leaf and in a bin.
_LEAF_ROWS, _BIN_ROWS = 20, 3


@parameters
class LightGBM(LibraryBooster):
    """Gradient-boosted trees that grow leaf by leaf, from the library LightGBM (Ke et al. 2017).

    Parameters
    ----------
    num_leaves : int in [2, 131072], default=31
        The largest number of leaves in a tree.
    max_depth : int >= -1, default=-1
        The greatest depth of a tree. -1 and 0 mean no limit.
    min_child_samples : int >= 1 or "auto", default="auto"
        The fewest rows in a leaf. "auto" is the library's 20, but at most a quarter of the rows.
    min_child_weight : float >= 0, default=0.001
        The least sum of second derivatives in a leaf.
    min_split_gain : float >= 0, default=0.0
        A split must lower the loss by this much.
    max_bin : int >= 2, default=255
        The largest number of bins for a feature's values.

    Notes
    -----
    It needs the extra `boosting`. Names and defaults are those of `lightgbm.LGBMClassifier`, with
    two departures. The library's 20 rows a leaf allow no split of fewer than 40 rows, so that all
    rows would get one score; hence "auto", which also allows bins as small as its leaves. And
    `subsample` acts in every round, where the library ignores it without `subsample_freq`.

    It runs on one thread. For other parameters, name `lightgbm.LGBMClassifier` in the config.

    References
    ----------
    .. [1] Ke, Meng, Finley, Wang, Chen, Ma, Ye & Liu (2017). "LightGBM: a highly efficient gradient
       boosting decision tree". NIPS.

    Examples
    --------
    >>> from imbrun.methods import LightGBM
    >>> LightGBM().fit([[1], [2], [8], [9]], list("aabb")).predict([[1], [9]]).tolist()
    ['a', 'b']
    """

    num_leaves: Annotated[int, Field(ge=2, le=131072)] = 31
    max_depth: Annotated[int, Field(ge=-1)] = -1
    min_child_samples: Count | Literal["auto"] = "auto"
    min_child_weight: NonNegative = 0.001
    min_split_gain: NonNegative = 0.0
    max_bin: Annotated[int, Field(ge=2)] = 255

    def _train(self, X: Floats, y: Ints, weights: Floats, settings: dict[str, Any]) -> Any:
        lightgbm = import_extra("lightgbm")
        if self.min_child_samples == "auto":
            leaf_rows = min(_LEAF_ROWS, max(1, int(LARGEST_LEAF_LIMIT * len(y))))
            settings["min_child_samples"] = leaf_rows
            settings["min_data_in_bin"] = min(_BIN_ROWS, leaf_rows)
            if leaf_rows < _LEAF_ROWS:
                self.fallbacks_.append("min_child_samples was cut to suit the few rows")
        settings |= {
            "objective": "binary" if len(self.classes_) == 2 else "multiclass",
            "subsample_freq": 1,
            "verbosity": -1,
            # The library would otherwise pick a layout by timing both, and each rounds differently.
            "force_col_wise": True,
            "deterministic": True,
        }
        rows = lightgbm.Dataset(X, y, weight=weights, params=settings)
        return lightgbm.train(settings, rows, self.n_estimators)

    def _probabilities(self, X: Floats) -> Floats:
        return self.booster_.predict(X, num_threads=1)
