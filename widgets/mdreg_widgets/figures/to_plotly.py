"""A drawing's shapes as the plain dictionaries that ``Plotly.react`` takes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mdreg_widgets import theme
from mdreg_widgets.figures.axes import Floats
from mdreg_widgets.figures.shapes import Dots, Fill, Shape

Json = dict[str, Any]

_UNIT_AXIS = {"type": "linear", "range": [0, 1], "fixedrange": True, "visible": False}
_LAYOUT = {
    "margin": dict.fromkeys("lrtb", 0) | {"autoexpand": False},
    "xaxis": _UNIT_AXIS,
    "yaxis": _UNIT_AXIS,
    "paper_bgcolor": "rgba(0,0,0,0)",
    "plot_bgcolor": "rgba(0,0,0,0)",
    "showlegend": False,
    "hovermode": False,
}


def plot(shapes: Sequence[Shape], zoom: float) -> Json:
    # When a trace changes its kind, plotly leaves the old line drawn unless the uid changes too.
    traces = [
        _trace(shape, zoom) | {"uid": f"{type(shape).__name__}{index}"}
        for index, shape in enumerate(shapes)
    ]
    return {"data": traces, "layout": _LAYOUT}


def dash_pattern(style: theme.Style, zoom: float, unit: str = "") -> str:
    return ",".join(f"{length * style.width * zoom:.1f}{unit}" for length in style.dash)


def _coordinates(values: Floats) -> list[float | None]:
    return [None if value != value else value for value in np.round(values, 4).tolist()]


def _trace(shape: Shape, zoom: float) -> Json:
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
