"""Random undersampling."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.parameters import Seed, generator, parameters
from imbrun.methods.samplers.amounts import Undersampling, by_class
from imbrun.methods.samplers.base import RowPickingSampler, UnderSampler


@parameters
class RandomUnder(Undersampling, RowPickingSampler, UnderSampler):
    """Random undersampling: a random part of each larger class, drawn without replacement.

    The columns may be of any type and have missing values. A DataFrame keeps its types.

    Attributes
    ----------
    sampling_strategy_ : dict
        For each class that was sampled, the number of rows to keep.

    References
    ----------
    .. [1] Batista, Prati & Monard (2004). "A study of the behavior of several methods for balancing
       machine learning training data". ACM SIGKDD Explorations Newsletter 6(1), 20-29.

    Examples
    --------
    >>> from imbrun.methods import RandomUnder
    >>> RandomUnder().fit_resample([[1], [2], [3], [9]], [0, 0, 0, 1])[1]
    [0, 1]
    """

    random_state: Seed = None

    def _kept_rows(self, X: Floats, y: Ints) -> Ints:
        rng, sizes = generator(self.random_state), self._rows_to_keep(self.classes_, y)
        self.sampling_strategy_ = by_class(sizes, self.classes_)
        kept = [
            rng.permutation(np.flatnonzero(y == label))[: sizes.get(label)]
            for label in range(len(self.classes_))
        ]
        return np.sort(np.concatenate(kept))
