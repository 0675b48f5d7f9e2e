"""The playground's small figures: three of the data, two of curves, and a table of risks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from mdreg_core import Curve
from mdreg_widgets.figures import Axis, Figure, Handle, Heatmap, Line, Mark, Points, Rule, Table
from mdreg_widgets.figures.axes import Floats
from mdreg_widgets.figures.common import banded, cloud, edges
from mdreg_widgets.figures.marks import Provenance
from mdreg_widgets.figures.words import number
from mdreg_widgets.lessons.playground.contenders import ORACLE, Contender
from mdreg_widgets.lessons.playground.setup import RISKS

X_GRID = np.linspace(-3.0, 3.0, 49)
LABELS = (2, 5, 10, 20, 50, 100, 300, 1000)
DEPENDENCES = (-1.0, -0.9, -0.6, -0.3, 0.0, 0.3, 0.6, 0.9, 1.0)

_Y_LIMIT = 6.0
_INFINITY = 4000  # where the population sits on the axis of labels
_FINE_TICKS = {0.001: "≤ 0.001", 0.01: "0.01", 0.1: "0.1", 1.0: "1", 10.0: "≥ 10"}
_COARSE_TICKS = {0.1: "≤ 0.1", 0.3: "0.3", 1.0: "1", 3.0: "3", 10.0: "≥ 10"}
_RISK_NAMES = {"regret": "Regret", "mse": "MSE"}
_LABEL_PLACES = (0.4, 0.85, 0.9, 0.75, 0.55, 0.65, 0.3)  # along each curve in turn
_LARGEST_CELL = 100
_MOST_POINTS = 150  # the charts are small


@dataclass(frozen=True)
class RiskScale:
    """A logarithmic axis for "regret" or "mse". Its end ticks stand for all that lies beyond."""

    measure: str
    lowest: float  # of the population risks at any dependence, so a drag of r leaves the axis alone

    @property
    def axis(self) -> Axis:
        ticks = _FINE_TICKS if self.lowest < min(_COARSE_TICKS) else _COARSE_TICKS
        low, high = min(ticks), max(ticks)
        return Axis("", 0.6 * low, 1.4 * high, log=True, ticks=ticks, pinned=(low, high))


def labeled_set(
    domain: int,
    x: Floats,
    y: Floats,
    curves: Mapping[Contender, Floats],
    present: int | None,
    wide: bool,
) -> Figure:
    """``curves`` holds values on X_GRID. A lone input's chart is the widest."""
    style, series = f"domain{domain + 1}", f"labeled set {domain + 1}"
    marks: list[Mark] = [cloud(x[:_MOST_POINTS], y[:_MOST_POINTS], style, series=series)]
    for c, values in curves.items():
        if domain == present:  # The legend has room for one symbol each.
            label = "" if c == ORACLE else c.name.split(", ")[-1]
        else:
            label = c.name if c == ORACLE else "fit"
        basis: Provenance = "population" if c == ORACLE else "estimated"
        marks.append(Line(X_GRID, values, c.style, label, series=c.name, basis=basis))
    y_axis = Axis("y", -_Y_LIMIT, _Y_LIMIT, ticks=(-4, 0, 4))
    title = f"Labeled set {domain + 1}" if len(y) else f"No labels in domain {domain + 1}"
    share = 1.2 if domain == present else 1.0
    return Figure(
        title,
        _x_axis(domain, wide),
        y_axis,
        marks,
        height=165,
        min_width=160,
        share=share,
        labels="legend",
    )


def pairs(x1: Floats, x2: Floats, surface: Floats, wide: bool) -> Figure:
    """``surface`` is the minimax fit on X_GRID, with x₂ down its rows."""
    side, limits = edges(X_GRID), (-_Y_LIMIT, _Y_LIMIT)
    fit = Heatmap(surface, x=side, y=side, limits=limits, scale="diverging", smooth=True, label="y")
    points = cloud(x1[:_MOST_POINTS], x2[:_MOST_POINTS], "neutral", series="unlabeled pairs")
    marks: list[Mark] = [
        replace(fit, series="fused fit", basis="estimated"),
        replace(points, size=3.5),
    ]
    return Figure(
        "Pairs on the minimax fit",
        _x_axis(0, wide),
        _x_axis(1, wide),
        marks,
        height=165,
        min_width=160,
    )


def risk_table(
    title: str, risks: Mapping[Contender, Mapping[str, float]], basis: Provenance
) -> Table:
    """A method with no risks gets dots."""
    values = [[found.get(risk, np.nan) for risk in RISKS] for found in risks.values()]
    rows = [[c.word, *map(_short, row)] for c, row in zip(risks, values, strict=True)]
    header = ["method", *(risk.replace("mse", "MSE") for risk in RISKS)]
    return Table(title, header, rows, basis=basis, values=values)


def against_labels(
    scale: RiskScale,
    labels: tuple[int, int],
    curves: Mapping[Contender, Curve],
    limits: Mapping[Contender, Floats],
) -> Figure:
    if labels[0] == labels[1]:
        title = "labels, L₁ = L₂"
    else:
        more, fewer = ("L₁", "L₂") if labels[0] > labels[1] else ("L₂", "L₁")
        title = f"labels, {more} (with {fewer} {'in proportion' if min(labels) else '= 0'})"
    ticks = {2.0: "2", 10.0: "10", 100.0: "100", 1000.0: "1,000", _INFINITY: "∞"}
    x_axis = Axis(title, 1.8, 1.4 * _INFINITY, log=True, ticks=ticks, infinity=_INFINITY)
    marks = [
        Rule(x=max(labels), style="you"),
        *_estimated(LABELS, curves, labelled=True),
        *_population(np.inf, limits, 9.0),
    ]
    return _risk_figure(scale, "labels", x_axis, marks)


def against_dependence(
    scale: RiskScale,
    now: float,
    curves: Mapping[Contender, Curve],
    limits: Mapping[Contender, Floats],
) -> Figure:
    marks = [
        *_estimated(DEPENDENCES, curves, labelled=False),
        *_population(DEPENDENCES, limits, 6.0),
        Handle(now, x_control="r"),
    ]
    return _risk_figure(scale, "r", Axis("dependence, r", -1.05, 1.05), marks)


def _x_axis(domain: int, wide: bool) -> Axis:
    name = f"x{'₁₂'[domain]}"
    return Axis(f"scaled sum of {name}" if wide else name, -3.0, 3.0, ticks=(-2, 0, 2))


def _estimated(
    x: Sequence[float], curves: Mapping[Contender, Curve], *, labelled: bool
) -> list[Mark]:
    marks = []
    for (c, curve), at in zip(curves.items(), _LABEL_PLACES, strict=False):
        label = c.name if labelled else ""
        marks += banded(x, curve, c.style, label, band="quartiles", label_at=at, series=c.name)
    return marks


def _population(x: ArrayLike, limits: Mapping[Contender, Floats], size: float) -> list[Mark]:
    return [
        Points(x, values, c.style, size=size, hollow=True, series=c.name, basis="population")
        for c, values in limits.items()
    ]


def _risk_figure(scale: RiskScale, against: str, x_axis: Axis, marks: Sequence[Mark]) -> Figure:
    title = f"{_RISK_NAMES[scale.measure]} against {against}"
    return Figure(title, x_axis, scale.axis, marks, basis="estimated", height=172, min_width=240)


def _short(risk: float) -> str:
    """A wild fit can be off by millions, and the column must stay narrow."""
    if np.isnan(risk):
        return "…"
    return number(risk) if risk < _LARGEST_CELL else f"> {_LARGEST_CELL}"
