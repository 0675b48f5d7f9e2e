"""The settings of each panel, and its view."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np

from mdreg_core import Population, World, worst_regret
from mdreg_core.numerics.arrays import Function
from mdreg_core.population.worlds import Predictor
from mdreg_widgets.kit import Choice, Lesson, Panel, Scene, Slider, number, word
from mdreg_widgets.lessons.anatomy import Segment, law_of_x2
from mdreg_widgets.lessons.common import POPULATION_CLASSES
from mdreg_widgets.lessons.regret import figures

# The shape of the pairs and the target, as mdreg_core names them.
_WORLDS = {
    "bowl": ("gaussian", "curved-x2"),
    "plane": ("gaussian", "linear"),
    "parabola": ("curved", "linear"),
}
_WORLD_NAMES = {
    "bowl": "Gaussian pairs, curved Y",
    "plane": "Gaussian pairs, linear Y",
    "parabola": "Curved pairs, linear Y",
}
_CLASSES1 = {name: POPULATION_CLASSES[name] for name in ("linear", "quadratic", "nonparametric")}
_CLASSES2 = {name: POPULATION_CLASSES[name] for name in ("linear", "quadratic")}
_XI, _PHI, _IMPUTE = (word(method, name) for method, name in figures.NAMES.items())

# Short of 1, where a slice would shrink to a point.
Dependence = Annotated[float, Slider("Dependence", "r", 0.0, 0.9, 0.05)]


@dataclass(frozen=True)
class Slice:
    r: Dependence = 0.7
    class2: Annotated[str, Choice("Class ℬ, for domain 2", _CLASSES2)] = "quadratic"
    world: Annotated[str, Choice("World", _WORLD_NAMES)] = "bowl"
    x1: Annotated[float, Slider("Slice", "x₁", *figures.X1_RANGE, 0.05)] = 0.2


def slice_view(settings: Slice) -> Scene:
    world = World(*_WORLDS[settings.world], settings.r)
    surface, predictors, regret = _sliced(world, settings.class2)
    law, x1 = law_of_x2(world, settings.x1), np.array([settings.x1])
    here = {method: float(predictors[method](x1)[0]) for method in figures.NAMES}
    summary = (
        f"At x₁ = {number(settings.x1)} the slice averages to {_XI} = {number(here['minimax'])}, "
        f"where {_IMPUTE} gives {number(here['impute'])} and {_PHI} {number(here['domain1'])}. "
        f"Over all x₁, the regret is {_listed(regret)}."
    )
    u1, u2 = world.draw_pairs(200)
    return Scene(
        [
            figures.fused_surface(surface, u1, u2, settings.x1, law),
            figures.one_slice(surface, settings.x1, law, here),
            figures.predictions(predictors, settings.x1, here),
        ],
        summary,
        numbers={"here": here, "regret": regret},
    )


def _predictors(population: Population) -> dict[str, Function]:
    return {method: population.single(method) for method in figures.NAMES}


@lru_cache(maxsize=16)
def _sliced(world: World, class2: str) -> tuple[Predictor, dict[str, Function], dict[str, float]]:
    population = Population(world, "linear", class2)
    predictors = _predictors(population)
    regret = {method: population.regret(f) for method, f in predictors.items()}
    oracle = population.conditional(world.regression)
    return population.fused(), predictors | {"oracle": oracle}, regret


@dataclass(frozen=True)
class Hidden:
    t: Annotated[float, Slider("Hidden world", "t", -1.0, 1.0, 0.05)] = 0.5
    budget: Annotated[float, Slider("Unexplained variance", "s²", 0.0, 1.0, 0.05)] = 1.0
    class1: Annotated[str, Choice("Class 𝒜, for domain 1", _CLASSES1)] = "linear"
    dependence: Dependence = 0.7


def hidden_view(settings: Hidden) -> Scene:
    segment, predictors, worst = _attacked(settings.dependence, settings.budget, settings.class1)
    grid = np.linspace(-1, 1, 41)  # the slider's own steps
    curves = {method: segment.regret(f, grid) for method, f in predictors.items()}
    regret = {method: float(np.interp(settings.t, grid, curves[method])) for method in curves}
    summary = (
        f"At t = {number(settings.t)}, the regret is {_listed(regret)}. "
        f"The worst cases are {_listed(worst)}."
    )
    return Scene(
        [
            figures.possible_truths(predictors, segment.oracle, settings.t),
            figures.regret_against_world(grid, curves, settings.t, regret),
            figures.worst_bars(worst),
        ],
        summary,
        numbers={"regret": regret, "worst": worst, "curves": curves},
    )


@lru_cache(maxsize=16)
def _attacked(
    r: float, budget: float, class1: str
) -> tuple[Segment, dict[str, Function], dict[str, float]]:
    """The worlds on the way to φ*'s worst. 𝒞 holds this target, so s² is the noise variance."""
    population = Population(World(*_WORLDS["bowl"], r, noise=budget), class1, "quadratic")
    predictors = _predictors(population)
    worst = {method: worst_regret(population, f) for method, f in predictors.items()}
    # Where φ* is ξ* up to rounding, nature would chase that rounding into the tails, out of view.
    distinct = worst["domain1"].value > worst["minimax"].value + 1e-4
    segment = Segment(population, worst["domain1" if distinct else "minimax"].world)
    return segment, predictors, {method: case.value for method, case in worst.items()}


def _listed(values: dict[str, float]) -> str:
    xi, phi, impute = (number(values[method]) for method in figures.NAMES)
    return f"{xi} for {_XI}, {phi} for {_PHI} and {impute} for {_IMPUTE}"


LESSON = Lesson(
    "06_regret",
    Panel("slice", Slice, slice_view, heaviest={"r": 0.9, "world": "parabola"}),
    Panel("hidden", Hidden, hidden_view, heaviest={"dependence": 0.9, "class1": "nonparametric"}),
)
