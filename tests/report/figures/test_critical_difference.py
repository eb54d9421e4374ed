from itertools import combinations

import numpy as np


def test_the_drawn_bars_agree_with_the_table_of_p_values(staged, noisy, sets, drawn):
    levels = {name: at / 40 for at, name in enumerate("DABFCEG")}
    report = staged(
        noisy(levels, 0.1),
        sorted(levels),
        dataset=sets(14),
        tables={"name": "t", "kind": "wilcoxon"},
        figures={"name": "f", "kind": "critical_difference"},
    )
    [figure] = drawn
    labels = {text.get_position(): text.get_text() for text in figure.texts}
    names = {}
    for stem in (line.get_xydata() for line in figure.artists if line.get_color() == "0.35"):
        [label] = [t for (x, y), t in labels.items() if np.allclose((x, y), stem[-1], atol=0.06)]
        names[stem[1, 0]] = label.strip(" .0123456789")
    bars = [line.get_xdata() for line in figure.artists if line.get_gid() == "bar"]
    groups = [sorted(names[x] for x in bar if not np.isnan(x)) for bar in bars]
    p_values = {
        (row[-1], column): entry.value
        for row, entries in report.tables[0].rows
        for column, entry in zip(report.tables[0].columns, entries, strict=True)
    }
    level = {pair for pair in combinations(sorted(levels), 2) if p_values[pair] >= 0.05}
    assert 0 < len(level) < 21
    assert {pair for group in groups for pair in combinations(group, 2)} == level
