"""The figures of the lesson on function classes."""

from collections.abc import Mapping, Sequence

import numpy as np

from mdreg_widgets import theme
from mdreg_widgets.figures import Axis, Figure, Heatmap, Line, Mark, Points
from mdreg_widgets.figures.axes import Floats
from mdreg_widgets.figures.common import method_bars
from mdreg_widgets.figures.words import number, word

CURVE_GRID = np.linspace(-3.0, 3.0, 121)
SURFACE_EDGES = (-2.5, 2.5)
SURFACE_GRID = np.linspace(*SURFACE_EDGES, 101)[1::2]  # the centres of the cells

_X1 = Axis("x₁", CURVE_GRID[0], CURVE_GRID[-1], ticks=(-2, 0, 2))
_LONGEST_NAME = 6  # characters under a column of the table, on a phone


def innovation(
    x1: Floats, x2: Floats, at_points: Floats, on_grid: Floats, name: str
) -> list[Figure]:
    """The pairs around the curve that is subtracted from X₂, and then what is left of them."""
    left = x2 - at_points
    return [
        _around(f"X₂ and {word('domain1', name)}", "x₂", x1, (at_points, x2), on_grid, name),
        _around(f"What is left, {word('domain2', 'W')}", "w", x1, (0 * left, left), 0 * on_grid),
    ]


def _around(
    title: str,
    symbol: str,
    x: Floats,
    ends: tuple[Floats, Floats],
    curve: Floats,
    curve_name: str | None = None,
) -> Figure:
    gaps = np.full(len(x), np.nan)
    across, up = (np.column_stack([*pair, gaps]).ravel() for pair in ((x, x), ends))
    marks: list[Mark] = [
        Line(across, up, "domain2", width=1.3, dash=theme.SOLID, opacity=0.8, series=None),
        Line(CURVE_GRID, curve, "domain1", width=2.5, dash=theme.SOLID, series=curve_name),
        Points(x, ends[1], "neutral", size=4.5, series="pairs"),
    ]
    return Figure(title, _X1, Axis(symbol, -3.0, 4.0), marks, height=260, share=1.2, min_width=160)


def mse_bars(mse: Mapping[str, float], most: float, height: int) -> Figure:
    names = ["as worded" if style == "you" else theme.style(style).name for style in mse]
    return Figure(
        "MSE of each rule",
        Axis("MSE", 0.0, most),
        Axis.categories(names, downward=True),
        [method_bars(mse)],
        basis="population",
        height=height,
        min_width=240,
    )


def class_table(mse: Floats, labels: Sequence[str], row: int, column: int) -> Figure:
    """``labels`` names the classes, in the order of the rows and of the columns."""
    names = [_short(label) for label in labels]
    text = [[number(value) for value in values] for values in mse]
    frame = 0.47 * np.array([[-1, 1, 1, -1, -1, 1], [-1, -1, 1, 1, -1, -1]])
    return Figure(
        "Minimax MSE for each pair of classes",
        Axis.categories(names, "class ℬ, for domain 2"),
        Axis.categories(names, "class 𝒜, for domain 1", downward=True),
        [
            Heatmap(mse, limits=(0.0, 6.0), text=text, series="minimax MSE"),
            Line(column + frame[0], row + frame[1], "you", width=2.5, series=None),
        ],
        basis="population",
        height=280,
        share=1.4,
        min_width=330,
    )


def _short(label: str) -> str:
    first = label.split()[0].lower()
    return first if len(first) <= _LONGEST_NAME else f"{first[: _LONGEST_NAME - 1]}."


def surface(title: str, values: Floats, key: str, pairs: tuple[Floats, Floats]) -> Figure:
    """``values`` is given on SURFACE_GRID, with x₂ down its rows."""
    marks: list[Mark] = [
        Heatmap(
            values,
            x=SURFACE_EDGES,
            y=SURFACE_EDGES,
            limits=(-5.0, 5.0),
            scale="diverging",
            smooth=True,
            label=key,
        ),
        Points(*pairs, "you", size=3, opacity=0.4, series="pairs"),
    ]
    return Figure(
        title,
        Axis("x₁", *SURFACE_EDGES),
        Axis("x₂", *SURFACE_EDGES),
        marks,
        basis="population",
        aspect=1,
        height=240,
        min_width=220,
    )
