"""The figures of a results folder. One is drawn only if it would come out differently."""

from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from imbrun.report.cells import CellResult
from imbrun.report.figures.chart import Chart
from imbrun.report.figures.kinds import build_chart
from imbrun.report.published import Published
from imbrun.report.writers.folder import content, figure_files, read_manifest
from imbrun.study.record import Record


class DrawnFigure(NamedTuple):
    """A figure with the content of its files."""

    file_stem: str
    title: str
    #: The content of each file, by its name.
    files: dict[str, bytes]
    png: bytes
    #: Of what it shows, the code that drew it and the files that came out.
    digest: str
    remark: str


def drawn_figures(
    folder: Path, record: Record, results: list[CellResult], published: Published
) -> list[DrawnFigure]:
    """The study's figures, taken from the folder where those are up to date."""
    if not record.figures:
        return []
    manifest, code, figures = read_manifest(folder), _drawing_code(), []
    digests = manifest.drawn if manifest else {}
    for spec in record.figures:
        chart = build_chart(record, spec, results, published)
        names = figure_files(spec.file_stem)
        files = {ending: content(folder / name) for ending, name in names.items()}
        remark = ""
        if digests.get(spec.file_stem) != _digest(code, chart, files):
            # Imported only now, since matplotlib takes half a second to load.
            from imbrun.report.figures.render import render

            drawn, is_legible = render(chart)
            files |= drawn
            if not is_legible:
                remark = f"The font lacks some characters of the figure {spec.name!r}."
        digest = _digest(code, chart, files)
        named = {name: files[ending] for ending, name in names.items()}
        figures.append(
            DrawnFigure(spec.file_stem, chart.title, named, files["png"], digest, remark)
        )
    return figures


def _drawing_code() -> bytes:
    paths = sorted(Path(__file__).parent.glob("*.py"))
    return b"".join([*map(content, paths), version("matplotlib").encode()])


def _digest(code: bytes, chart: Chart, files: dict[str, bytes]) -> str:
    parts = [code, repr(chart).encode(), *files.values()]
    return blake2b(b"".join(parts), digest_size=12).hexdigest()
