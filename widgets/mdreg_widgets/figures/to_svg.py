"""Swarms of small marks as a few SVG paths under the plot.

Plotly makes an element for every dot and every segment, which takes most of a frame's time.
"""

from collections.abc import Sequence

import numpy as np

from mdreg_widgets.figures.shapes import Dots, Fill, Shape, Stroke

_LEAST_SEGMENTS = 20
_PATHS_OF_DOTS = 12  # pale dots darken only where different paths overlap


def swarms_apart(shapes: Sequence[Shape]) -> tuple[list[Stroke | Dots], list[Shape]]:
    """The swarms, and the shapes left to plotly. A swarm that lies on a fill must stay there."""
    found: list[Stroke | Dots] = []
    others: list[Shape] = []
    for shape in shapes:
        on_a_fill = any(isinstance(other, Fill) for other in others)
        if isinstance(shape, Fill) or on_a_fill or not _is_swarm(shape):
            others.append(shape)
        else:
            found.append(shape)
    return found, others


def swarms(shapes: Sequence[Stroke | Dots], zoom: float) -> str:
    groups = "".join(
        f'<g stroke="{shape.style.colour}" stroke-opacity="{shape.opacity:.2f}" stroke-width='
        f'"{zoom * (shape.size if isinstance(shape, Dots) else shape.style.width):.1f}">'
        + "".join(f'<path d="{path}"/>' for path in _paths(shape))
        + "</g>"
        for shape in shapes
    )
    return f'<svg viewBox="0 0 1 1" preserveAspectRatio="none">{groups}</svg>' if groups else ""


def _is_swarm(shape: Stroke | Dots) -> bool:
    if isinstance(shape, Dots):
        return shape.size < 8 and shape.style.marker == "circle" and not shape.hollow
    return not shape.style.dash and int(np.isnan(shape.x).sum()) >= _LEAST_SEGMENTS


def _paths(shape: Stroke | Dots) -> list[str]:
    """A dot is the round cap of a stroke with next to no length."""
    known = np.isfinite(shape.x + shape.y)
    spots = np.column_stack([shape.x, 1 - shape.y])[known].round(3).tolist()
    if isinstance(shape, Stroke):
        joined = np.r_[False, known[:-1]][known].tolist()
        return ["".join(f"{'ML'[on]}{x} {y}" for on, (x, y) in zip(joined, spots, strict=True))]
    return [
        "".join(f"M{x} {y}h1e-5" for x, y in spots[start::_PATHS_OF_DOTS])
        for start in range(min(_PATHS_OF_DOTS, len(spots)))
    ]
