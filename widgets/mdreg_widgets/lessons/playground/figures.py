"""The playground's small figures: three of the data, two of curves, and a table of risks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from mdreg_core import Curve
from mdreg_widgets.figures import Axis, Figure, Handle, Heatmap, Line, Mark, Points, Rule, Table
from mdreg_widgets.figures.axes import Floats
from mdreg_widgets.figures.common import banded, cloud
from mdreg_widgets.figures.marks import Basis
from mdreg_widgets.figures.words import number

X_GRID = np.linspace(-3.0, 3.0, 49)
LABELS = (2, 5, 10, 20, 50, 100, 300, 1000)
DEPENDENCES = (-1.0, -0.9, -0.6, -0.3, 0.0, 0.3, 0.6, 0.9, 1.0)

_Y_LIMIT = 6.0
_INFINITY = 4000  # where the population sits on the axis of labels
_FINE_TICKS = {0.001: "≤ 0.001", 0.01: "0.01", 0.1: "0.1", 1.0: "1", 10.0: "≥ 10"}
_COARSE_TICKS = {0.1: "≤ 0.1", 0.3: "0.3", 1.0: "1", 3.0: "3", 10.0: "≥ 10"}
_RISK_NAMES = {"regret": "Regret", "mse": "MSE"}
_MOST_POINTS = 150  # the charts are small


@dataclass(frozen=True)
class RiskScale:
    """A logarithmic axis for "regret" or "mse". Its end ticks stand for all that lies beyond."""

    measure: str
    lowest: float  # of the population risks at any dependence, so a drag leaves the axis alone

    @property
    def ticks(self) -> dict[float, str]:
        near_zero = self.measure == "regret" and self.lowest < min(_COARSE_TICKS)
        return _FINE_TICKS if near_zero else _COARSE_TICKS

    def clipped(self, values: ArrayLike) -> Floats:
        return np.asarray(np.clip(values, min(self.ticks), max(self.ticks)))


def labeled_set(
    domain: int,
    x: Floats,
    y: Floats,
    curves: Mapping[tuple[str, str], Floats],
    present: int | None,
    wide: bool,
) -> Figure:
    """``curves`` maps (style, label) to values on X_GRID. A lone input's chart is the widest."""
    marks: list[Mark] = [cloud(x[:_MOST_POINTS], y[:_MOST_POINTS], f"domain{domain + 1}")]
    marks += [Line(X_GRID, values, style, label) for (style, label), values in curves.items()]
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
    edges, limits = (X_GRID[0], X_GRID[-1]), (-_Y_LIMIT, _Y_LIMIT)
    marks: list[Mark] = [
        Heatmap(
            surface, x=edges, y=edges, limits=limits, scale="diverging", smooth=True, label="y"
        ),
        replace(cloud(x1[:_MOST_POINTS], x2[:_MOST_POINTS], "neutral"), size=3.5),
    ]
    return Figure(
        "Pairs on the minimax fit",
        _x_axis(0, wide),
        _x_axis(1, wide),
        marks,
        height=165,
        min_width=160,
    )


def risk_table(title: str, risks: Mapping[str, Mapping[str, float]], basis: Basis) -> Table:
    """A method with no risks yet gets dots."""
    rows = [
        [name, *(map(_short, values.values()) if values else "…" * 4)]
        for name, values in risks.items()
    ]
    return Table(title, ["method", "MSE", "worst MSE", "regret", "worst regret"], rows, basis=basis)


def against_labels(
    scale: RiskScale,
    labels: tuple[int, int],
    curves: Mapping[str, Curve],
    limits: Mapping[str, Floats],
    names: Mapping[str, str],
) -> Figure:
    if labels[0] == labels[1]:
        title = "labels, L₁ = L₂"
    else:
        more, fewer = ("L₁", "L₂") if labels[0] > labels[1] else ("L₂", "L₁")
        title = f"labels, {more} (with {fewer} {'in proportion' if min(labels) else '= 0'})"
    ticks = {2.0: "2", 10.0: "10", 100.0: "100", 1000.0: "1,000", _INFINITY: "∞"}
    x_axis = Axis(title, 1.8, 1.4 * _INFINITY, log=True, ticks=ticks)
    marks = [
        Rule(x=max(labels), style="you"),
        *_estimated(scale, LABELS, curves, names),
        *_population(scale, _INFINITY, limits, 9.0),
    ]
    return _risk_figure(scale, "labels", x_axis, marks)


def against_dependence(
    scale: RiskScale, now: float, curves: Mapping[str, Curve], limits: Mapping[str, Floats]
) -> Figure:
    marks = [
        *_estimated(scale, DEPENDENCES, curves, {}),
        *_population(scale, DEPENDENCES, limits, 6.0),
        Handle(now, x_control="r"),
    ]
    return _risk_figure(scale, "r", Axis("dependence, r", -1.05, 1.05), marks)


def _x_axis(domain: int, wide: bool) -> Axis:
    name = f"x{'₁₂'[domain]}"
    return Axis(f"scaled sum of {name}" if wide else name, -3.0, 3.0, ticks=(-2, 0, 2))


def _estimated(
    scale: RiskScale, x: Sequence[float], curves: Mapping[str, Curve], names: Mapping[str, str]
) -> list[Mark]:
    marks = []
    for place, (style, curve) in enumerate(curves.items()):
        clipped = Curve(scale.clipped(curve.samples))
        label, at = names.get(style, ""), (0.4, 0.85, 0.9, 0.75)[place]
        marks += banded(x, clipped, style, label, band="quartiles", label_at=at)
    return marks


def _population(
    scale: RiskScale, x: ArrayLike, limits: Mapping[str, ArrayLike], size: float
) -> list[Mark]:
    return [
        Points(x, scale.clipped(values), style, size=size, hollow=True)
        for style, values in limits.items()
    ]


def _risk_figure(scale: RiskScale, against: str, x_axis: Axis, marks: Sequence[Mark]) -> Figure:
    ticks = scale.ticks
    y_axis = Axis("", 0.6 * min(ticks), 1.4 * max(ticks), log=True, ticks=ticks)
    title = f"{_RISK_NAMES[scale.measure]} against {against}"
    return Figure(title, x_axis, y_axis, marks, basis="estimated", height=172, min_width=240)


def _short(risk: float) -> str:
    """A wild fit can be off by millions, and the column must stay narrow."""
    return number(risk) if risk < 100 else "> 100"
