"""Equation (10) with known moments: ρ* is φ* plus a correction from the innovation of domain 2."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mdreg_core.classes import CLASSES
from mdreg_core.numerics.arrays import Array, Function
from mdreg_core.population.exact import Population
from mdreg_core.population.worlds import World

# A feature of variance 1 whose innovation has less variance than this has none: it is rounding.
NEGLIGIBLE = 1e-10


@dataclass(frozen=True)
class Corrected:
    """φ*(x₁) + slope · W, where W = x₂ − subtracted(x₁) has mean zero."""

    phi: Function
    subtracted: Function
    gamma_yw: float
    gamma_ww: float

    @property
    def slope(self) -> float:
        return self.gamma_yw / self.gamma_ww if self.gamma_ww > NEGLIGIBLE else 0.0

    def __call__(self, x1: Array, x2: Array) -> Array:
        return self.phi(x1) + self.slope * (x2 - self.subtracted(x1))


def corrected(world: World, class1: str, subtract: Function | None = None) -> Corrected:
    """φ* with the best multiple of X₂ − subtract(X₁) added, for a member `subtract` of 𝒜.

    By default that member is the best prediction of X₂, and the result is ρ* for a linear ℬ.
    """
    if world.features != 1:
        raise ValueError(f"world must have one feature in each domain, not {world.features}")
    population, mean = Population(world, class1, None), world.grid.mean
    phi = population.project(world.regression, "x1").phi
    curve = subtract or population.project(lambda _, x2: x2, "x1").phi
    x2 = world.grid.nodes[1]
    w = x2 - population.on_nodes(curve, "x1")
    offset = mean(w)
    # Labeled set 2 gives the first term and the pairs give the second, so no triple is needed.
    gamma_yw = mean(population.on_nodes(world.regression) * x2)
    gamma_yw -= mean(population.on_nodes(phi, "x1") * x2)
    return Corrected(phi, lambda x: curve(x) + offset, gamma_yw, mean((w - offset) ** 2))


def mse_by_classes(world: World, classes: Sequence[str] = tuple(CLASSES)) -> Array:
    """The MSE of ρ* with 𝒜 down the rows and ℬ along the columns."""
    grid, populations = world.grid, [Population(world, name, name) for name in classes]
    truth = populations[0].on_nodes(world.regression)
    bases = [[p.spaces[domain].columns for p in populations] for domain in (0, 1)]
    fits = [[basis.T @ grid.mass(i, truth) for basis in bases[i]] for i in (0, 1)]
    ends = [np.cumsum([len(fit) for fit in domain])[:-1] for domain in fits]
    overlaps = np.split(grid.cross(*map(np.hstack, bases)), ends[0])
    explained = [
        [_explained(a, b, ab) for b, ab in zip(fits[1], np.hsplit(row, ends[1]), strict=True)]
        for a, row in zip(fits[0], overlaps, strict=True)
    ]
    return np.asarray(world.noise + grid.mean(truth**2) - np.array(explained))


def _explained(a: Array, b: Array, overlap: Array) -> float:
    """‖ρ*‖², from φ* and ψ* in orthonormal bases and the cross-moments of those bases."""
    if len(b) > len(a):  # Either domain can go first, and the smaller innovation is quicker.
        return _explained(b, a, overlap.T)
    variances, directions = np.linalg.eigh(np.eye(len(b)) - overlap.T @ overlap)
    gamma_yw, new = directions.T @ (b - overlap.T @ a), variances > NEGLIGIBLE
    return float(a @ a + (gamma_yw[new] ** 2 / variances[new]).sum())
