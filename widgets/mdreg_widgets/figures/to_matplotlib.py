"""Figures in matplotlib, to restyle or to save as a PDF. Importing this module loads it."""

import io
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.container import BarContainer
from matplotlib.figure import Figure as Sheet
from matplotlib.ticker import NullLocator

from mdreg_widgets import theme
from mdreg_widgets.figures.drawing import draw
from mdreg_widgets.figures.scene import Figure, Row, Table
from mdreg_widgets.figures.shapes import Boxes, Dots, Drawing, Fill, Grip, Label, Shape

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


def render(rows: Sequence[Row], file_format: str, note: str = "", dpi: int = 150) -> bytes:
    """One sheet as a file, in any format of matplotlib's, with ``note`` in small print below."""
    file = io.BytesIO()
    with matplotlib.rc_context(_SETTINGS):
        page = sheet(rows)
        if note:
            lines = (
                textwrap.fill(line, int(18 * page.get_figwidth())) for line in note.split("\n")
            )
            page.supxlabel("\n".join(lines), x=0.01, ha="left", size=6.5, color=theme.MUTED)
        page.savefig(file, format=file_format, dpi=dpi)
    return file.getvalue()


def sheet(rows: Sequence[Row], new: Callable[..., Sheet] = Sheet) -> Sheet:
    """The given rows of figures and tables, on a matplotlib figure that ``new`` makes."""
    heights = [max(map(_inches_high, row)) for row in rows]
    width = max(5.4, 4.4 * max(map(len, rows)))
    page = new(figsize=(width, sum(heights)), layout="constrained")
    with matplotlib.rc_context(_SETTINGS):
        strips = page.subfigures(len(rows), 1, height_ratios=heights, squeeze=False)
        for strip, row in zip(strips[:, 0], rows, strict=True):
            shares = [item.share for item in row]
            cells = strip.subplots(1, len(row), width_ratios=shares, squeeze=False)
            for axes, item in zip(cells[0], row, strict=True):
                axes.set_title(textwrap.fill(item.heading, 40), loc="left", size=10, weight="bold")
                if isinstance(item, Figure):
                    _figure(axes, item)
                else:
                    _table(axes, item)
    return page


def _inches_high(item: Figure | Table) -> float:
    return item.height / 96 + 1 if isinstance(item, Figure) else 0.3 * len(item.rows) + 0.9


def _figure(axes: Axes, figure: Figure) -> None:
    drawing = draw(figure)
    for raster in drawing.rasters:
        extent = (*raster.x, *raster.y)
        blend = "bilinear" if raster.smooth else "nearest"
        axes.imshow(raster.rgba, extent=extent, aspect="auto", interpolation=blend)
    named = {id(shape) for _, shape in drawing.legend}
    keyed = []
    for order, shape in enumerate(drawing.shapes):
        artist = _shape(axes, shape, zorder=2 + order / len(drawing.shapes))
        if id(shape) in named:
            keyed.append(artist)
        if not isinstance(shape, Fill) and shape.series:
            artist.set_label(shape.series.name)
    for grip in drawing.grips:
        _grip(axes, grip)
    for label in drawing.labels:
        _label(axes, label)
    _keys(axes, drawing, keyed)
    for name, side, axis in (("x", axes.xaxis, figure.x), ("y", axes.yaxis, figure.y)):
        ticks = axis.visible_ticks()
        axes.set(**{f"{name}scale": "log" if axis.log else "linear"})
        side.set_ticks(list(ticks), list(ticks.values()))
        side.set_minor_locator(NullLocator())
        side.set_label_text(axis.title)
        axes.set(**{f"{name}lim": (axis.low, axis.high)})
        if axis.grid and not drawing.rasters:
            side.grid(color=theme.GRID)
    axes.set_axisbelow(True)
    axes.tick_params(length=0, pad=5)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines["left"].set_visible(not figure.y.hidden)
    axes.spines["bottom"].set_visible(not figure.x.hidden)
    if figure.aspect:
        axes.set_box_aspect(1 / figure.aspect)


def _shape(axes: Axes, shape: Shape, zorder: float) -> Artist | BarContainer:
    paint: dict[str, Any] = {"alpha": shape.opacity, "zorder": zorder}
    if isinstance(shape, Fill):
        return axes.fill(shape.x, shape.y, color=shape.colour, lw=0, **paint)[0]
    if isinstance(shape, Boxes):
        bar = axes.barh if shape.horizontal else axes.bar
        sizes = shape.positions, shape.ends - shape.bases, shape.thickness, shape.bases
        return bar(*sizes, color=shape.colours, **paint)
    look = shape.style
    (line,) = axes.plot(shape.x, shape.y, color=look.colour, **paint)
    if isinstance(shape, Dots):
        line.set(linestyle="", marker=_MARKERS[look.marker], markeredgewidth=float(shape.hollow))
        line.set(markersize=shape.size * _POINTS_PER_PIXEL)
        line.set_fillstyle("none" if shape.hollow else "full")
        return line
    line.set(linewidth=look.width * _POINTS_PER_PIXEL, linestyle=(0, look.dash or None))
    return line


def _grip(axes: Axes, grip: Grip) -> None:
    colour, x, y = theme.style(grip.handle.style).colour, grip.handle.x, grip.handle.y
    if y is None:
        axes.axvline(x, color=colour, linewidth=1, zorder=4)
    else:
        axes.plot(x, y, "o", color=colour, fillstyle="none", ms=12, mew=2, zorder=4)


def _label(axes: Axes, label: Label) -> None:
    gap = label.gap * _POINTS_PER_PIXEL
    axes.annotate(
        label.text,
        (label.x, label.y),
        (label.dx * gap, label.dy * gap),
        xycoords="axes fraction",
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


def _keys(axes: Axes, drawing: Drawing, samples: Sequence[Any]) -> None:
    if drawing.legend:
        names = [name for name, _ in drawing.legend]
        below = (0.5, -0.16)
        axes.legend(
            samples, names, ncols=2, frameon=False, loc="upper center", bbox_to_anchor=below
        )
    for key in drawing.colour_keys:
        scale = ScalarMappable(cmap=LinearSegmentedColormap.from_list("", key.colours))
        bar = axes.figure.colorbar(scale, ax=axes, label=key.title, shrink=0.8)
        bar.set_ticks([0, 1], labels=[key.low, key.high])


def _table(axes: Axes, table: Table) -> None:
    axes.set_axis_off()
    drawn = axes.table(table.cells, loc="upper left", edges="horizontal")
    drawn.auto_set_column_width(range(len(table.header)))
    drawn.scale(1, 1.4)
    for cell in drawn.get_celld().values():
        cell.set_edgecolor(theme.AXIS)
