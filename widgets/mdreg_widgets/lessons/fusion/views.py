"""The settings of each panel, and its view."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np

from mdreg_widgets.figures.axes import Floats
from mdreg_widgets.kit import Lesson, Panel, Scene, Slider, number, word
from mdreg_widgets.lessons.correlations import Correlations, feasible_dependence
from mdreg_widgets.lessons.fusion import figures

_METHODS = ("domain1", "domain2", "average", "sum", "minimax")


@dataclass(frozen=True)
class Strengths:
    r: Annotated[float, Slider("Dependence", "r", -1.0, 1.0, 0.01)] = 0.8
    r1: Annotated[float, Slider("Strength of domain 1", "r₁", 0.0, 0.95, 0.01)] = 0.6
    r2: Annotated[float, Slider("Strength of domain 2", "r₂", 0.0, 0.95, 0.01)] = 0.1

    @property
    def feasible(self) -> tuple[float, float]:
        return feasible_dependence(self.r1, self.r2)

    def correlations(self) -> Correlations:
        """With r held inside its feasible range, so that no impossible world is ever drawn."""
        return Correlations(self.r1, self.r2, float(np.clip(self.r, *self.feasible)))


@dataclass(frozen=True)
class Weights(Strengths):
    w1: Annotated[float, Slider("Your weight on X₁", "w₁", *figures.WEIGHT_RANGE, 0.01)] = 0.2
    w2: Annotated[float, Slider("Your weight on X₂", "w₂", *figures.WEIGHT_RANGE, 0.01)] = 0.9


def weights_view(settings: Weights) -> Scene:
    world = settings.correlations()
    weights = {method: world.weights(method) for method in _METHODS}
    weights["you"] = settings.w1, settings.w2
    mse = {method: float(world.mse(*pair)) for method, pair in weights.items()}
    surface = world.mse(*np.meshgrid(figures.WEIGHT_GRID, figures.WEIGHT_GRID))

    low, high = figures.WEIGHT_RANGE
    in_view = all(low <= weight <= high for weight in weights["minimax"])
    summary = (
        f"{_held(settings)}{word('you', 'Your')} weights {_pair(weights['you'])} have MSE "
        f"{number(mse['you'])}, and the {word('average')} has {number(mse['average'])}. "
        f"{word('minimax', 'Minimax')} (the exact ρ*) has {number(mse['minimax'])} "
        f"at {_pair(weights['minimax'])}{'' if in_view else ', outside the chart'}."
    )
    return Scene(
        [figures.weight_plane(surface, weights), figures.mse_bars(mse)],
        summary,
        feasible={"r": settings.feasible},
        numbers={"mse": mse, "weights": weights},
    )


def dependence_view(settings: Strengths) -> Scene:
    grid, curves, best_weights = _sweep(settings.r1, settings.r2)
    world = settings.correlations()
    mse = {method: _mse(world, method) for method in _METHODS}
    summary = (
        f"{_held(settings)}At r = {number(world.dependence)}, {word('minimax')} (the exact ρ*) "
        f"has MSE "
        f"{number(mse['minimax'])} with weights {_pair(world.weights('minimax'))}. "
        f"The {word('average')} has {number(mse['average'])}, the {word('sum')} "
        f"{number(mse['sum'])} and {word('domain1')} alone {number(mse['domain1'])}."
    )
    return Scene(
        [
            figures.mse_against_dependence(grid, curves, world.dependence),
            figures.weights_against_dependence(grid, best_weights, world.dependence),
        ],
        summary,
        feasible={"r": settings.feasible},
        numbers={"mse": mse, "weights": world.weights("minimax"), "curves": curves},
    )


@lru_cache(maxsize=1)  # dragging r moves along the same curves
def _sweep(r1: float, r2: float) -> tuple[Floats, dict[str, Floats], Floats]:
    """The feasible dependences, with each method's MSE and the minimax weights at each."""
    low, high = feasible_dependence(r1, r2)
    # Just short of r = ±1, where the weights stop being unique and their curves would jump.
    grid = np.linspace(max(low, -0.999), min(high, 0.999), 81)
    worlds = [Correlations(r1, r2, r) for r in grid]
    curves = {method: np.array([_mse(world, method) for world in worlds]) for method in _METHODS}
    return grid, curves, np.array([world.weights("minimax") for world in worlds])


def _mse(world: Correlations, method: str) -> float:
    return float(world.mse(*world.weights(method)))


def _pair(weights: tuple[float, float]) -> str:
    return f"({number(weights[0])},\u00a0{number(weights[1])})"


def _held(settings: Strengths) -> str:
    possible = settings.correlations().dependence
    if abs(possible - settings.r) < 1e-9:
        return ""
    return (
        f"No world with these strengths has r = {number(settings.r)}, "
        f"so r is held at {number(possible, 3)}. "
    )


LESSON = Lesson(
    "02_fusion",
    Panel("weights", Weights, weights_view),
    Panel("dependence", Strengths, dependence_view),
)
