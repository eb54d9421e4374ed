from pathlib import Path

LEVELS = {"Ours": 0.7, "Weak": 0.5, "Level": 0.7, "Plain": 0.9}


def test_the_method_meets_its_rivals_and_the_baseline_on_leak_free_cells(staged, noisy, sets):
    def outcome(axes, at):
        leaky = axes["preprocess_before_split"] == "true"
        return noisy(LEVELS | {"Ours": 0.99} if leaky else LEVELS)(axes, at)

    report = staged(
        outcome,
        list(LEVELS),
        dataset=sets(3),
        protocol={"folds": 5, "preprocess_before_split": [True, False]},
        verdict={"method": "Ours", "baseline": "Plain", "rivals": "Weak"},
    )
    assert report.verdict == [
        "Ours mostly beats its rival (Weak): it wins 3 and loses 0 of 3 comparisons, with no "
        "difference shown in 0. It has the better mean in 3, and wins 100% of the splits.",
        "Ours mostly loses to the plain baseline (Plain): it wins 0 and loses 3 of 3 comparisons, "
        "with no difference shown in 0. It has the better mean in 0, and wins 0% of the splits.",
    ]
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert page.index(report.verdict[0]) < page.index('id="tables"')


def test_rivals_are_all_others_unless_named_and_where_limits_the_cells(staged, noisy):
    verdict = {"method": "Ours", "baseline": "Plain", "where": {"label_ratio": "50%"}}
    report = staged(noisy(LEVELS), list(LEVELS), label_ratio=[0.5, 1], verdict=verdict)
    assert "its rivals (Weak, Level): it wins 1 and loses 0 of 2" in report.verdict[0]


def test_a_study_of_no_paper_has_no_verdict(staged):
    assert not staged(lambda *_: 0.5).verdict
    assert "Verdict" not in Path("out/report.html").read_text(encoding="utf-8")


def test_a_baseline_with_its_own_classifier_outlasts_a_filter_on_the_classifier(staged, noisy):
    methods = {"Ours": {"classifier": ["cart", "svm"]}, "Plain": {"classifier": "lda"}}
    verdict = {"method": "Ours", "baseline": "Plain", "where": {"classifier": "svm"}}
    [sentence] = staged(noisy(LEVELS), methods, verdict=verdict).verdict
    assert "(Plain): it wins 0 and loses 1 of 1" in sentence
