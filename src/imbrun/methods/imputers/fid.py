"""FID, IFID and RIFID without labels."""

import numpy as np

from imbrun.arrays import Floats
from imbrun.methods import decomposition
from imbrun.methods.imputers.base import Imputer
from imbrun.methods.parameters import parameters


@parameters
class FIDImputer(Imputer):
    """One value a column, the one that FID gives for a single hole (Liu et al. 2017).

    FID repairs class by class, which for unlabelled and test rows would leak their labels, and
    its values depend on the number of holes, which would tie test rows to each other. The
    samplers of the same names do the class-wise repair of the labelled rows.

    >>> FIDImputer().fit([[0], [1], [2], [8]]).transform([[np.nan]]).round(2).tolist()
    [[2.58]]
    """

    repairs = True
    variant = decomposition.FID

    def _fit(self, X: Floats) -> None:
        self.statistics_ = np.concatenate([decomposition.recover(x, 1, self.variant) for x in X.T])


class IFIDImputer(FIDImputer):
    """One value a column, the one that IFID gives for a single hole (Dou et al. 2022)."""

    variant = decomposition.IFID
    reconstructed = True


class RIFIDImputer(FIDImputer):
    """One value a column, the one that RIFID gives for a single hole (from SSC-RIFID)."""

    variant = decomposition.RIFID
    traits = ("resists outliers",)
