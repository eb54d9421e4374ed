"""Names for the array types in signatures, and the label of a row without a class."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = NDArray[Any]

#: As in scikit-learn. The data may lack the class, or the protocol may have hidden it.
UNLABELLED = -1
