"""The figures of the lesson on fusion weights."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from mdreg_widgets import theme
from mdreg_widgets.figures import (
    Axis,
    Contours,
    Figure,
    Handle,
    Heatmap,
    Line,
    Mark,
    Points,
    Rule,
    Span,
    Text,
)
from mdreg_widgets.figures.axes import Floats
from mdreg_widgets.figures.common import edges, method_bars

WEIGHT_RANGE = (-1.5, 2.0)
WEIGHT_GRID = np.linspace(*WEIGHT_RANGE, 71)

_MSE_LEVELS = (0.5, 1.0, 2.0, 4.0, 8.0)
_MARKER_SIZES = {"average": 13, "sum": 14, "minimax": 11}  # the others show around minimax
_DEPENDENCE = Axis("dependence, r", -1.0, 1.0)


def weight_plane(surface: Floats, weights: Mapping[str, tuple[float, float]]) -> Figure:
    """``surface`` is the MSE on WEIGHT_GRID, with w₂ down its rows."""
    # The shading is darkest where the MSE is lowest.
    depth = 0.42 * np.exp(-surface / 1.2)
    marks: list[Mark] = [
        Heatmap(depth, x=edges(WEIGHT_GRID), y=edges(WEIGHT_GRID), smooth=True, series=None),
        Rule(x=0.0, width=1.0),
        Rule(y=0.0, width=1.0),
        Contours(
            WEIGHT_GRID, WEIGHT_GRID, surface, _MSE_LEVELS, "unlabeled", width=0.9, series="MSE"
        ),
        *(
            Points(*weights[method], method, method, size=size)
            for method, size in _MARKER_SIZES.items()
        ),
        Handle(*weights["you"], x_control="w1", y_control="w2", label="you"),
    ]
    return Figure(
        "MSE of w₁X₁ + w₂X₂",
        Axis("weight on domain 1, w₁", *WEIGHT_RANGE),
        Axis("weight on domain 2, w₂", *WEIGHT_RANGE),
        marks,
        basis="population",
        height=320,
        share=1.1,
    )


def mse_bars(mse: Mapping[str, float]) -> Figure:
    names = ["your weights" if method == "you" else theme.style(method).name for method in mse]
    return Figure(
        "MSE of each rule",
        Axis("MSE (predicting 0 has 1)", 0.0, 2.0),
        Axis.categories(names, downward=True),
        [Rule(x=1.0, dash=theme.DASHED, series="predicting 0"), method_bars(mse)],
        basis="population",
        height=320,
    )


def mse_against_dependence(grid: Floats, mse: Mapping[str, Floats], now: float) -> Figure:
    """``grid`` spans the feasible dependences."""
    curves = [
        Line(grid, mse[method], method, theme.style(method).name)
        for method in ("domain1", "average", "sum", "minimax")
    ]
    figure = _against_dependence("MSE of each rule", Axis("MSE", 0.0, 1.25), grid, curves, now)
    return replace(figure, labels="end", share=1.25)


def weights_against_dependence(grid: Floats, weights: Floats, now: float) -> Figure:
    curves = [
        Line(grid, weights[:, 0], "domain1", "w₁", label_at=0.5, width=2.5),
        Line(grid, weights[:, 1], "domain2", "w₂", label_at=0.5, width=2.5),
    ]
    marks: list[Mark] = [Rule(y=0.0, style="neutral", width=1.0), *curves]
    return _against_dependence("The minimax weights", Axis("weight", -2.0, 2.0), grid, marks, now)


def _against_dependence(
    title: str, y: Axis, grid: Floats, marks: Sequence[Mark], now: float
) -> Figure:
    impossible: list[Mark] = []
    for start, end in ((-1.0, grid[0]), (grid[-1], 1.0)):
        impossible.append(Span(x=(start, end)))
        if end - start > 0.5:  # wide enough for the word
            impossible.append(Text((start + end) / 2, (y.low + 3 * y.high) / 4, "impossible"))
    everything = [*impossible, *marks, Handle(now, x_control="r")]
    return Figure(title, _DEPENDENCE, y, everything, basis="population", height=300)
