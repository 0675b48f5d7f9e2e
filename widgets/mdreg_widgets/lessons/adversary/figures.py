"""The figures of the lesson on hidden worlds and the adversary."""

from collections.abc import Mapping, Sequence
from itertools import combinations, product

import numpy as np

from mdreg_core.population.worlds import Predictor
from mdreg_widgets import theme
from mdreg_widgets.figures import (
    Axis,
    Band,
    Bars,
    Figure,
    Handle,
    Heatmap,
    Line,
    Mark,
    Points,
    Text,
)
from mdreg_widgets.figures.axes import Floats
from mdreg_widgets.figures.words import number

SIGNS = np.array([-1.0, 1.0])
HIDDEN_RANGE = (-0.4, 0.4)
PREDICTION_RANGE = (-6.0, 6.0)
KNOT_X1 = (-2.0, 0.0, 2.0)
KNOTS = ("upper1", "upper2", "upper3", "lower1", "lower2", "lower3")

_HEIGHT = 320
_X1 = np.linspace(-2.4, 2.4, 33)
_SLICES = ((1.0, "x₂ = +1", theme.SOLID), (-1.0, "x₂ = −1", theme.DASHED))
_SETS = (
    ("labeled set 1", "domain1", "x₁", "y"),
    ("labeled set 2", "domain2", "x₂", "y"),
    ("unlabeled pairs", "unlabeled", "x₁", "x₂"),
)


def cube(joint: Floats) -> Figure:
    """``joint[i, j, k]`` is the probability of x₁, x₂, y = SIGNS[i], SIGNS[j], SIGNS[k]."""
    corners: Floats = np.array(list(product(SIGNS, repeat=3)), dtype=float)
    spots = corners @ np.array([[1.0, 0.0], [0.45, 0.36], [0.0, 1.0]])
    edges = [
        (spots[i], spots[j], (np.nan, np.nan))
        for i, j in combinations(range(8), 2)
        if np.count_nonzero(corners[i] - corners[j]) == 1
    ]
    x, y = np.vstack(edges).T
    marks: list[Mark] = [Line(x, y, "unlabeled", width=1.2, series=None)]
    for (x, y), corner, chance in zip(spots, corners, joint.ravel(), strict=True):
        size = 76 * np.sqrt(max(chance, 0))
        name = _probability(("x₁", "x₂", "y"), corner)
        marks += [
            Points(
                x, y, "nature", size=size, opacity=float(size > 1), marker="circle", series=None
            ),
            Text(x, y + 0.4 * corner[2], _percent(chance), "you", series=name, value=chance),
        ]
    marks += [
        Text(-0.45, -1.36, "x₁ →", side="s"),
        Text(-0.92, -0.98, "x₂ ↗", side="nw"),
        Text(-1.45, -0.2, "y ↑", side="w"),
    ]
    return Figure(
        "Hidden: eight probabilities",
        Axis("", -2.0, 1.9, hidden=True),
        Axis("", -2.0, 2.0, hidden=True),
        marks,
        height=_HEIGHT + 30,
        share=1.35,
        min_width=250,
    )


def pairwise_tables(tables: Sequence[Floats]) -> Figure:
    """The laws of (x₁, y), (x₂, y) and (x₁, x₂), each with its first variable down the rows."""
    marks: list[Mark] = []
    for index, (table, (name, style, across, up)) in enumerate(zip(tables, _SETS, strict=True)):
        top = -4.3 * index
        marks += [
            Text(1.0, top - 0.3, name, style),
            Text(1.0, top - 3.0, across, side="s"),
            Heatmap(
                table.T,
                x=(0.0, 2.0),
                y=(top - 3.0, top - 0.8),
                limits=(-0.9, 0.9),
                scale=(style, style),
                series=None,
            ),
        ]
        for (i, j), chance in np.ndenumerate(table):
            series = _probability((across, up), SIGNS[[i, j]])
            spot = 0.5 + i, top - 2.45 + 1.1 * j
            marks.append(Text(*spot, _percent(chance), series=series, value=chance, style="you"))
        for place, sign in enumerate(("−1", "+1")):
            marks.append(Text(0.5 + place, top - 3.0, sign, side="s"))
            marks.append(Text(0.0, top - 2.45 + 1.1 * place, f"{up} = {sign}", side="w"))
    return Figure(
        "Seen: three tables",
        Axis("", -0.95, 2.05, hidden=True),
        Axis("", -12.4, 0.1, hidden=True),
        marks,
        height=_HEIGHT + 30,
        min_width=195,
    )


def mse_against_world(grid: Floats, mse: Mapping[str, Floats], now: float, yours: float) -> Figure:
    along = {"oracle": 0.15, "average": 0.9, "minimax": 0.1, "you": 0.2}
    names = {style: theme.style(style).name for style in mse} | {"you": "your bet"}
    marks: list[Mark] = [
        *(Line(grid, mse[style], style, names[style], label_at=along[style]) for style in mse),
        Points(now, yours, "you", size=10, series=names["you"]),
        Handle(now, x_control="t", style="nature"),
    ]
    return Figure(
        "MSE in each world",
        Axis("hidden world, t", *HIDDEN_RANGE),
        Axis("mean squared error", 0.6, 1.35),
        marks,
        basis="population",
        height=_HEIGHT - 12,
        share=1.7,
    )


def your_predictor(predictor: Predictor, best: Predictor, knots: Mapping[str, float]) -> Figure:
    handles = [
        Handle(x1, knots[name], y_control=name) for name, x1 in zip(KNOTS, KNOT_X1 * 2, strict=True)
    ]
    marks = [*_slices(predictor, best, "you", "your predictor"), *handles]
    return _against_x1("Your predictor, h", "h(x₁, x₂)", marks)


def natures_answer(regression: Predictor, best: Predictor) -> Figure:
    return _against_x1(
        "Nature’s answer", "E[Y | x₁, x₂]", _slices(regression, best, "nature", "E[Y | x₁, x₂]")
    )


def duel_bars(actual: float, terms: tuple[float, float, float]) -> Figure:
    """``terms`` add up to the worst case: s², the distance from ρ*, and the part outside 𝒞."""
    minimax, ends = terms[0], np.cumsum(terms)
    names = ["minimax, any world", "you, actual world", "you, worst world"]
    parts = (("minimax", "s²"), ("unlabeled", "distance from ρ*"), ("nature", "outside 𝒞"))
    totals = [minimax, actual, ends[-1]]
    marks: list[Mark] = [
        Bars(0, minimax, "minimax", horizontal=True, thickness=0.3, series=names[0]),
        Bars(1, actual, "you", horizontal=True, thickness=0.3, series=names[1]),
        *(
            Bars(
                2,
                end,
                style,
                label,
                horizontal=True,
                base=end - term,
                thickness=0.3,
                series=f"{names[2]}: {label}",
            )
            for end, term, (style, label) in zip(ends, terms, parts, strict=True)
        ),
        *(
            Text(0.0, row - 0.3, f"{name}: {number(total)}", "you", side="e")
            for row, (name, total) in enumerate(zip(names, totals, strict=True))
        ),
    ]
    return Figure(
        "MSE",
        Axis("mean squared error", 0.0, 7.0),
        Axis("", 2.5, -0.7, hidden=True),
        marks,
        basis="population",
        labels="legend",
        height=_HEIGHT - 30,
        min_width=240,
    )


def _slices(surface: Predictor, best: Predictor, style: str, name: str) -> list[Mark]:
    """A surface along x₂ = ±1, with the gap between it and ρ* shaded."""
    under: list[Mark] = []
    over: list[Mark] = []
    for x2, label, dash in _SLICES:
        own, centre = (f(_X1, np.full_like(_X1, x2)) for f in (surface, best))
        under += [
            Band(_X1, centre, own, style, opacity=0.09, series=None),
            Line(
                _X1,
                centre,
                "minimax",
                "ρ*" * (x2 < 0),
                label_at=0.9,
                width=1.5,
                dash=dash,
                series=f"ρ*, {label}",
            ),
        ]
        over.append(
            Line(
                _X1,
                own,
                style,
                label,
                label_at=0.5 + 0.2 * x2,
                width=2.5,
                dash=dash,
                series=f"{name}, {label}",
            )
        )
    return under + over


def _against_x1(title: str, quantity: str, marks: Sequence[Mark]) -> Figure:
    x, y = Axis("x₁", _X1[0], _X1[-1]), Axis(quantity, *PREDICTION_RANGE)
    return Figure(title, x, y, marks, height=_HEIGHT, share=1.1, min_width=260)


def _probability(variables: Sequence[str], signs: Floats) -> str:
    events = (
        f"{name} = {number(sign, 0, signed=True)}"
        for name, sign in zip(variables, signs, strict=True)
    )
    return f"P({', '.join(events)})"


def _percent(chance: float) -> str:
    return f"{number(100 * chance, 1)}%"
