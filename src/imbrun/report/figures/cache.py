"""The figures of a results folder. One is drawn only if it would come out differently."""

from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from imbrun.report.cells import CellResult, selected
from imbrun.report.figures.against_print import against_print_chart
from imbrun.report.figures.chart import Chart
from imbrun.report.figures.critical_difference import critical_difference_chart
from imbrun.report.figures.distribution import distribution_chart
from imbrun.report.figures.lines import line_chart
from imbrun.report.notes import QUICK
from imbrun.report.published import Published
from imbrun.report.writers.folder import content, figure_files, read_manifest
from imbrun.study.record import Record

_KINDS = {
    "line": line_chart,
    "critical_difference": critical_difference_chart,
    "distribution": distribution_chart,
    "published": against_print_chart,
}


class Picture(NamedTuple):
    """A figure as it is to lie in the folder."""

    file_stem: str
    title: str
    #: The content of each file, by its name.
    files: dict[str, bytes]
    png: bytes
    #: A digest of what it shows, the code that drew it and the files that came out.
    seal: str
    remark: str


def pictures(
    folder: Path, record: Record, results: list[CellResult], published: Published
) -> list[Picture]:
    """The study's figures, taken from the folder where those are up to date."""
    if not record.figures:
        return []
    manifest, code, found = read_manifest(folder), _drawing_code(), []
    seals = manifest.drawn if manifest else {}
    for spec in record.figures:
        chart = _KINDS[spec.kind](record, spec, selected(spec, results), published)
        chart.title += " (quick run)" * record.quick
        chart.notes = [*[QUICK] * record.quick, *chart.notes, spec.note or ""]
        names = figure_files(spec.file_stem)
        files, remark = {ending: content(folder / name) for ending, name in names.items()}, ""
        if seals.get(spec.file_stem) != _seal(code, chart, files):
            from imbrun.report.figures.render import (
                render,  # matplotlib takes half a second to load.
            )

            drawn, legible = render(chart)
            files |= drawn
            if not legible:
                remark = f"The font lacks some characters of the figure {spec.name!r}."
        seal = _seal(code, chart, files)
        named = {name: files[ending] for ending, name in names.items()}
        found.append(Picture(spec.file_stem, chart.title, named, files["png"], seal, remark))
    return found


def _drawing_code() -> bytes:
    here = Path(__file__).parent
    paths = sorted(here.glob("*.py"))
    return b"".join([*map(content, paths), version("matplotlib").encode()])


def _seal(code: bytes, chart: Chart, files: dict[str, bytes]) -> str:
    return blake2b(
        b"".join([code, repr(chart).encode(), *files.values()]), digest_size=12
    ).hexdigest()
