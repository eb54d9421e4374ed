import numpy as np
import pytest

from imbrun.metrics.packing import pack_resampled

ONE_SPLIT = {"kind": "holdout", "repeats": 1}
SHARED, OWN = np.random.default_rng(0).normal(size=(2, 1000))


def resampled(levels, metric="roc_auc", fewest=500, shared=0.05):
    """Methods whose resamples vary much together, and little apart."""

    def outcome(axes, _):
        level = levels[axes["method"]]
        values = level + shared * (SHARED + level * OWN)
        return {
            "scores": {metric: level},
            "resampled": {metric: pack_resampled(values)},
            "fewest_tested": fewest,
        }

    return outcome


def test_a_single_split_has_intervals_and_the_test_pairs_their_resamples(staged):
    table = staged(resampled({"A": 0.5, "B": 0.52}), protocol=ONE_SPLIT).tables[0]
    first, second = table.rows[0][1]
    ends = np.quantile(0.5 + 0.05 * (SHARED + 0.5 * OWN), [0.025, 0.975])
    assert first.interval == pytest.approx(ends, abs=0.002)
    assert first.text() == f"0.500 [{first.interval.low:.3f}, {first.interval.high:.3f}]"
    assert second.interval.low < first.value
    assert second.text().endswith("] ↑")
    notes = " ".join(table.notes)
    assert "worse than A by the paired bootstrap" in notes
    assert "leaves out how a score would vary with other training rows" in notes
    assert "few test rows" not in notes


def test_the_paired_bootstrap_knows_that_a_lower_loss_is_better(staged):
    outcome = resampled({"A": 0.3, "B": 0.2, "C": 0.4}, "brier")
    scores, board = staged(outcome, "ABC", protocol=ONE_SPLIT, metrics="brier").tables
    assert [(e.best, e.sign) for e in scores.rows[0][1]] == [(False, 0), (True, 1), (False, -1)]
    assert [names for names, _ in board.rows] == [["1", "B"], ["2", "A"], ["3", "C"]]
    assert board.columns == ["Brier score", "behind the best"]


@pytest.mark.parametrize(
    ("options", "expected", "has_interval"),
    [
        ({"fewest": 4}, "has few test rows or groups: 4 in haberman", True),
        ({"fewest": 1}, "No test on haberman where a class has a single test row", False),
        ({"shared": 0}, "That does not make the score certain", False),
    ],
)
def test_a_note_says_where_the_test_rows_are_too_few(staged, options, expected, has_interval):
    for table in staged(resampled({"A": 0.5, "B": 0.6}, **options), protocol=ONE_SPLIT).tables:
        assert expected in " ".join(table.notes)
        assert table.rows[0][1][0].interval.exists == has_interval


def test_an_interval_over_splits_ends_at_the_metrics_bound(staged):
    board = staged(lambda _, trial: 1 if trial else 0.9, "A").tables[-1]
    # The scores have s = 0.1 / √5, and t is 2.776 for 4 degrees of freedom.
    low = 0.98 - 2.776 * 0.1 / np.sqrt(5) * np.sqrt(1 / 5 + 1 / 4)
    assert board.rows[0][1][0].interval == pytest.approx((low, 1), abs=1e-4)
