"""The classes as a file writes them, and which of a study's classes each stands for."""

from typing import NamedTuple

import numpy as np

from imbrun.arrays import UNLABELLED, Ints
from imbrun.data.columns.categories import look_up
from imbrun.data.columns.cells import is_missing
from imbrun.data.sheet import Cells, distinct

#: The codes of a class that `class_sizes` leaves out, and of one that the file does not have.
NOT_USED, UNKNOWN = -2, -3


class ClassCoding(NamedTuple):
    """The classes of a file, each with its place in the data set's `classes`."""

    names: tuple[str, ...] = ()
    codes: tuple[int, ...] = ()

    def read(self, cells: Cells) -> Ints:
        """The code of each cell of a further target column."""
        found, places = distinct(cells)
        are_numbers = isinstance(cells, np.ndarray)
        known = look_up(found, self.names, ignores_case=True, are_numbers=are_numbers)
        codes = np.array([*self.codes, UNKNOWN])[known]
        codes[(codes == UNKNOWN) & list(map(is_missing, found))] = UNLABELLED
        return codes[places]
