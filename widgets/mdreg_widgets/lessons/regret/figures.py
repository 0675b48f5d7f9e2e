"""The figures of the lesson on regret."""

from collections.abc import Callable, Mapping
from statistics import NormalDist

import numpy as np

from mdreg_core.numerics.arrays import Function
from mdreg_core.population.worlds import Predictor
from mdreg_widgets.figures import (
    Axis,
    Band,
    Contours,
    Figure,
    Handle,
    Heatmap,
    Line,
    Mark,
    Points,
    Rule,
)
from mdreg_widgets.figures.axes import Floats
from mdreg_widgets.figures.common import edges, method_bars

NAMES = {"minimax": "ξ*", "domain1": "φ*", "impute": "impute"}
X1_RANGE = (-2.2, 2.2)

_HEIGHT = 320
_X1, _X2 = Axis("x₁", *X1_RANGE), Axis("x₂", -3.2, 3.2)
_X1_GRID, _X2_GRID = np.linspace(*X1_RANGE, 45), np.linspace(_X2.low, _X2.high, 65)
_Y_RANGE = (-4.0, 6.0)
_LEVELS = range(-4, 12, 2)
_DOTS = 11
_QUANTILES = "equally likely x₂"


def fused_surface(surface: Predictor, u1: Floats, u2: Floats, x1: float, law: NormalDist) -> Figure:
    """``law`` is that of X₂ along the slice at ``x1``."""
    heights = surface(_X1_GRID[None, :], _X2_GRID[:, None])
    marks: list[Mark] = [
        Heatmap(
            heights,
            x=edges(_X1_GRID),
            y=edges(_X2_GRID),
            limits=(-12.0, 12.0),
            scale="diverging",
            smooth=True,
            label="ρ*(x₁, x₂)",
        ),
        Contours(
            _X1_GRID,
            _X2_GRID,
            heights,
            _LEVELS,
            "unlabeled",
            labelled=False,
            width=0.6,
            series=None,
        ),
        Points(u1, u2, "neutral", size=3.5, opacity=0.45, series="pairs"),
        Points(x1, _quantiles(law), "minimax", size=8, series=_QUANTILES),
        Handle(x1, x_control="x1"),
    ]
    return _figure("1. Slice the surface", _X1, _X2, marks)


def one_slice(surface: Predictor, x1: float, law: NormalDist, here: Mapping[str, float]) -> Figure:
    bottom, dots = _Y_RANGE[0], _quantiles(law)
    density = bottom + 2.2 * np.array([law.pdf(x2) for x2 in _X2_GRID])
    marks: list[Mark] = [
        Band(_X2_GRID, bottom, density, "minimax", opacity=0.2, series=None),
        Line([law.mean] * 2, [bottom, here["impute"]], "impute", width=1.2, series=None),
        Line(
            _X2_GRID,
            surface(np.array([x1]), _X2_GRID),
            "neutral",
            width=1.6,
            series="ρ* on the slice",
        ),
        Rule(y=here["minimax"], style="minimax", label="ξ*", label_at=0.05, width=2.0),
        Points(dots, surface(np.array([x1]), dots), "minimax", size=8, series=_QUANTILES),
        Points(law.mean, here["impute"], "impute", "impute", size=12),
    ]
    return _figure("2. Average the slice", _X2, Axis("ρ*(x₁, x₂)", *_Y_RANGE), marks)


def predictions(predictors: Mapping[str, Function], x1: float, here: Mapping[str, float]) -> Figure:
    truth = Line(_X1_GRID, predictors["oracle"](_X1_GRID), "oracle", "oracle", label_at=0.05)
    marks = [*_curves(predictors), truth, *_dots(x1, here), Handle(x1, x_control="x1")]
    return _figure("3. Repeat for all x₁", _X1, Axis("prediction", *_Y_RANGE), marks)


def possible_truths(
    predictors: Mapping[str, Function], oracle: Callable[[float], Function], t: float
) -> Figure:
    """``oracle(t)`` is E[Y | X₁] in the world at t."""
    mirror, truth, end = (oracle(at)(_X1_GRID) for at in (-1.0, t, 1.0))
    marks = [
        Band(
            _X1_GRID,
            mirror,
            end,
            "unlabeled",
            opacity=0.22,
            series="oracle",
            meaning="at t = −1 and t = 1",
        ),
        *_curves(predictors),
        Line(_X1_GRID, truth, "oracle", "oracle", label_at=0.1, width=2.0),
    ]
    return _figure("Possible oracles", _X1, Axis("prediction", *_Y_RANGE), marks)


def regret_against_world(
    grid: Floats, curves: Mapping[str, Floats], t: float, now: Mapping[str, float]
) -> Figure:
    along = {"minimax": 0.85, "domain1": 0.8, "impute": 0.1}
    marks = [
        *(Line(grid, curves[m], m, NAMES[m], label_at=at) for m, at in along.items()),
        *_dots(t, now),
        Handle(t, x_control="t"),
    ]
    x, y = Axis("hidden world, t", -1.0, 1.0), Axis("regret", 0.0, 3.1)
    return _figure("Regret in each world", x, y, marks)


def worst_bars(worst: Mapping[str, float]) -> Figure:
    return Figure(
        "Worst of all worlds",
        Axis("regret", 0.0, 4.0),
        Axis.categories([NAMES[method] for method in worst], downward=True),
        [method_bars(worst)],
        basis="population",
        height=_HEIGHT,
        min_width=200,
    )


def _quantiles(law: NormalDist) -> Floats:
    """Equally likely values: the middles of equal shares of probability."""
    return np.array([law.inv_cdf((dot + 0.5) / _DOTS) for dot in range(_DOTS)])


def _curves(predictors: Mapping[str, Function]) -> list[Mark]:
    along = {"minimax": 0.92, "domain1": 0.95, "impute": 0.25}  # broken lines on top, to show ties
    return [Line(_X1_GRID, predictors[m](_X1_GRID), m, NAMES[m], label_at=along[m]) for m in along]


def _dots(x: float, values: Mapping[str, float]) -> list[Mark]:
    return [
        Points(x, values[method], method, size=10, series=NAMES[method])
        for method in reversed(NAMES)
    ]


def _figure(title: str, x: Axis, y: Axis, marks: list[Mark]) -> Figure:
    return Figure(title, x, y, marks, basis="population", height=_HEIGHT, share=1.45, min_width=250)
