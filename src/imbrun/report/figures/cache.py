"""The figures of a results folder. One is drawn only if it would come out differently."""

from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from imbrun.report.cells import CellResult, selected
from imbrun.report.figures.chart import Chart
from imbrun.report.figures.kinds import build_chart
from imbrun.report.published import Published
from imbrun.report.writers.folder import Caption, content, figure_files, read_manifest
from imbrun.report.writers.latex_figure import latex_figure
from imbrun.study.record import Record
from imbrun.study.views.figures import CurveSpec, FigureSpec

_FIGURES = Path(__file__).parent


class DrawnFigure(NamedTuple):
    """A figure with the content of its files."""

    spec: FigureSpec
    caption: Caption
    #: The content of the PNG and the PDF, by their ending.
    pictures: dict[str, bytes]
    #: Of what it shows, the code that drew it and the pictures that came out.
    digest: str

    @property
    def files(self) -> dict[str, bytes]:
        """The content of each file, by its name."""
        stem = self.spec.file_stem
        contents = self.pictures | {"tex": latex_figure(stem, self.caption).encode()}
        return {name: contents[ending] for ending, name in figure_files(stem).items()}


def drawn_figures(
    folder: Path, record: Record, results: list[CellResult], published: Published
) -> tuple[list[DrawnFigure], list[str]]:
    """The study's figures, taken from the folder where those are up to date, and remarks."""
    if not record.figures:
        return [], []
    manifest, code, figures, remarks = read_manifest(folder), _drawing_code(), [], []
    digests, captions = (manifest.drawn, manifest.captions) if manifest else ({}, {})
    for spec in record.figures:
        stem, cells = spec.file_stem, selected(spec, results)
        if not any(cell.planned for cell in cells):
            remarks.append(f"The figure {spec.name!r} is not drawn, as its data cannot be had.")
            continue
        pictures = {end: content(folder / figure_files(stem)[end]) for end in ("png", "pdf")}
        # Curves need every test row's scores, so their chart is not even built if all is as it was.
        sources = _sources(record, cells) if isinstance(spec, CurveSpec) else ""
        if stem in captions and captions[stem].sources == _digest(code, sources, pictures):
            figures.append(DrawnFigure(spec, captions[stem], pictures, digests.get(stem, "")))
            continue

        chart = build_chart(record, spec, cells, published)
        if chart.remark:
            remarks.append(chart.remark)
        if chart.is_empty:
            continue
        if digests.get(stem) != _digest(code, repr(chart), pictures):
            pictures, faults = _render(chart, spec.name)
            remarks += faults
        caption = Caption(title=chart.title, notes=chart.notes)
        if sources and not chart.remark:  # What is lacking now may be there the next time.
            caption.sources = _digest(code, sources, pictures)
        figures.append(DrawnFigure(spec, caption, pictures, _digest(code, repr(chart), pictures)))
    return figures, list(dict.fromkeys(remarks))


def _render(chart: Chart, name: str) -> tuple[dict[str, bytes], list[str]]:
    # Imported only now, since matplotlib takes half a second to load.
    from imbrun.report.figures.render import render

    rendered, remarks = render(chart), []
    if rendered.lacks_characters:
        remarks.append(f"The font lacks some characters of the figure {name!r}.")
    if rendered.is_crowded:
        remarks.append(
            f"The figure {name!r} is crowded even in the smallest type. Give it a larger 'size', "
            "shorter names, or fewer panels or methods."
        )
    return rendered.files, remarks


def _drawing_code() -> bytes:
    return b"".join([*map(content, sorted(_FIGURES.glob("*.py"))), version("matplotlib").encode()])


def _sources(record: Record, results: list[CellResult]) -> str:
    """All that decides the predictions of these cells. The record has the key of each."""
    trials = [(result.done, result.failed.total(), result.scores) for result in results]
    return record.model_dump_json() + repr(trials)


def _digest(code: bytes, shown: str, pictures: dict[str, bytes]) -> str:
    parts = [code, shown.encode(), *pictures.values()]
    return blake2b(b"".join(parts), digest_size=12).hexdigest()
