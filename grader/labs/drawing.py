"""Draws charts as inline SVG, with Matplotlib.

Text stays text, so the browser draws it, in any script and in the page's own colour. Matplotlib cannot measure it
then, so margins are fixed, and captions and legends are left to the page, where they can wrap.
"""

from __future__ import annotations

import io
import re
import warnings

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import LogLocator

from grader.labs.records import Chart, Confusion, Curves, Pictures, Regions
from grader.language import _

COLOURS = ("#3987d6", "#e8830c", "#19a47c", "#c867b0")  # These show on light and on dark.
_MARKERS = "os^D"
_WRONG = "#e5383b"
_INK = "#010203"  # It stands for the page's text colour.
_WIDTH = 3.6  # At this many inches, text is still legible when a chart fills a phone's width.
_STYLE = {
    **dict.fromkeys(("text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"), _INK),
    "grid.color": _INK,
    "grid.alpha": 0.12,
    "font.size": 10,
    "axes.linewidth": 0.5,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "gradlings",  # The same results make the same page.
}


def svg(chart: Chart) -> str:
    file = io.StringIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = _draw(chart)
        figure.savefig(file, format="svg", transparent=True, metadata={"Date": None})
    drawn = file.getvalue()
    # Group ids such as axes_1 would repeat within a page.
    drawn = re.sub(r'<metadata>.*?</metadata>|(?<=<g) id="[^"]*"', "", drawn[drawn.index("<svg") :], flags=re.S)
    return drawn.replace(_INK, "currentColor")


def _draw(chart: Chart) -> Figure:
    match chart:
        case Curves():
            return _curves(chart)
        case Pictures():
            return _pictures(chart)
        case Regions():
            return _regions(chart)
        case Confusion():
            return _confusion(chart)


def _canvas(height: float, left: float = 0.02, bottom: float = 0.02, top: float = 0.02) -> tuple[Figure, Axes]:
    """All sizes are in inches."""
    figure = Figure((_WIDTH, height))
    box = (left / _WIDTH, bottom / height, 1 - (left + 0.02) / _WIDTH, 1 - (bottom + top) / height)
    return figure, figure.add_axes(box)


def _curves(chart: Curves) -> Figure:
    figure, axes = _canvas(2.6, left=0.78, bottom=0.48, top=0.1)
    for curve, colour, marker in zip(chart.curves, COLOURS, _MARKERS, strict=False):
        axes.plot(curve.x, curve.y, color=colour, marker=marker if chart.x_ticks else "", markersize=4, linewidth=1.4)
        if curve.dots is not None:
            axes.plot(curve.x, curve.dots.T, "o", color=colour, alpha=0.6, markersize=3, markeredgewidth=0)
    if chart.is_log_x:
        axes.set_xscale("log")
    if chart.is_log_y:
        axes.set_yscale("log")
        low, high = axes.get_ylim()
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 1000 * low else (1,)))
    if chart.x_ticks:
        axes.set_xticks(chart.x_ticks, map(str, chart.x_ticks))
    axes.minorticks_off()
    axes.yaxis.set_major_formatter((lambda y, _position: f"{100 * y:g}%") if chart.is_percent else "{x:,g}")
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(True)
    return figure


def _pictures(chart: Pictures) -> Figure:
    """One unit is the width of a column. Images share one set of axes, since each set is slow to make."""
    columns = len(chart.rows[0])
    has_text = chart.headings or any(picture.label for row in chart.rows for picture in row)
    line = 0.22 * columns / _WIDTH if has_text else 0.1  # This is the room for a line of text, or else just a gap.
    side = 0.9
    font_size = 10 if columns < 5 else 8.5
    top = -line if chart.headings else 0
    bottom = len(chart.rows) * (side + line)
    figure, axes = _canvas((bottom - top) * _WIDTH / columns)
    for column, heading in enumerate(chart.headings):
        axes.text(column + 0.5, -0.35 * line, heading, ha="center", size=font_size, weight="bold")
    for row, pictures in enumerate(chart.rows):
        for column, picture in enumerate(pictures):
            x, y = column + (1 - side) / 2, row * (side + line)
            rgb = np.broadcast_to(picture.pixels, (*picture.pixels.shape[:2], 3)).astype(np.uint8)
            axes.imshow(rgb, extent=(x, x + side, y + side, y), interpolation="none")
            colour, width = (_WRONG, 2.5) if picture.is_wrong else ("grey", 0.4)
            axes.add_patch(Rectangle((x, y), side, side, fill=False, edgecolor=colour, linewidth=width, clip_on=False))
            axes.text(column + 0.5, y + side + 0.65 * line, picture.label, ha="center", size=font_size)
    axes.set(xlim=(0, columns), ylim=(bottom, top))
    axes.set_axis_off()
    return figure


def _regions(chart: Regions) -> Figure:
    figure, axes = _canvas(_WIDTH)
    axis = np.linspace(-1, 1, len(chart.predicted))
    for label in np.unique(chart.labels):
        colour, is_predicted = COLOURS[label], (chart.predicted == label).astype(float)
        axes.contourf(axis, axis, is_predicted, levels=[0.5, 1.5], colors=[colour], alpha=0.28)
        if chart.is_outlined and 0 < is_predicted.mean() < 1:
            axes.contour(axis, axis, is_predicted, levels=[0.5], colors=[_INK], linewidths=1)
        axes.plot(*chart.points[chart.labels == label].T, _MARKERS[label], color=colour, markersize=3.5)
    axes.set(xlim=(-1, 1), ylim=(-1, 1), xticks=[], yticks=[])
    return figure


def _confusion(chart: Confusion) -> Figure:
    room = 0.45 + 0.06 * max(map(len, chart.classes))
    figure, axes = _canvas(_WIDTH, left=room, bottom=room)
    shades = LinearSegmentedColormap.from_list("shades", [to_rgba(COLOURS[0], 0.03), to_rgba(COLOURS[0], 0.8)])
    axes.imshow(np.sqrt(chart.counts), cmap=shades, interpolation="none")  # The root lets rare mistakes show.
    for true, predicted in np.argwhere(chart.counts):
        axes.text(predicted, true, str(chart.counts[true, predicted]), ha="center", va="center", size=8)
    ticks = range(len(chart.classes))
    axes.set_xticks(ticks, chart.classes, size=8.5)
    if max(map(len, chart.classes)) > 1:
        for label in axes.get_xticklabels():
            label.set(rotation=50, ha="right", va="center", rotation_mode="anchor")
    axes.set_yticks(ticks, chart.classes, size=8.5)
    middle = (1 + room / _WIDTH) / 2
    figure.text(middle, 0.02, _("predicted class"), ha="center")
    figure.text(0.04, middle, _("true class"), ha="center", rotation=90, rotation_mode="anchor")
    return figure
