"""What is stored: a trial, its outcome, and the identity of its cell."""

from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, Literal, NamedTuple

Status = Literal["done", "not applicable", "failed"]


class Identity(NamedTuple):
    """All that a cell's numbers depend on. A trial is reused only if every part is the same."""

    settings: str
    data: str
    code: str
    libraries: str

    @property
    def key(self) -> str:
        """The cell's name in the store."""
        return blake2b("\n".join(self).encode(), digest_size=12).hexdigest()


@dataclass
class Outcome:
    """What is kept of a trial. A new field needs a default, so that older stores still open."""

    #: Why the trial failed or was not applicable.
    reason: str | None = None
    confusion: list[list[int]] | None = None
    #: The metrics that need the test rows' scores, by name.
    scores: dict[str, float] = field(default_factory=dict)
    #: Where a store of imbrun 0.2 has two of those.
    roc_auc: float | None = None
    pr_auc: float | None = None
    #: The labelled training rows of each class, before and after sampling.
    labelled: list[int] | None = None
    sampled: list[int] | None = None
    #: Encoding, scaling, imputing and sampling, in full even where trials share them.
    prepare_seconds: float | None = None
    fit_seconds: float | None = None
    predict_seconds: float | None = None
    fallbacks: list[str] = field(default_factory=list)
    #: The value that inner cross-validation chose for each tuned parameter.
    tuned: dict[str, Any] = field(default_factory=dict)
    traceback: str | None = None
    #: For each class of the user's, the files that it loaded and that its cell's identity lacks.
    loaded: dict[str, list[tuple[str, str, str]]] = field(default_factory=dict)

    def value(self, name: str) -> float | None:
        """A stored score or time."""
        return self.scores.get(name, getattr(self, name, None))


class Trial(NamedTuple):
    """One method on one fold under one condition."""

    cell: str
    repeat: int
    fold: int
    status: Status
    outcome: Outcome
