"""A drawing's axes and shapes as the plain dictionaries that ``Plotly.react`` takes."""

from html import escape
from typing import Any

import numpy as np

from mdreg_widgets import theme
from mdreg_widgets.figures.axes import Axis, Floats
from mdreg_widgets.figures.marks import Figure
from mdreg_widgets.figures.shapes import CHARACTER_WIDTH, Dots, Drawing, Fill, Stroke

Json = dict[str, Any]

_LONGEST_TICK = 24  # characters


def margins(figure: Figure, drawing: Drawing, zoom: float) -> dict[str, int]:
    """Fixed by the axes alone, so that the plotting area stays put while a slider moves."""
    longest = max(map(len, _ticks(figure.y).values()), default=0)
    sizes = {
        "l": 6 + CHARACTER_WIDTH * longest + 6 * bool(longest) + 22 * bool(figure.y.title),
        "r": max(4 if figure.x.hidden else 14, drawing.end_label_width),
        "t": 8,
        "b": 4 + 22 * bool(_ticks(figure.x)) + 20 * bool(figure.x.title),
    }
    return {side: round(size * zoom) for side, size in sizes.items()}


def plot(figure: Figure, drawing: Drawing, zoom: float) -> Json:
    layout: Json = {
        "margin": margins(figure, drawing, zoom),
        "xaxis": _axis(figure.x, zoom, ruled=not drawing.rasters),
        "yaxis": _axis(figure.y, zoom, ruled=not drawing.rasters),
        "font": {"family": theme.FONT, "size": 12 * zoom, "color": theme.MUTED},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "showlegend": False,
    }
    return {"data": [_trace(shape, zoom) for shape in drawing.shapes], "layout": layout}


def dash_pattern(style: theme.Style, zoom: float, unit: str = "") -> str:
    return ",".join(f"{length * style.width * zoom:.1f}{unit}" for length in style.dash)


def _ticks(axis: Axis) -> dict[float, str]:
    return {
        value: text if len(text) <= _LONGEST_TICK else text[: _LONGEST_TICK - 1] + "…"
        for value, text in axis.labelled_ticks().items()
    }


def _axis(axis: Axis, zoom: float, *, ruled: bool) -> Json:
    ticks = _ticks(axis)
    return {
        "type": "linear",
        "range": [0, 1],
        "fixedrange": True,
        "tickmode": "array",
        "tickvals": _coordinates(axis.fraction(list(ticks))),
        "ticktext": [escape(text, quote=False) for text in ticks.values()],
        "tickangle": 0,
        "ticklabelstandoff": round(4 * zoom),
        "ticklabeloverflow": "allow",
        "showgrid": ruled and axis.grid,
        "showline": ruled and not axis.hidden,
        "gridcolor": theme.GRID,
        "linecolor": theme.AXIS,
        "zeroline": False,
    }


def _coordinates(values: Floats) -> list[float | None]:
    return [None if value != value else value for value in np.round(values, 4).tolist()]


def _trace(shape: Stroke | Fill | Dots, zoom: float) -> Json:
    trace = {"x": _coordinates(shape.x), "y": _coordinates(shape.y), "opacity": shape.opacity}
    if isinstance(shape, Fill):
        return trace | {"mode": "none", "fill": "toself", "fillcolor": shape.colour}
    colour = shape.style.colour
    if isinstance(shape, Dots):
        marker = {
            "symbol": shape.style.marker + "-open" * shape.hollow,
            "size": shape.size * zoom,
            "color": colour,
            "opacity": shape.opacity,
            "line": {"color": "white", "width": 1.5 if shape.hollow else float(shape.size >= 8)},
        }
        return trace | {"mode": "markers", "marker": marker, "opacity": 1}
    dash = dash_pattern(shape.style, zoom, "px") or "solid"
    line = {"color": colour, "width": shape.style.width * zoom, "dash": dash}
    if shape.arrowhead:
        head = {"symbol": "arrow", "angleref": "previous", "size": [0, 11 * zoom], "opacity": 1}
        return trace | {"mode": "lines+markers", "line": line, "marker": head | {"color": colour}}
    return trace | {"mode": "lines", "line": line}
