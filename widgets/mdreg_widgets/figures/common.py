"""Marks and figures that several lessons draw."""

from collections.abc import Mapping
from typing import Literal

from numpy.typing import ArrayLike

from mdreg_core import Curve
from mdreg_widgets import theme
from mdreg_widgets.figures import Band, Bars, Line, Mark, Points
from mdreg_widgets.figures.axes import Floats
from mdreg_widgets.figures.words import number

MAX_POINTS = 300  # each marker is an SVG node, and more would slow a drag


def banded(
    x: ArrayLike,
    curve: Curve,
    style: str,
    label: str | None = None,
    *,
    band: Literal["stderr", "quartiles"] = "stderr",
    label_at: float = 0.85,
    series: str = "",
) -> list[Mark]:
    """A Monte Carlo curve: its mean ± 2 standard errors, or its median and quartiles."""
    if band == "quartiles":
        low, middle, high = (curve.quantile(level) for level in (0.25, 0.5, 0.75))
    else:
        low, middle, high = (curve.mean + sign * 2 * curve.stderr for sign in (-1, 0, 1))
    name = theme.style(style).name if label is None else label
    meaning = "quartiles" if band == "quartiles" else "mean ± 2 standard errors"
    return [
        Band(x, low, high, style, meaning=meaning, series=series or name),
        Line(x, middle, style, name, label_at=label_at, series=series or name),
    ]


def cloud(x: Floats, y: Floats, style: str, label: str = "", *, series: str = "") -> Points:
    """A set's first examples, smaller and paler the more of them there are."""
    x, y = x.ravel()[:MAX_POINTS], y.ravel()[:MAX_POINTS]
    crowding = len(x) / MAX_POINTS
    size, opacity = 6.5 - 2.5 * crowding, 0.75 - 0.3 * crowding
    return Points(x, y, style, label, size=size, opacity=opacity, marker="circle", series=series)


def edges(grid: Floats) -> tuple[float, float]:
    """The outer edges of cells that are centred on an even grid."""
    half = (grid[1] - grid[0]) / 2
    return float(grid[0] - half), float(grid[-1] + half)


def method_bars(values: Mapping[str, float]) -> Bars:
    """One horizontal bar for each style, with its value, for a downward category axis."""
    lengths = list(values.values())
    text = [number(length) for length in lengths]
    return Bars(range(len(text)), lengths, list(values), horizontal=True, thickness=0.36, text=text)
