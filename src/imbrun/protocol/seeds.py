"""Seeds are hashes of names, so no position, worker or clock can change a result."""

from dataclasses import dataclass
from hashlib import blake2b

import numpy as np


@dataclass(frozen=True)
class Seeds:
    """Where a trial stands in its study: all that its randomness may depend on."""

    study_seed: int
    repeat: int
    fold: int

    def seed(self, purpose: str) -> int:
        """A seed that scikit-learn accepts, for one purpose in this fold."""
        name = f"{self.study_seed}/{self.repeat}/{self.fold}/{purpose}"
        return int.from_bytes(blake2b(name.encode(), digest_size=4).digest())

    def generator(self, purpose: str) -> np.random.Generator:
        """A generator for one purpose in this fold."""
        return np.random.default_rng(self.seed(purpose))
