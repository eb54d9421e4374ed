"""A chart to its files. This module loads matplotlib, so it is imported only to draw."""

import warnings
from io import BytesIO
from itertools import pairwise
from typing import Any, NamedTuple

from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from imbrun.report.figures.chart import Chart, dots_per_inch

#: Okabe and Ito's colours, which the colour-blind can tell apart; markers do so in grey print.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#999999")
STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "axes.titlesize": "medium",
    "axes.titlepad": 4,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "0.9",
    "grid.linewidth": 0.6,
    "legend.borderaxespad": 0.2,
    "legend.borderpad": 0.2,
    "legend.columnspacing": 1,
    "legend.frameon": False,
    "legend.handlelength": 2.4,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.3,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "text.parse_math": False,  # A $ in a user's name stays a $.
    "text.usetex": False,
    "pdf.fonttype": 42,  # TrueType. Publishers refuse matplotlib's default, Type 3.
    "savefig.bbox": "standard",  # A user's own matplotlibrc must not change the size.
    "xtick.major.size": 2.5,
    "xtick.major.width": 0.6,
    "ytick.major.size": 2.5,
    "ytick.major.width": 0.6,
}
#: In points. A figure with a size gets the first that fits it.
_FONT_SIZES = (8, 7, 6)
#: A figure of at most so many inches across is for one column of two, and starts with the second.
_ONE_COLUMN = 4
#: The least width and height of a plot, in units of the font's size.
_SMALLEST_PLOT = 8
_MISSING_GLYPH = r"Glyph \d+ .*missing from font"


class Rendered(NamedTuple):
    """A chart's files by their ending, and what is amiss with them."""

    files: dict[str, bytes]
    lacks_characters: bool
    is_crowded: bool


def render(chart: Chart) -> Rendered:
    """Draw a chart, in smaller type if its size demands it."""
    is_narrow = chart.size is not None and chart.size[0] <= _ONE_COLUMN
    font_sizes = _FONT_SIZES[1:] if is_narrow else _FONT_SIZES
    with warnings.catch_warnings(record=True) as lacking:
        warnings.simplefilter("ignore")
        warnings.filterwarnings("always", _MISSING_GLYPH)
        for points in font_sizes:
            with rc_context(STYLE | {"font.size": points}):
                figure = _drawn(chart)
                is_crowded = chart.size is not None and _is_crowded(figure, points)
                if not is_crowded or points == font_sizes[-1]:
                    files = figure_files(figure)
                    break
    return Rendered(files, bool(lacking), is_crowded)


def _drawn(chart: Chart) -> Figure:
    figure = Figure(dpi=dots_per_inch(chart.size))
    FigureCanvasAgg(figure)
    chart.draw(figure)
    if chart.stamp:
        figure.suptitle(chart.stamp, x=0.01, ha="left", size="medium", color=COLOURS[3])
    # Each font takes a tenth of a second to embed. Bold would be one more, and so would
    # ligatures, which only a text of one line can turn off.
    if hasattr(Text, "set_fontfeatures"):  # Since matplotlib 3.11.
        for text in figure.findobj(Text):
            text.set_fontfeatures(["-liga"])
    return figure


def _is_crowded(figure: Figure, points: float) -> bool:
    """Whether anything is cut off, a plot is too small to read, or its labels overlap."""
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # The files keep this layout.
    content, paper = figure.get_tightbbox(), figure.bbox_inches.padded(0.01)
    if not all(paper.contains(x, y) for x, y in content.corners()):
        return True
    for plot in figure.axes:
        if min(plot.bbox.size) / figure.dpi < _SMALLEST_PLOT * points / 72:
            return True
        for labels in (plot.get_xticklabels(), plot.get_yticklabels()):
            boxes = [label.get_window_extent() for label in labels if label.get_text()]
            if any(first.overlaps(second) for first, second in pairwise(boxes)):
                return True
    return False


def figure_files(figure: Figure) -> dict[str, bytes]:
    """A figure as PNG and PDF, with no date in them, so that a rerun gives the same bytes."""
    canvas: Any = figure.canvas
    canvas.draw()
    figure.set_layout_engine(None)  # The PDF keeps this layout, which saves a draw.
    pixels = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
    # With a palette the file is a third of the size, and the page holds every figure.
    picture = pixels.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    # The palette's colours are averages, which would leave the background a shade short of white.
    picture.putpalette([255 if value > 252 else value for value in picture.getpalette() or []])
    png, pdf = BytesIO(), BytesIO()
    picture.save(png, "png", dpi=(figure.dpi, figure.dpi))
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return {"png": png.getvalue(), "pdf": pdf.getvalue()}
