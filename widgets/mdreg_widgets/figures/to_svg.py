"""Shapes as SVG: for an export, for a page with no script, and for swarms under a live plot.

Plotly makes an element for every dot and every segment, which takes most of a frame's time. Here a
swarm of them is a few paths.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mdreg_widgets import theme
from mdreg_widgets.figures.shapes import Boxes, Dots, Drawing, Fill, Shape, Stroke

_LEAST_SEGMENTS = 20
_PATHS_OF_DOTS = 12  # pale dots darken only where different paths overlap
_STRETCHED_SIZE = 1000  # units across and down a picture that stretches to its box

# Around the origin, for a marker two units wide.
_TRIANGLE, _CROSS = "M-1.15 .5H1.15L0-1z", "M1.2 .4H.4v.8h-.8V.4h-.8v-.8h.8v-.8h.8v.8h.8z"
_MARKERS = {  # the outline, and its turn in degrees
    "circle": ("M1 0A1 1 0 1 1-1 0A1 1 0 1 1 1 0z", 0),
    "square": ("M1 1H-1V-1H1z", 0),
    "diamond": ("M1.3 0L0 1.3L-1.3 0L0-1.3z", 0),
    "triangle-up": (_TRIANGLE, 0),
    "triangle-right": (_TRIANGLE, 90),
    "triangle-down": (_TRIANGLE, 180),
    "triangle-left": (_TRIANGLE, 270),
    "cross": (_CROSS, 0),
    "x": (_CROSS, 45),
    "star": ("M0-1.4L.31-.43H1.33L.51.17L.82 1.13L0 .53L-.82 1.13L-.51.17L-1.33-.43H-.31z", 0),
}


def swarms_apart(shapes: Sequence[Shape]) -> tuple[list[Shape], list[Shape]]:
    """The swarms, and the shapes left to plotly. A swarm that lies on a fill must stay there."""
    found: list[Shape] = []
    others: list[Shape] = []
    for shape in shapes:
        on_a_fill = any(isinstance(other, Fill | Boxes) for other in others)
        (found if _is_swarm(shape) and not on_a_fill else others).append(shape)
    return found, others


def stretched(drawing: Drawing, shapes: Sequence[Shape], zoom: float) -> str:
    """For a box of any size. The page's CSS keeps lines from stretching with it."""
    size = _STRETCHED_SIZE
    layers = []
    for shape in shapes:
        if isinstance(shape, Dots) and not _is_swarm(shape):
            marker = _marker(shape, zoom)
            for x, y in _spots(drawing, shape, 100, 100):
                layers.append(f'<svg x="{x}%" y="{y}%" overflow="visible">{marker}</svg>')
        else:
            paths = "".join(elements(drawing, shape, size, size, zoom))
            box = f'viewBox="0 0 {size} {size}" preserveAspectRatio="none"'
            layers.append(f'<svg class="stretched" {box}>{paths}</svg>')
    return f"<svg>{''.join(layers)}</svg>" if layers else ""


def elements(
    drawing: Drawing, shape: Shape, width: float, height: float, zoom: float = 1.0
) -> Iterator[str]:
    """One shape, in a plotting area of the given size."""
    if isinstance(shape, Boxes):
        for fill in shape.fills():
            if not np.isnan(fill.x + fill.y).any():
                yield from elements(drawing, fill, width, height)
        return
    spots = _spots(drawing, shape, width, height)
    if isinstance(shape, Fill):
        outline = " ".join(f"{x},{y}" for x, y in spots)
        yield f'<polygon points="{outline}" fill="{shape.colour}" opacity="{shape.opacity:.2f}"/>'
    elif isinstance(shape, Stroke):
        known = np.isfinite(shape.x + shape.y)
        joined = np.r_[False, known[:-1]][known].tolist()
        steps = "".join(f"{'ML'[on]}{x} {y}" for on, (x, y) in zip(joined, spots, strict=True))
        yield _path(steps, shape.style, shape.opacity, zoom)
    elif _is_swarm(shape):
        # A dot is the round cap of a stroke with next to no length.
        look = replace(shape.style, width=shape.size, dash=theme.SOLID)
        for start in range(min(_PATHS_OF_DOTS, len(spots))):
            steps = "".join(f"M{x} {y}h.01" for x, y in spots[start::_PATHS_OF_DOTS])
            yield _path(steps, look, shape.opacity, zoom, cap="round")
    else:
        marker = _marker(shape, zoom)
        yield from (f'<g transform="translate({x} {y})">{marker}</g>' for x, y in spots)


def sample(shape: Shape) -> str:
    """For a legend, in a box 26 wide and 12 high."""
    if isinstance(shape, Stroke):
        return _path("M0 6H26", shape.style, 1.0, 1.0)
    if isinstance(shape, Dots):
        return f'<g transform="translate(20 6)">{_marker(replace(shape, size=8, opacity=1), 1)}</g>'
    colour = shape.colours[0] if isinstance(shape, Boxes) else shape.colour
    return f'<path d="M14 0h12v12H14z" fill="{colour}" opacity="{shape.opacity}"/>'


def grip_shapes(drawing: Drawing) -> list[Shape]:
    """Where nothing can be dragged, a grip is a plain line or ring."""
    shapes: list[Shape] = []
    for handle in (grip.handle for grip in drawing.grips):
        look = replace(theme.style(handle.style), width=1.5, dash=theme.SOLID, marker="circle")
        x = np.array([handle.x], dtype=float)
        if handle.y is None:
            shapes.append(Stroke(x.repeat(2), np.array([drawing.y.low, drawing.y.high]), look))
        else:
            shapes.append(Dots(x, np.array([handle.y], dtype=float), look, 17, hollow=True))
    return shapes


def dash_pattern(style: theme.Style, zoom: float, unit: str = "") -> str:
    return ",".join(f"{length * style.width * zoom:.1f}{unit}" for length in style.dash)


def _is_swarm(shape: Shape) -> bool:
    if isinstance(shape, Dots):
        return shape.size < 8 and shape.style.marker == "circle" and not shape.hollow
    if isinstance(shape, Stroke):
        return not shape.style.dash and int(np.isnan(shape.x).sum()) >= _LEAST_SEGMENTS
    return False


def _spots(
    drawing: Drawing, shape: Stroke | Fill | Dots, width: float, height: float
) -> list[list[float]]:
    x, y = drawing.fractions(shape)
    spots = np.column_stack([width * x, height * (1 - y)])[np.isfinite(x + y)]
    return list(spots.round(1).tolist())


def _path(steps: str, look: theme.Style, opacity: float, zoom: float, cap: str = "butt") -> str:
    return (
        f'<path d="{steps}" fill="none" stroke="{look.colour}" stroke-opacity="{opacity:.2f}" '
        f'stroke-width="{zoom * look.width:.1f}" stroke-linecap="{cap}" stroke-linejoin="round" '
        f'stroke-dasharray="{dash_pattern(look, zoom) or "none"}"/>'
    )


def _marker(dots: Dots, zoom: float) -> str:
    (outline, turn), colour = _MARKERS[dots.style.marker], dots.style.colour
    radius = max(zoom * dots.size / 2, 0.01)
    fill, edge = ("none", colour) if dots.hollow else (colour, "white")
    return (
        f'<path d="{outline}" transform="scale({radius:.2f}) rotate({turn})" fill="{fill}" '
        f'stroke="{edge}" stroke-width="{dots.edge_width / radius:.3f}" '
        f'opacity="{dots.opacity:.2f}"/>'
    )
