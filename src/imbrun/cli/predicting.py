"""`imbrun predict`: fit one method, label the rows of a file, and say what was done."""

from pathlib import Path

from imbrun.cli.reading import show_reading
from imbrun.cli.terminal import console
from imbrun.data.dataset import Dataset
from imbrun.data.held_out import new_category_counts
from imbrun.data.readers.parquet import OPAQUE
from imbrun.predicting.choice import Choice
from imbrun.predicting.fitting import fitted
from imbrun.predicting.labelled_file import added_names, write_labelled
from imbrun.predicting.model import Model
from imbrun.study.reading import (
    ReadingLine,
    by_class,
    headline,
    missing_lines,
    reading,
    target_line,
)
from imbrun.study.user_code.plugins import user_errors_explained
from imbrun.words import listed


def label_file(data: Dataset, choice: Choice, seed: int, rows: Path, out: Path) -> None:
    """Read the new rows first, so that a fault in them costs no fit."""
    screen = console()
    sheet = data.layout.open(rows)
    X = data.read_rows(sheet)
    target = target_line(data.target, zip(data.classes, data.class_counts, strict=True))
    doubts = [line for line in reading(data) if line[0] in ("left out", "guess", "leak?")]
    method = f"{choice.name}. {choice.reason}" if choice.reason else choice.name
    lines = [("target", target), *doubts, ("method", method)]
    show_reading(screen, headline(data.name, len(data.y), len(data.columns), None), lines)

    model = fitted(data, choice, seed)
    with user_errors_explained(choice.name):
        answer = model.answer(X)
    write_labelled(out, sheet, data, answer)

    lines = [("predicted", by_class(data.classes, answer.labels)), *_settings(model, data)]
    lines += missing_lines(data.features, X)
    if new_categories := new_category_counts(data.columns, X):
        lines.append(("note", f"rows with a category that no training row has: {new_categories}"))
    if opaque := [name for name, reason in sheet.ignored.items() if reason == OPAQUE]:
        lines.append(("note", f"written empty, as neither numbers nor text: {listed(opaque)}"))
    lines.append(("added", ", ".join(map(repr, added_names(sheet, data.classes, answer)))))
    n_rows = "1 row" if len(X) == 1 else f"{len(X):,} rows"
    show_reading(screen, f"Wrote {out}: {n_rows}", lines)


def _settings(model: Model, data: Dataset) -> list[ReadingLine]:
    """What the fit has settled, and where it or the new rows needed a fallback."""
    lines = []
    if tuned := [f"{name}={value}" for name, value in model.tuned_.items() if name != "threshold"]:
        lines.append(("tuned", ", ".join(tuned)))
    if model.threshold_ is not None:
        lines.append(
            ("threshold", f"{data.classes[1]} if its score is over {model.threshold_:.6g}")
        )
    if model.tuned_ and model.recipe.method.tuning:
        lines.append(("tuned for", model.recipe.method.tuning.metric.title))
    fallbacks = [*model.fallbacks_, *model.estimator_.preparation_.log.fallbacks]
    return lines + [("fallback", text) for text in dict.fromkeys(fallbacks)]
