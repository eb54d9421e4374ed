"""A study as one HTML file that needs no other."""

from base64 import b64encode
from importlib.resources import files

import yaml
from jinja2 import Environment, StrictUndefined

from imbrun.report.cells import CellResult
from imbrun.report.figures.cache import DrawnFigure
from imbrun.report.figures.chart import dots_per_inch
from imbrun.report.labels import Labels, axis_title
from imbrun.report.notes.methods import tuning_notes
from imbrun.report.notes.metrics import definitions, pooling_notes
from imbrun.report.notes.protocol import LEAKY, QUICK, protocol_note
from imbrun.report.notes.trials import trouble_notes
from imbrun.report.tables.table import Table
from imbrun.report.verdict import Verdict
from imbrun.report.writers.latex_figure import as_sentence
from imbrun.study.record import NAMING, Record
from imbrun.study.views.figures import CurveSpec
from imbrun.study.views.specs import View
from imbrun.words import some

#: A figure's inch takes so many pixels of the page, so its labels are as large as the tables' text.
_PIXELS_PER_INCH = 120


def page(
    record: Record,
    results: list[CellResult],
    verdict: Verdict,
    tables: list[Table],
    figures: list[DrawnFigure],
) -> str:
    """The page. It has no date, so that a rerun gives the same bytes."""
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"some": some, "thousands": "{:,}".format}
    template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    counts = {
        "done": sum(result.done for result in results),
        "failed": sum(result.failed.total() for result in results),
        "not applicable": sum(result.not_applicable.total() for result in results),
    }
    counts["not run"] = sum(result.planned for result in results) - sum(counts.values())
    warnings = []
    if record.quick:
        warnings.append(QUICK)
    if record.leaky:
        warnings.append(LEAKY)
    opening_tables = [table for table in tables if table.opens_report]
    # The curves follow the leaderboard, whose methods they show.
    opening_figures = [f for f in figures if opening_tables and isinstance(f.spec, CurveSpec)]
    return environment.from_string(template).render(
        record=record,
        warnings=warnings,
        counts=counts,
        verdict=verdict,
        opening_tables=opening_tables,
        opening_figures=[_figure(figure) for figure in opening_figures],
        tables=[table for table in tables if not table.opens_report],
        figures=[_figure(figure) for figure in figures if figure not in opening_figures],
        protocol=_protocol(record, results),
        troubles=trouble_notes(results),
        config=yaml.safe_dump(
            record.config, sort_keys=False, allow_unicode=True, default_flow_style=None
        ),
    )


def _figure(figure: DrawnFigure) -> dict[str, object]:
    png, zoom = figure.pictures["png"], _PIXELS_PER_INCH / dots_per_inch(figure.spec.size)
    # A PNG file has its size at these places in its header.
    width, height = (int.from_bytes(png[at : at + 4]) for at in (16, 20))
    return {
        "file_stem": figure.spec.file_stem,
        "title": figure.caption.title,
        "heading": as_sentence(figure.caption.title),
        "notes": figure.caption.notes,
        "width": round(width * zoom),
        "height": round(height * zoom),
        "png": b64encode(png).decode(),
    }


def _protocol(record: Record, results: list[CellResult]) -> dict[str, list[str]]:
    """Sentences under their headings."""
    labels = Labels(record, View(name="page", metric=record.metrics))
    exception = ", except in leaky cells" if record.leaky else ""
    splits = [
        protocol_note(record, results, "Each cell is scored on"),
        "All methods meet the same splits and the same damage to the rows, and every step is "
        f"fitted on training rows alone{exception}.",
        *pooling_notes(record, results),
    ]
    sections = {"splits": splits, "seed": [str(record.config.get("seed", 0))]}
    for axis in record.axes:
        if axis not in NAMING:
            levels = dict.fromkeys(r.axes[axis] for r in results if axis in r.axes)
            sections[axis_title(axis)] = [", ".join(labels.label(axis, level) for level in levels)]
    sections["metrics"] = definitions(record.metrics, record.datasets)
    sections["tuning"] = tuning_notes(record, results)
    return {heading: sentences for heading, sentences in sections.items() if sentences}
