"""A figure as the browser's chart takes it: a plotly plot between layers of HTML.

Plotly draws the curves and bars, and shows the value under the pointer. Axes, text and images are
HTML, because the browser lays them out far faster than plotly does.
"""

import base64
from html import escape

import numpy as np

from mdreg_widgets import theme
from mdreg_widgets.figures import png, to_plotly, to_svg
from mdreg_widgets.figures.axes import Axis
from mdreg_widgets.figures.drawing import draw
from mdreg_widgets.figures.marks import Provenance
from mdreg_widgets.figures.scene import Figure, Table
from mdreg_widgets.figures.shapes import ColourKey, Drawing, Grip, Label, Raster, Shape
from mdreg_widgets.figures.to_plotly import Json
from mdreg_widgets.figures.words import as_html, as_plain

_BASIS_MEANING = {
    "population": "Exact, from the world's true moments",
    "estimated": "Computed from a finite sample",
}


def chart(figure: Figure, zoom: float = 1.0) -> Json:
    drawing = draw(figure, zoom)
    swarms, shapes = to_svg.swarms_apart(drawing.shapes)
    plot = to_plotly.bare_plot(drawing, shapes, swarms, zoom)
    return {
        "plot": _packed(plot),
        "sizes": _sizes(figure, drawing, zoom),
        "description": _description(figure),
        "layers": _layers(figure, drawing, to_svg.stretched(drawing, swarms, zoom)),
        "grips": [_grip(grip, figure) for grip in drawing.grips],
    }


def still_chart(figure: Figure) -> str:
    """The chart as static/chart.js builds it, but with its shapes in SVG: it needs no script."""
    drawing = draw(figure)
    shapes = [*drawing.shapes, *to_svg.grip_shapes(drawing)]
    layers = _layers(figure, drawing, to_svg.stretched(drawing, shapes, 1.0))
    part = {name: f'<div class="mdreg-{name}">{html}</div>' for name, html in layers.items()}
    sizes = ";".join(f"{name}:{size}" for name, size in _sizes(figure, drawing, 1.0).items())
    return (
        f'<div class="mdreg-chart{" proportioned" * bool(figure.aspect)}" style="{sizes}">'
        f'{part["title"]}<div class="mdreg-canvas"><div class="mdreg-area" role="img" '
        f'aria-label="{escape(_description(figure))}">{part["axes"]}{part["under"]}{part["over"]}'
        f"</div></div>{part['legend']}</div>"
    )


def table(source: Table) -> str:
    header = "".join(f'<th scope="col">{as_html(text)}</th>' for text in source.header)
    rows = "".join(
        f'<tr><th scope="row">{as_html(name)}</th>'
        + "".join(f"<td>{as_html(cell)}</td>" for cell in cells)
        + "</tr>"
        for name, *cells in source.rows
    )
    return (
        f'<div class="mdreg-table" tabindex="0" role="group" '
        f'aria-label="{escape(as_plain(source.title))}">'
        f'<div class="mdreg-title">{_title(source.title, source.basis)}</div>'
        f"<table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table></div>"
    )


def _packed(part: object, name: str = "") -> object:
    """Arrays as plotly.js takes them in binary, which is quick and has room for NaN."""
    if isinstance(part, dict):
        return {key: _packed(value, key) for key, value in part.items()}
    if isinstance(part, list) and part and isinstance(part[0], dict):
        return list(map(_packed, part))
    if not isinstance(part, np.ndarray):
        return part
    kind = "f4" if name == "z" else "f8"  # a heatmap has many values, which are only ever read
    data = base64.b64encode(part.astype(f"<{kind}").tobytes()).decode()
    return {"dtype": kind, "bdata": data, "shape": ",".join(map(str, part.shape))} if data else []


def _sizes(figure: Figure, drawing: Drawing, zoom: float) -> dict[str, str]:
    return {f"--{side}": f"{size * zoom:.0f}px" for side, size in drawing.margins().items()} | {
        "--height": f"{figure.height}px",
        "--share": f"{figure.share:g}",
        "--min-width": f"{figure.min_width}px",
        "--aspect": f"{figure.aspect:g}" if figure.aspect else "initial",
    }


def _layers(figure: Figure, drawing: Drawing, svg: str) -> dict[str, str]:
    keys = [_legend_entry(text, shape) for text, shape in drawing.legend]
    keys += map(_colour_key, drawing.colour_keys)
    return {
        "title": _title(figure.title, figure.basis),
        "legend": "".join(keys),
        "axes": _axes(figure, ruled=not drawing.rasters),
        "under": "".join(_image(raster, drawing) for raster in drawing.rasters) + svg,
        "over": "".join(map(_label, drawing.labels)),
    }


def _axes(figure: Figure, *, ruled: bool) -> str:
    parts = []
    for name, edge, axis in (("x", "left", figure.x), ("y", "bottom", figure.y)):
        ticks = axis.visible_ticks()
        for at, text in zip(axis.fraction(list(ticks)), ticks.values(), strict=True):
            place = f'style="{edge}:{at:.2%}"'
            parts.append(f'<span class="mdreg-{name}-tick" {place}>{escape(text)}</span>')
            if ruled and axis.grid:
                parts.append(f'<i class="mdreg-{name}-grid" {place}></i>')
        parts.append(f'<span class="mdreg-{name}-title">{escape(axis.title)}</span>')
        if ruled and not axis.hidden:
            parts.append(f'<i class="mdreg-{name}-line"></i>')
    return "".join(parts)


def _title(text: str, basis: Provenance | None) -> str:
    title = f"<span>{as_html(text)}</span>"
    if basis is None:
        return title
    return (
        f'{title}<span class="mdreg-badge {basis}" title="{_BASIS_MEANING[basis]}">{basis}</span>'
    )


def _description(figure: Figure) -> str:
    axes = " against ".join(axis.title for axis in (figure.y, figure.x) if axis.title)
    return ": ".join(filter(None, [as_plain(figure.title), axes])) or "Chart"


def _label(label: Label) -> str:
    shift = (
        f"calc({50 * (direction - 1)}% + {direction * label.gap:g}px * var(--zoom))"
        for direction in (label.dx, -label.dy)
    )
    classes = "mdreg-label" + " bold" * label.bold + " halo" * label.halo + " boxed" * label.boxed
    return (
        f'<span class="{classes}" style="left:{label.x:.2%};top:{1 - label.y:.2%};'
        f'translate:{" ".join(shift)};color:{label.colour}">{escape(label.text)}</span>'
    )


def _image(raster: Raster, drawing: Drawing) -> str:
    (left, right), (bottom, top) = drawing.x.fraction(raster.x), drawing.y.fraction(raster.y)
    return (
        f'<img alt="" src="{png.data_url(raster.rgba)}" decoding="sync" '
        f'style="left:{left:.2%};top:{1 - top:.2%};width:{right - left:.2%};'
        f'height:{top - bottom:.2%};image-rendering:{"auto" if raster.smooth else "pixelated"}">'
    )


def _legend_entry(text: str, shape: Shape) -> str:
    sample = to_svg.sample(shape)
    return f'<span><svg viewBox="0 0 26 12" aria-hidden="true">{sample}</svg>{escape(text)}</span>'


def _colour_key(key: ColourKey) -> str:
    return (
        f"<span>{escape(key.title)}&ensp;{key.low}"
        f'<i style="background:linear-gradient(90deg,{",".join(key.colours)})"></i>'
        f"{key.high}</span>"
    )


def _grip(grip: Grip, figure: Figure) -> Json:
    def binding(control: str, axis: Axis, value: float | None) -> Json | None:
        if not control or value is None:
            return None
        ends = {"low": axis.low, "high": axis.high, "log": axis.log}
        return {"control": control, "value": float(value), **ends}

    return {
        "left": grip.x,
        "top": None if grip.y is None else 1 - grip.y,
        "colour": theme.style(grip.handle.style).colour,
        "x": binding(grip.handle.x_control, figure.x, grip.handle.x),
        "y": binding(grip.handle.y_control, figure.y, grip.handle.y),
    }
