import re

import pytest

from imbrun.cli.terminal import show_report


def test_the_terminal_names_the_reference_whenever_it_changes(staged, noisy, capsys):
    tables = [{"name": str(at), "reference": name} for at, name in enumerate("ABA")]
    show_report(staged(noisy({"A": 0.1, "B": 0.9}), tables=tables))
    assert re.findall(r"worse than (\w)", capsys.readouterr().out) == ["A", "B", "A"]


@pytest.mark.parametrize(
    ("config", "is_shown"),
    [
        ({}, False),
        ({"missing_rate": [0, 0.1]}, False),
        ({"missing_rate": [0, 0.1, 0.2, 0.3, 0.4]}, True),
        ({"reference": "A"}, True),
        ({"tables": [{"name": "a"}, {"name": "b", "kind": "leaderboard"}]}, True),
    ],
)
def test_scores_follow_the_leaderboard_only_if_they_add_to_it(
    staged, noisy, capsys, config, is_shown
):
    show_report(staged(noisy({"A": 0.1, "B": 0.9}), **config))
    shown = capsys.readouterr().out
    assert "Leaderboard" in shown
    assert ("±" in shown) == is_shown
