"""A chart to its files. This module loads matplotlib, so it is imported only to draw."""

import textwrap
import warnings
from io import BytesIO
from typing import Any

from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from imbrun.report.figures.chart import Chart
from imbrun.report.writers.formats import one_line

#: Okabe and Ito's colours, which the colour-blind can tell apart; markers do so in grey print.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#999999")
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.axisbelow": True,
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,  # A $ in a user's name stays a $.
    "text.usetex": False,
    "pdf.fonttype": 42,
}
_DPI = 150
_MARGIN, _TITLE_LINE, _NOTE_LINE = 0.08, 0.19, 0.125
_MISSING_GLYPH = r"Glyph \d+ .*missing from font"


def render(chart: Chart) -> tuple[dict[str, bytes], bool]:
    """The chart's files by their ending, and whether the font had all its characters."""
    width, height = max(chart.inches[0], 5), chart.inches[1]
    title = textwrap.wrap(one_line(chart.title), int(width * 10.5))
    notes = textwrap.wrap(one_line(" ".join(chart.notes)), int(width * 17))
    above = 2 * _MARGIN + _TITLE_LINE * len(title)
    below = 2 * _MARGIN + _NOTE_LINE * len(notes)
    whole = above + height + below
    with rc_context(STYLE), warnings.catch_warnings(record=True) as lacking:
        warnings.simplefilter("ignore")
        warnings.filterwarnings("always", _MISSING_GLYPH)
        figure = Figure(figsize=(width, whole), dpi=_DPI)
        FigureCanvasAgg(figure)
        inches: dict[str, Any] = {
            "x": _MARGIN,
            "transform": figure.dpi_scale_trans,
            "in_layout": False,
        }
        figure.suptitle("\n".join(title), y=whole - _MARGIN, ha="left", size=11, **inches)
        for at, line in enumerate(reversed(notes)):
            figure.text(y=_MARGIN + _NOTE_LINE * at, s=line, size=7, color="0.3", **inches)
        chart.draw(figure, (0, below / whole, 1, height / whole))
        # Each font takes a tenth of a second to embed. Bold would be one more, and so would
        # ligatures, which only a text of one line can turn off.
        if hasattr(Text, "set_fontfeatures"):  # Since matplotlib 3.11.
            for text in figure.findobj(Text):
                text.set_fontfeatures(["-liga"])
        return figure_files(figure), not lacking


def figure_files(figure: Figure) -> dict[str, bytes]:
    """A figure as PNG and PDF, with no date in them, so that a rerun gives the same bytes."""
    figure.set_dpi(_DPI)
    canvas: Any = FigureCanvasAgg(figure)
    canvas.draw()
    figure.set_layout_engine(None)  # The PDF keeps this layout, which saves a draw.
    pixels = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
    # With a palette the file is a third of the size, and the page holds every figure.
    picture = pixels.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    # The palette's colours are averages, which would leave the background a shade short of white.
    picture.putpalette([255 if value > 252 else value for value in picture.getpalette() or []])
    png, pdf = BytesIO(), BytesIO()
    picture.save(png, "png", dpi=(_DPI, _DPI))
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return {"png": png.getvalue(), "pdf": pdf.getvalue()}
