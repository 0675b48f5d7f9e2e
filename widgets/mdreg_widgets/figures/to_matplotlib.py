"""Figures on paper, for slides. Importing this module loads matplotlib."""

import io
import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure as Sheet

from mdreg_widgets import theme
from mdreg_widgets.figures.drawing import draw
from mdreg_widgets.figures.marks import Figure, Table
from mdreg_widgets.figures.shapes import Dots, Drawing, Fill, Grip, Label, Shape
from mdreg_widgets.figures.words import as_plain

Row = Sequence[Figure | Table]

_POINTS_PER_PIXEL = 0.75
_SETTINGS: dict[Any, Any] = {
    "font.family": ["DejaVu Sans", "STIXGeneral"],  # the second has the script letters, 𝒜 and 𝒞
    "font.size": 9.5,
    "text.parse_math": False,  # a dollar sign in a column name is a dollar sign
    "pdf.fonttype": 42,
    "text.color": theme.INK,
    "axes.edgecolor": theme.AXIS,
    "axes.labelcolor": theme.INK,
    "xtick.color": theme.MUTED,
    "ytick.color": theme.MUTED,
}
_MARKERS = {
    "circle": "o",
    "square": "s",
    "diamond": "D",
    "triangle-up": "^",
    "triangle-down": "v",
    "triangle-left": "<",
    "triangle-right": ">",
    "cross": "P",
    "x": "X",
    "star": "*",
}


def render(rows: Sequence[Row], file_format: str, dpi: int = 150) -> bytes:
    """One sheet with the given rows of figures and tables, as "svg", "pdf" or "png"."""
    heights = [max(map(_inches_high, row)) for row in rows]
    width = max(5.4, 4.4 * max(map(len, rows)))
    with matplotlib.rc_context(_SETTINGS):
        sheet = Sheet(figsize=(width, sum(heights)), layout="constrained")
        strips = sheet.subfigures(len(rows), 1, height_ratios=heights, squeeze=False)
        for strip, row in zip(strips[:, 0], rows, strict=True):
            shares = [item.share if isinstance(item, Figure) else 1.0 for item in row]
            cells = strip.subplots(1, len(row), width_ratios=shares, squeeze=False)
            for axes, item in zip(cells[0], row, strict=True):
                title = as_plain(item.title) + (f" ({item.basis})" if item.basis else "")
                axes.set_title(textwrap.fill(title, 40), loc="left", size=10, weight="bold")
                if isinstance(item, Figure):
                    _figure(axes, item)
                else:
                    _table(axes, item)
        file = io.BytesIO()
        sheet.savefig(file, format=file_format, dpi=dpi)
    return file.getvalue()


def _inches_high(item: Figure | Table) -> float:
    return item.height / 96 + 1 if isinstance(item, Figure) else 0.3 * len(item.rows) + 0.9


def _figure(axes: Axes, figure: Figure) -> None:
    drawing = draw(figure)
    for raster in drawing.rasters:
        extent = (raster.left, raster.right, raster.bottom, raster.top)
        blend = "bilinear" if raster.smooth else "nearest"
        axes.imshow(raster.rgba, extent=extent, aspect="auto", interpolation=blend)
    for order, shape in enumerate(drawing.shapes):
        _shape(axes, shape).set_zorder(2 + order / len(drawing.shapes))
    for grip in drawing.grips:
        _grip(axes, grip)
    for label in drawing.labels:
        _label(axes, label)
    _keys(axes, drawing)
    for side, axis in ((axes.xaxis, figure.x), (axes.yaxis, figure.y)):
        ticks = axis.labelled_ticks()
        side.set_ticks(axis.fraction(list(ticks)), list(ticks.values()))
        side.set_label_text(axis.title)
        if axis.grid and not drawing.rasters:
            side.grid(color=theme.GRID)
    axes.set(xlim=(0, 1), ylim=(0, 1), axisbelow=True)
    axes.tick_params(length=0, pad=5)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines["left"].set_visible(not figure.y.hidden)
    axes.spines["bottom"].set_visible(not figure.x.hidden)
    if figure.aspect:
        axes.set_box_aspect(1 / figure.aspect)


def _shape(axes: Axes, shape: Shape) -> Artist:
    if isinstance(shape, Fill):
        return axes.fill(shape.x, shape.y, color=shape.colour, alpha=shape.opacity, lw=0)[0]
    look = shape.style
    (line,) = axes.plot(shape.x, shape.y, color=look.colour, alpha=shape.opacity)
    if isinstance(shape, Dots):
        line.set(linestyle="", marker=_MARKERS[look.marker], markeredgewidth=float(shape.hollow))
        line.set(markersize=shape.size * _POINTS_PER_PIXEL)
        line.set_fillstyle("none" if shape.hollow else "full")
        return line
    line.set(linewidth=look.width * _POINTS_PER_PIXEL, linestyle=(0, look.dash or None))
    if shape.arrowhead:
        start, end = zip(shape.x, shape.y, strict=True)
        head = {"arrowstyle": "-|>", "color": look.colour, "shrinkB": 0}
        axes.annotate("", end, start, arrowprops=head)
    return line


def _grip(axes: Axes, grip: Grip) -> None:
    colour = theme.style(grip.handle.style).colour
    if grip.y is None:
        axes.axvline(grip.x, color=colour, linewidth=1, zorder=4)
    else:
        axes.plot(grip.x, grip.y, "o", color=colour, fillstyle="none", ms=12, mew=2, zorder=4)


def _label(axes: Axes, label: Label) -> None:
    gap = label.gap * _POINTS_PER_PIXEL
    axes.annotate(
        label.text,
        (label.x, label.y),
        (label.dx * gap, label.dy * gap),
        textcoords="offset points",
        ha=("right", "center", "left")[label.dx + 1],
        va=("top", "center", "bottom")[label.dy + 1],
        color=label.colour,
        weight="bold" if label.bold else "normal",
        bbox={"color": "white", "alpha": 0.7, "pad": 0.5, "lw": 0} if label.halo else None,
        size=9,
        annotation_clip=False,
        zorder=5,
    )


def _keys(axes: Axes, drawing: Drawing) -> None:
    if drawing.legend:
        samples = [_shape(axes, shape) for _, shape in drawing.legend]
        names = [name for name, _ in drawing.legend]
        below = (0.5, -0.16)
        axes.legend(
            samples, names, ncols=2, frameon=False, loc="upper center", bbox_to_anchor=below
        )
        for sample in samples:
            sample.remove()
    for key in drawing.colour_keys:
        scale = ScalarMappable(cmap=LinearSegmentedColormap.from_list("", key.colours))
        bar = axes.figure.colorbar(scale, ax=axes, label=key.title, shrink=0.8)
        bar.set_ticks([0, 1], labels=[key.low, key.high])


def _table(axes: Axes, table: Table) -> None:
    axes.set_axis_off()
    cells = [[as_plain(cell) for cell in row] for row in (table.header, *table.rows)]
    drawn = axes.table(cells, loc="upper left", edges="horizontal")
    drawn.auto_set_column_width(range(len(table.header)))
    drawn.scale(1, 1.4)
    for cell in drawn.get_celld().values():
        cell.set_edgecolor(theme.AXIS)
