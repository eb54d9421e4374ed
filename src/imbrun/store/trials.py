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
    #: The metrics that need the predictions, by their keys; None if the test rows define none.
    scores: dict[str, float | None] = field(default_factory=dict)
    #: Why this method has no such metric, and what a user's function has raised.
    undefined: dict[str, str] = field(default_factory=dict)
    metric_errors: dict[str, str] = field(default_factory=dict)
    #: With a single split, each metric on the bootstrap resamples of the test rows, packed.
    resampled: dict[str, str] = field(default_factory=dict)
    #: With those, the fewest test rows, or groups of them, that any tested class has.
    fewest_tested: int = 0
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


class Trial(NamedTuple):
    """One method on one fold under one condition."""

    cell: str
    repeat: int
    fold: int
    status: Status
    outcome: Outcome
    #: Its packed predictions, where they are kept and have been asked for.
    predictions: bytes | None = None
