from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from imbrun.protocol.conditions import CONDITIONS, Level, apply
from imbrun.protocol.damage import TrialRows
from imbrun.protocol.seeds import Seeds

#: A level at which each condition does something.
LEVELS = dict.fromkeys(CONDITIONS, 0.3) | {"imbalance": 6, "labels_per_class": 5}
BEFORE_SPLIT = [key for key, condition in CONDITIONS.items() if not condition.needs_split]


@pytest.mark.parametrize("key", CONDITIONS)
def test_a_condition_changes_its_own_copy_and_is_repeatable(blobs, key):
    X, y = blobs(60, 30)
    rows = TrialRows(X, y, np.arange(90), X[:10], np.zeros(4, bool))
    for array in rows[:5]:
        array.flags.writeable = False
    condition = CONDITIONS[key]
    options = tuple((name, option.default) for name, option in condition.options.items())
    first, again = (
        apply((Level(key, LEVELS[key], options),), rows, Seeds(0, 0, 0), condition.stage)
        for _ in range(2)
    )
    np.testing.assert_equal(first, again)
    assert len(first.X) == len(first.y) == len(first.origin)
    assert not (np.array_equal(first.X, X) and np.array_equal(first.y, y))


@pytest.mark.parametrize(
    ("key", "leaky"), [*product(CONDITIONS, [False]), *product(BEFORE_SPLIT, [True])]
)
def test_every_condition_reaches_the_trials_of_both_protocols(study, monkeypatch, key, leaky):
    condition, seen = CONDITIONS[key], set()

    def spy(rows, level, /, *arguments, **options):
        seen.add(level)
        return condition.apply(rows, level, *arguments, **options)

    monkeypatch.setitem(CONDITIONS, key, replace(condition, apply=spy))
    protocol = {"folds": 2, "preprocess_before_split": leaky}
    summary = study(
        dataset="haberman", protocol=protocol, **{key: [condition.neutral, LEVELS[key]]}
    )
    assert (seen, set(summary[key])) == ({LEVELS[key]}, {condition.neutral, LEVELS[key]})
    assert not summary["failed"].any()
