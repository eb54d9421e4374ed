import re

from imbrun.cli.terminal import show_report


def test_the_terminal_names_the_reference_whenever_it_changes(staged, noisy, capsys):
    tables = [{"name": str(at), "reference": name} for at, name in enumerate("ABA")]
    show_report(staged(noisy({"A": 0.1, "B": 0.9}), tables=tables))
    assert re.findall(r"worse than (\w)", capsys.readouterr().out) == ["A", "B", "A"]
