from pathlib import Path

import numpy as np
import pytest
from scipy.stats import sem

from imbrun.report.figures.estimates import paired_errors

FIGURE = {"name": "f", "x": "missing_rate", "panels": []}


def level(axes):
    return (
        0.1 * int(axes["dataset"][1]) + 0.3 * (axes["method"] == "B") + 0.4 - axes["missing_rate"]
    )


def test_without_panels_a_line_is_the_mean_over_the_data_sets(staged, sets, drawn):
    staged(lambda axes, _: level(axes), dataset=sets(3), missing_rate=[0, 0.2], figures=FIGURE)
    [plot] = drawn[0].axes
    lines = [line.get_xydata() for line in plot.lines]
    np.testing.assert_allclose(lines, [[[0, 0.5], [0.2, 0.3]], [[0, 0.8], [0.2, 0.6]]])


def test_a_data_set_that_one_point_lacks_is_left_out_of_all(staged, sets, drawn):
    def outcome(axes, trial):
        place = axes["dataset"], axes["method"], axes["missing_rate"], trial
        return None if place == ("d2", "B", 0.2, 0) or axes["method"] == "C" else level(axes)

    staged(outcome, "ABC", dataset=sets(3), missing_rate=[0, 0.2], figures=FIGURE)
    lines = [line.get_ydata() for line in drawn[0].axes[0].lines]
    np.testing.assert_allclose(lines, [[0.45, 0.25], [0.75, 0.55]])
    caption = Path("out/figures/f.tex").read_text("utf-8")
    assert "the same 2 data sets" in caption
    assert "missing: d2." in caption
    assert "complete on no data set: C." in caption


def test_the_errors_of_two_points_add_up_to_that_of_their_paired_difference():
    rng = np.random.default_rng(0)
    scores = rng.random(9) + 0.05 * rng.normal(size=(2, 9))
    assert np.hypot(*paired_errors(scores)) == pytest.approx(sem(scores[0] - scores[1]))


def test_printed_values_are_averaged_only_if_every_data_set_has_one(staged, sets, drawn):
    Path("p.csv").write_text("dataset,missing_rate,value\nd0,0,0.2\nd1,0,0.6\nd0,0.2,0.9")
    config = {"dataset": sets(2), "missing_rate": [0, 0.2], "published": "p.csv"}
    staged(lambda axes, _: level(axes), "A", figures=FIGURE, **config)
    np.testing.assert_allclose(drawn[0].axes[0].lines[1].get_xydata(), [[0, 0.4]])


@pytest.mark.parametrize("figure", [FIGURE, {"name": "f", "kind": "distribution"}])
def test_a_mean_of_only_some_trials_is_not_drawn_as_if_it_were_of_all(staged, drawn, figure):
    def outcome(axes, trial):
        if axes["method"] == "A":
            return 0.5
        return {"roc_auc": 0.9 if trial else None}

    staged(outcome, missing_rate=[0, 0.2], figures=figure)
    assert not any(0.9 in line.get_xydata() for line in drawn[0].axes[0].lines)
    assert "some trials have no score: B." in Path("out/figures/f.tex").read_text("utf-8")
