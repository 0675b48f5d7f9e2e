"""The terms of Theorems 1 and 2 that the lessons draw one by one."""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from mdreg_core.numerics.arrays import Array, Function
from mdreg_core.population.exact import HiddenWorld, Population
from mdreg_core.population.worlds import PAIRS, Predictor, World


def worst_mse_terms(population: Population, predictor: Predictor) -> tuple[float, float, float]:
    """The terms s², ‖h − ρ*‖² and 2s‖h⊥‖ of a predictor's worst-case MSE."""
    best, values = population.fused(), population.on_nodes(predictor)
    floor = population.mse(best)
    distance, outside = (
        population.world.grid.mean((values - population.on_nodes(member)) ** 2)
        for member in (best, population.project(predictor))
    )
    return floor, distance, float(2 * np.sqrt(floor * outside))


@dataclass(frozen=True)
class Segment:
    """Admissible worlds Y = ρ* + t·Z + noise, from `end` at t = 1 to its mirror image at t = −1."""

    population: Population
    end: HiddenWorld

    def oracle(self, t: float) -> Function:
        """E[Y | X₁] in the world at t. At t = 0 it is ξ*."""
        centre, end = self._oracles
        return lambda x: (1 - t) * centre(x) + t * end(x)

    def regret(self, predictor: Function, t: Array) -> Array:
        """The regret of a predictor from X₁, which is a parabola in t."""
        own, centre, end = (self.population.on_nodes(f, "x1") for f in (predictor, *self._oracles))
        gap, push, mean = centre - own, end - centre, self.population.world.grid.mean
        return np.maximum(mean(gap**2) + 2 * t * mean(gap * push) + t**2 * mean(push**2), 0)

    @cached_property
    def _oracles(self) -> tuple[Function, Function]:
        return self.population.single(), self.population.conditional(self.end.regression)


def law_of_x2(world: World, x1: float) -> NormalDist:
    """The law of X₂ given X₁ = x₁, over which equation (13) averages."""
    first, link = PAIRS[world.pairs]
    n = np.linspace(-8, 8, 1601)
    centre = world.dependence * np.interp(x1, first(n), link(n))
    return NormalDist(float(centre), float(np.sqrt(1 - world.dependence**2)))
