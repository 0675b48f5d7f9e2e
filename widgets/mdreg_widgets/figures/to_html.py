"""A figure as the browser's chart takes it: a plotly plot between layers of HTML.

Axes, text and images are HTML because the browser lays them out far faster than plotly does.
"""

from html import escape

from mdreg_widgets import theme
from mdreg_widgets.figures import png, to_plotly, to_svg
from mdreg_widgets.figures.axes import Axis
from mdreg_widgets.figures.drawing import draw
from mdreg_widgets.figures.marks import Basis, Figure, Table
from mdreg_widgets.figures.shapes import (
    CHARACTER_WIDTH,
    ColourKey,
    Dots,
    Drawing,
    Grip,
    Label,
    Raster,
    Shape,
    Stroke,
)
from mdreg_widgets.figures.to_plotly import Json
from mdreg_widgets.figures.words import as_html, as_plain

_LONGEST_TICK = 24  # characters
_BASIS_MEANING = {
    "population": "Exact, from the world's true moments",
    "estimated": "Computed from a finite sample",
}
_MARKER_GLYPHS = {
    "circle": "●",
    "square": "■",
    "diamond": "◆",
    "triangle-up": "▲",
    "triangle-down": "▼",
    "triangle-left": "◄",
    "triangle-right": "►",
    "cross": "✚",
    "x": "✖",
    "star": "★",
}


def chart(figure: Figure, zoom: float = 1.0) -> Json:
    drawing = draw(figure)
    sizes = {
        f"--{side}": f"{size * zoom:.0f}px" for side, size in _margins(figure, drawing).items()
    }
    sizes |= {
        "--height": f"{figure.height}px",
        "--share": f"{figure.share:g}",
        "--min-width": f"{figure.min_width}px",
        "--aspect": f"{figure.aspect:g}" if figure.aspect else "initial",
    }
    keys = [_legend_entry(text, shape) for text, shape in drawing.legend]
    keys += map(_colour_key, drawing.colour_keys)
    swarms, shapes = to_svg.swarms_apart(drawing.shapes)
    return {
        "plot": to_plotly.plot(shapes, zoom),
        "sizes": sizes,
        "description": _description(figure),
        "layers": {
            "title": _title(figure.title, figure.basis),
            "legend": "".join(keys),
            "axes": _axes(figure, ruled=not drawing.rasters),
            "under": "".join([*map(_image, drawing.rasters), to_svg.swarms(swarms, zoom)]),
            "over": "".join(map(_label, drawing.labels)),
        },
        "grips": [_grip(grip, figure) for grip in drawing.grips],
    }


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


def _ticks(axis: Axis) -> list[tuple[float, str]]:
    """The position and text of each tick in range."""
    ticks = axis.labelled_ticks()
    return [
        (at, text if len(text) <= _LONGEST_TICK else text[: _LONGEST_TICK - 1] + "…")
        for at, text in zip(axis.fraction(list(ticks)).tolist(), ticks.values(), strict=True)
        if -0.001 <= at <= 1.001
    ]


def _margins(figure: Figure, drawing: Drawing) -> dict[str, float]:
    """In pixels. They do not depend on the data, so the area stays put while a slider moves."""
    longest = max((len(text) for _, text in _ticks(figure.y)), default=0)
    return {
        "l": 6 + CHARACTER_WIDTH * longest + 6 * bool(longest) + 22 * bool(figure.y.title),
        "r": max(4 if figure.x.hidden else 14, drawing.end_label_width),
        "t": 8,
        "b": 4 + 22 * bool(_ticks(figure.x)) + 20 * bool(figure.x.title),
    }


def _axes(figure: Figure, *, ruled: bool) -> str:
    parts = []
    for name, edge, axis in (("x", "left", figure.x), ("y", "bottom", figure.y)):
        for at, text in _ticks(axis):
            place = f'style="{edge}:{at:.2%}"'
            parts.append(f'<span class="mdreg-{name}-tick" {place}>{escape(text)}</span>')
            if ruled and axis.grid:
                parts.append(f'<i class="mdreg-{name}-grid" {place}></i>')
        parts.append(f'<span class="mdreg-{name}-title">{escape(axis.title)}</span>')
        if ruled and not axis.hidden:
            parts.append(f'<i class="mdreg-{name}-line"></i>')
    return "".join(parts)


def _title(text: str, basis: Basis | None) -> str:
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


def _image(raster: Raster) -> str:
    return (
        f'<img alt="" src="{png.data_url(raster.rgba)}" '
        f'decoding="sync" style="left:{raster.left:.2%};top:{1 - raster.top:.2%};'
        f"width:{raster.right - raster.left:.2%};height:{raster.top - raster.bottom:.2%};"
        f'image-rendering:{"auto" if raster.smooth else "pixelated"}">'
    )


def _legend_entry(text: str, shape: Shape) -> str:
    if isinstance(shape, Stroke):
        sample = (
            f'<path d="M0 6H26" stroke="{shape.style.colour}" stroke-width="{shape.style.width}" '
            f'stroke-dasharray="{to_plotly.dash_pattern(shape.style, 1) or "none"}"/>'
        )
    elif isinstance(shape, Dots):
        paint = 'fill="none" stroke="{}"' if shape.hollow else 'fill="{}"'
        sample = (
            f'<text x="24" y="10" font-size="11" text-anchor="end" '
            f"{paint.format(shape.style.colour)}>{_MARKER_GLYPHS[shape.style.marker]}</text>"
        )
    else:
        sample = f'<path d="M14 0h12v12H14z" fill="{shape.colour}" opacity="{shape.opacity}"/>'
    return f'<span><svg viewBox="0 0 26 12" aria-hidden="true">{sample}</svg>{escape(text)}</span>'


def _colour_key(key: ColourKey) -> str:
    return (
        f"<span>{escape(key.title)}&ensp;{key.low}"
        f'<i style="background:linear-gradient(90deg,{",".join(key.colours)})"></i>'
        f"{key.high}</span>"
    )


def _grip(grip: Grip, figure: Figure) -> Json:
    def binding(control: str, axis: Axis) -> Json | None:
        ends = {"low": axis.low, "high": axis.high, "log": axis.log}
        return {"control": control, **ends} if control else None

    return {
        "left": grip.x,
        "top": None if grip.y is None else 1 - grip.y,
        "colour": theme.style(grip.handle.style).colour,
        "x": binding(grip.handle.x_control, figure.x),
        "y": binding(grip.handle.y_control, figure.y),
    }
