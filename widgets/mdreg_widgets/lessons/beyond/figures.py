"""The figures of the lesson on patterns of sets and on probabilities."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mdreg_widgets.figures import Axis, Bars, Figure, Handle, Line, Mark, Points, Rule, Span, Text
from mdreg_widgets.figures.axes import Floats
from mdreg_widgets.figures.words import number
from mdreg_widgets.lessons.beyond.patterns import NOISE, Columns, Pattern, Y
from mdreg_widgets.lessons.beyond.signs import X1, X2

COLUMNS = ("x₁", "x₂", "x₃", "y")
HIDDEN_RANGE = (-0.7, 0.4)

_STYLES = ("domain1", "domain2", "domain3", "you")
_HEIGHT = 250
_HALF_CELL, _HALF_DASH = 0.45, 0.06
_HEADING = -0.95  # the row of the columns' names


class Entrant(NamedTuple):
    """A predictor as a figure names and colours it."""

    name: str
    style: str


def sets(switches: Mapping[Columns, bool]) -> Figure:
    """One row for each set, which has grey dashes if the set is switched off."""
    marks: list[Mark] = [Text(i, _HEADING, name, _STYLES[i]) for i, name in enumerate(COLUMNS)]
    for row, (columns, on) in enumerate(switches.items()):
        marks += [
            _cell(row, i, _STYLES[i], 0.75) if on else _cell(row, i, "unlabeled", 0.4, _HALF_DASH)
            for i in columns
        ]
    rows = Axis("", len(switches) - 0.5, _HEADING - 0.5, hidden=True)
    columns_axis = Axis("", -0.5, Y + 0.5, hidden=True)
    return Figure("Your sets", columns_axis, rows, marks, height=_HEIGHT, share=0.7, min_width=120)


def moments(pattern: Pattern, covariance: Floats) -> Figure:
    """The moments that the sets show. Those that minimax uses are in its colour."""
    used, marks = {*pattern.usable, Y}, list[Mark]()
    for i, name in enumerate(COLUMNS):
        marks += [Text(i, -0.72, name, _STYLES[i]), Text(-0.8, i, name, _STYLES[i])]
    for (row, column), known in np.ndenumerate(pattern.known):
        style = "nature" if not known else "minimax" if {row, column} <= used else "neutral"
        value = covariance.item(row, column)
        cell = Text(column, row, number(value) if known else "?", style)
        if known:
            series = f"cov({COLUMNS[row]}, {COLUMNS[column]})"
            cell = replace(cell, series=series, value=value, basis="population")
        marks += [_cell(row, column, style, 0.1), cell]
    across, down = Axis("", -1.1, Y + 0.5, hidden=True), Axis("", Y + 0.5, -0.95, hidden=True)
    return Figure("Known covariances", across, down, marks, height=_HEIGHT, min_width=195)


def errors(mse: Mapping[Entrant, float]) -> Figure:
    values = list(mse.values())
    bars = Bars(
        range(len(mse)),
        values,
        [entrant.style for entrant in mse],
        text=[number(value) for value in values],
    )
    return Figure(
        "MSE",
        Axis.categories([entrant.name for entrant in mse]),
        Axis("", 0.0, 2.9),
        [bars, Rule(y=NOISE, style="oracle", series="oracle")],
        basis="population",
        height=_HEIGHT - 25,
        share=1.35,
        min_width=250,
    )


def chances(truth: Floats, predicted: Mapping[Entrant, Floats]) -> Figure:
    cells = [f"{_sign(x1)} {_sign(x2)}" for x1, x2 in zip(X1, X2, strict=True)]
    places = np.arange(len(cells))
    marks: list[Mark] = [Bars(places, truth, "unlabeled", "this world", opacity=0.5)]
    for shift, (entrant, values) in zip((-0.13, 0.13), predicted.items(), strict=True):
        marks.append(Points(places + shift, values, entrant.style, entrant.name, size=11))
    return Figure(
        "Probability of Y = +1",
        Axis.categories(cells, "signs of x₁ and x₂"),
        Axis("", 0.0, 1.05, ticks=(0, 0.25, 0.5, 0.75, 1)),
        marks,
        basis="population",
        labels="legend",
        height=_HEIGHT,
    )


def losses(worlds: Floats, curves: Mapping[Entrant, Floats], now: float) -> Figure:
    """``worlds`` are the possible values of t. The rest of the axis is shaded."""
    low, high = HIDDEN_RANGE[0] - 0.03, HIDDEN_RANGE[1] + 0.03
    marks: list[Mark] = [Span(x=(low, worlds[0])), Span(x=(worlds[-1], high))]
    for (entrant, values), at in zip(curves.items(), (0.2, 0.88, 0.15), strict=True):
        marks.append(Line(worlds, values, entrant.style, entrant.name, label_at=at))
    return Figure(
        "Log loss in each world",
        Axis("hidden moment, t", low, high),
        Axis("", 0.15, 0.9),
        [*marks, Handle(now, x_control="t")],
        basis="population",
        height=_HEIGHT + 22,
        share=1.3,
    )


def _cell(
    row: int, column: int, style: str, opacity: float, half_height: float = _HALF_CELL
) -> Span:
    x, y = (column - _HALF_CELL, column + _HALF_CELL), (row - half_height, row + half_height)
    return Span(x=x, y=y, style=style, opacity=opacity)


def _sign(value: float) -> str:
    return "+" if value > 0 else "−"
