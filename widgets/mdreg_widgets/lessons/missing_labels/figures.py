"""The figures of the lesson on missing labels."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mdreg_core.sets import Inputs
from mdreg_widgets import theme
from mdreg_widgets.figures import (
    Axis,
    Band,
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
from mdreg_widgets.figures.words import number

LABELED = {"both": "Both domains", "x1": "Domain 1 only", "x2": "Domain 2 only"}
INPUTS: dict[Inputs, str] = {"both": "X₁ and X₂", "x1": "X₁ only"}
# Each rule's style and name.
RULES = {
    "minimax": ("minimax", "minimax"),
    "average": ("average", "the average"),
    "sum": ("sum", "the sum"),
    "domain1": ("domain1", "domain 1's fit"),
    "domain2": ("domain2", "domain 2's fit"),
    "zero": ("you", "predicting zero"),
}
_HEIGHT = 300


@dataclass(frozen=True)
class Cell:
    """A scenario's regret without the pairs, which is that of ``rival``, and with them."""

    scenario: str
    rival: str
    without: float
    with_pairs: float

    @property
    def gain(self) -> float:
        return self.without - self.with_pairs


def scenario_grid(cells: Mapping[tuple[str, Inputs], Cell], chosen: tuple[str, Inputs]) -> Figure:
    gains = np.array([[cells[row, column].gain for column in INPUTS] for row in LABELED])
    # A root keeps a small gain or loss visible, and the limits keep every shade pale under text.
    shade = np.sign(gains) * np.abs(gains).clip(max=1) ** 0.4
    marks: list[Mark] = [
        Heatmap(
            gains,
            limits=(-3.5, 3.5),
            scale=("average", "minimax"),
            shade=shade,
            series="regret saved by the pairs",
        ),
        Rule(x=0.5),
        Rule(y=0.5),
        Rule(y=1.5),
    ]
    for (labeled, inputs), cell in cells.items():
        x, y = list(INPUTS).index(inputs), list(LABELED).index(labeled)
        words = cell.scenario.split()
        for line, text in enumerate(words):
            marks.append(Text(x, y - 0.13 + 0.19 * (line - (len(words) - 1) / 2), text, "you"))
        change = f"{number(cell.without)} → {number(cell.with_pairs)}"
        marks += [
            Text(x, y + 0.24, change),
            Text(x - 0.12, y + 0.24, "", series="regret without the pairs", value=cell.without),
            Text(x + 0.12, y + 0.24, "", series="regret with the pairs", value=cell.with_pairs),
        ]
        if (labeled, inputs) == chosen:
            across, down = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]) * 0.485
            marks.append(Line(x + across, y + down, "you", width=2.0, series=None))
    return Figure(
        "Regret without → with the pairs",
        Axis.categories(list(INPUTS.values()), "inputs at test time"),
        Axis.categories(["both", "domain 1", "domain 2"], "labels for training", downward=True),
        marks,
        basis="population",
        height=_HEIGHT,
    )


def regret_against_dependence(
    formula: str, grid: Floats, regrets: Mapping[str, Floats], now: float, ceiling: float
) -> Figure:
    marks = [*_curves(grid, regrets), Handle(now, x_control="r")]
    x, y = Axis("dependence, r", 0.0, 1.0), Axis("regret", -0.02 * ceiling, ceiling)
    return Figure(f"Regret for {formula}", x, y, marks, basis="population", height=_HEIGHT)


def possible_truths(feasible: tuple[float, float], truth: float, slope: float) -> Figure:
    """Lines through the origin. The handle sits at x₁ = 1, where its height is the slope."""
    x = np.linspace(-1.25, 1.25, 11)
    marks: list[Mark] = [
        Band(
            x,
            feasible[0] * x,
            feasible[1] * x,
            "minimax",
            opacity=0.1,
            series="truth",
            meaning="at the least and greatest r₁",
        ),
        *_curves(x, {"minimax": slope * x, "zero": 0 * x}),
        Line(x, truth * x, "oracle", "truth", width=2.0),
        Handle(1.0, truth, y_control="r1"),
    ]
    axes = Axis("x₁", x[0], x[-1]), Axis("prediction of Y", x[0], x[-1])
    title = "The truths that fit the data"
    return Figure(title, *axes, marks, basis="population", labels="legend", height=_HEIGHT)


def regret_against_truth(
    grid: Floats,
    regrets: Mapping[str, Floats],
    now: Mapping[str, float],
    r1: float,
    losing: tuple[float, float] | None,
) -> Figure:
    """``grid`` spans the feasible r₁, and ``losing`` those at which minimax loses."""
    marks: list[Mark] = [Span(x=(-1.0, grid[0])), Span(x=(grid[-1], 1.0))]
    if grid[0] > -0.5:  # wide enough for the word
        marks.append(Text((grid[0] - 1) / 2, 0.93, "impossible"))
    if losing:
        marks.append(Span(x=losing, style="average", opacity=0.1))
    # At r = 1 only one truth is possible, and these dots are all that is left of the curves.
    dots = [
        Points(r1, regret, RULES[rule][0], size=9, series=_label(rule))
        for rule, regret in now.items()
    ]
    marks += [*_curves(grid, regrets), *dots, Handle(r1, x_control="r1")]
    x, y = Axis("unseen strength, r₁", -1.0, 1.0), Axis("regret", -0.02, 1.0)
    title = "Regret for each possible truth"
    return Figure(title, x, y, marks, basis="population", labels="legend", height=_HEIGHT)


def _label(rule: str) -> str:
    return RULES[rule][1].removeprefix("the ")


def _curves(x: Floats, curves: Mapping[str, Floats]) -> list[Mark]:
    """Minimax comes first and lies underneath, so a rival that equals it stays in sight."""
    marks: list[Mark] = []
    for rule, y in curves.items():
        at = 0.25 if rule == "minimax" else 0.35
        dash = theme.DOTTED if rule == "zero" else None
        marks.append(Line(x, y, RULES[rule][0], _label(rule), label_at=at, dash=dash))
    return marks
