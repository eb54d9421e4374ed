from pathlib import Path


def test_scores_are_counted_by_their_distance_from_print(staged):
    Path("p.csv").write_text("method,value\nA,0.65\nB,0.64\nC,0.9\nD,0.7")
    config = {"methods": "ABCDE", "published": "p.csv"}

    def outcome(axes, at):
        return None if (axes["method"], at) == ("D", 0) else 0.7

    assert staged(outcome, **config).verdict == [
        "1 of 3 scores (33%) are within 0.05 of the printed ones. Of the rest, ours is higher "
        "in 1 and lower in 1.",
        "Printed values with no score of ours, as data or trials are missing: 1.",
    ]
    wider = staged(outcome, **config, verdict={"method": "A", "within": 0.1})
    assert wider.verdict[0].startswith("2 of 3 scores (67%) are within 0.1 ")
