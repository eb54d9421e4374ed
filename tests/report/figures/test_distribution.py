from pathlib import Path

import numpy as np
import pytest


def test_a_method_that_a_figure_names_is_drawn_with_its_own_classifier(staged, drawn):
    where = {"classifier": "svm", "method": ["A", "Own"]}
    figure = {"name": "f", "kind": "distribution", "where": where}
    methods = {"A": {}, "Own": {"classifier": "cart"}}
    staged(lambda *_: 0.5, methods, classifier=["cart", "svm"], figures=figure)
    assert [label.get_text() for label in drawn[0].axes[0].get_yticklabels()] == ["A", "Own"]


@pytest.mark.parametrize(("panels", "n_points"), [("dataset", 5), ([], 3)])
def test_a_distribution_is_of_trials_or_of_data_sets(staged, noisy, sets, drawn, panels, n_points):
    figure = {"name": "f", "kind": "distribution", "panels": panels}
    report = staged(noisy({"A": 0.5, "B": 0.8}), dataset=sets(3), figures=figure)
    points = [line.get_xdata() for line in drawn[0].axes[0].lines if line.get_marker() == "."]
    assert list(map(len, points)) == [n_points] * 2
    means = [row["mean"] for row in report.summary if row["method"] == "B"]
    assert np.mean(points[1]) == pytest.approx(means[0] if panels else np.mean(means))


def test_a_method_gets_no_box_from_only_its_easy_data_sets(staged, sets, drawn):
    data, figure = sets(3), {"name": "f", "kind": "distribution", "panels": []}
    seen = []

    def outcome(axes, _):
        seen.append(axes["dataset"])
        return None if (axes["method"], axes["dataset"]) == ("B", seen[0]) else 0.5

    staged(outcome, dataset=data, figures=figure)
    points = [line.get_xdata() for line in drawn[0].axes[0].lines if line.get_marker() == "."]
    assert list(map(len, points)) == [3, 0]


def test_a_data_set_that_a_condition_is_beyond_for_all_costs_no_method_its_box(staged, sets, drawn):
    def outcome(axes, _):
        return None if (axes["dataset"], axes["imbalance"]) == ("d0", 5) else 0.5

    figure = {"name": "f", "kind": "distribution", "panels": []}
    staged(outcome, dataset=sets(3), imbalance=["none", 5], figures=figure)
    points = [line.get_xdata() for line in drawn[0].axes[0].lines if line.get_marker() == "."]
    assert list(map(len, points)) == [2] * 4
    assert "no method is complete on it: d0." in Path("out/figures/f.tex").read_text("utf-8")
