"""Names for the array types in signatures, and the constants of their coding."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = NDArray[Any]

#: As in scikit-learn. The data may lack the class, or the protocol may have hidden it.
UNLABELLED = -1
#: A feature gets a one-hot column for at most this many categories, and one for all the others.
MOST_CATEGORIES = 100
