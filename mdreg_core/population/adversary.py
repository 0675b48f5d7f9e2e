"""Nature's best answer to a predictor, among the worlds that equation (3) admits.

Each such world is Y = ρ* + Z, where Z is orthogonal to 𝒞 and ‖Z‖² = s², the MSE of ρ*.
"""

from dataclasses import dataclass
from typing import cast

import numpy as np

from mdreg_core.numerics.arrays import Array, Function, reciprocal
from mdreg_core.population.exact import Additive, HiddenWorld, Population
from mdreg_core.population.grids import Space
from mdreg_core.population.worlds import Predictor
from mdreg_core.sets import Inputs, lone_domain

NEGLIGIBLE = 1e-7
_QUADRATURE_ERROR = 1e-5
_BISECTIONS = 60


@dataclass(frozen=True)
class WorstCase:
    """A worst-case risk, and an admissible world that attains it."""

    value: float
    world: HiddenWorld


def worst_mse(
    population: Population, predictor: Predictor | Function, inputs: Inputs = "both"
) -> WorstCase:
    """s² + ‖h − ρ*‖² + 2s‖h⊥‖, where h⊥ is the part of the predictor h outside 𝒞."""
    world, outside = _world_along(population, _of_both(predictor, inputs), sign=-1)
    best, budget = population.minimax
    gap = population.on_nodes(predictor, inputs) - population.on_nodes(best)
    value = budget + population.world.grid.mean(gap**2) + 2 * budget**0.5 * outside
    return WorstCase(value, world)


def worst_regret(
    population: Population, predictor: Predictor | Function, inputs: Inputs = "x1"
) -> WorstCase:
    """The largest ‖ξ* − ξ + T z‖² over ‖z‖ ≤ s, where T z = E[z − P_𝒞 z | X₁]."""
    domain = lone_domain(inputs)
    if domain is None:
        return _worst_fused_regret(population, predictor)
    grid = population.world.grid
    best = population.single("minimax", inputs)

    def gap(x: Array) -> Array:
        return best(x) - np.reshape(predictor(x), -1)  # type: ignore[call-arg]

    if population.world.features == 1:
        space = Space.everything(grid, domain)
    else:
        space = Space.spanned(grid, domain, lambda x: np.column_stack([x, gap(x), _ripple(x)]))
    weighted = grid.mass(domain)[:, None] * space.columns
    overlaps = [population.spaces[domain].columns.T @ weighted]
    other = population.spaces[1 - domain].columns
    if domain == 0:
        overlaps.append(grid.cross(space.columns, other).T)
    else:
        overlaps.insert(0, grid.cross(other, space.columns))
    inside = population.whitener.T @ np.vstack(overlaps)
    # T Tᵀ = I − MᵀM, where M f holds the coordinates of P_𝒞 f.
    outside, directions = np.linalg.eigh(np.eye(inside.shape[1]) - inside.T @ inside)
    gains = np.sqrt(np.where(outside > NEGLIGIBLE, outside, 0.0))
    offset, preferred = (directions.T @ weighted.T @ f(grid.values[domain]) for f in (gap, _ripple))
    # Quadrature error must not decide which of the equally bad worlds is shown.
    rounded = offset * (np.abs(offset) > _QUADRATURE_ERROR)
    z = _trust_region(rounded, gains, np.sqrt(population.minimax[1]), preferred)
    push = space.member(directions @ (z * reciprocal(gains)))
    world, _ = _world_along(population, _of_both(push, inputs), sign=1)
    return WorstCase(float(((offset + gains * z) ** 2).sum()), world)


def _worst_fused_regret(population: Population, predictor: Predictor | Function) -> WorstCase:
    """From both domains, the worst world has no noise, so the whole MSE is regret."""
    worst = worst_mse(population, predictor)
    world = worst.world
    if world.noise:  # The predictor lies in 𝒞, and any direction outside 𝒞 will do.
        shape = population.world.grid.values[0].shape[1:]

        def rippled(x1: Array, x2: Array) -> Array:
            product = x1[..., 0] * x2[..., 0] if shape else x1 * x2
            return np.sin(product)

        world, _ = _world_along(population, rippled, sign=1)
    return WorstCase(max(worst.value - world.noise, 0.0), world)


def _world_along(
    population: Population, direction: Predictor, sign: int
) -> tuple[HiddenWorld, float]:
    """The world with Z along the part of `direction` outside 𝒞, and the norm of that part.

    With no such part, Z is noise.
    """
    rich = {population.class1, population.class2} - {None, "constant", "linear"}
    if population.world.features > 1 and rich:
        raise ValueError(f"With many features, worst cases need linear classes, not {rich.pop()!r}")
    best, budget = population.minimax
    inside, values = population.project(direction), population.on_nodes(direction)
    size, whole = (
        np.sqrt(population.world.grid.mean(f**2))
        for f in (values - population.on_nodes(inside), values)
    )
    if size <= NEGLIGIBLE * max(whole, 1):
        return HiddenWorld(best, budget), 0.0
    scale = sign * np.sqrt(budget) / size
    return HiddenWorld(
        lambda x1, x2: best(x1, x2) + scale * (direction(x1, x2) - inside(x1, x2)), 0.0
    ), float(size)


def _trust_region(offset: Array, gains: Array, radius: float, preferred: Array) -> Array:
    """The z that maximises ‖offset + gains·z‖ subject to ‖z‖ = radius."""
    if not gains.any():
        return np.zeros_like(gains)
    distance = gains.max() ** 2 - gains**2
    top = distance < NEGLIGIBLE
    distance[top] = 0

    def z_at(shift: float) -> Array:
        """z = g·offset / (λ − g²) for gains g, at the Lagrange multiplier λ = max g² + shift."""
        return np.asarray(gains * offset / (distance + shift))

    low, high = 1e-9, 1e9
    if np.linalg.norm(z_at(low)) < radius:
        # The hard case: no root, so the leftover norm goes to a top direction.
        z = np.where(top, 0.0, z_at(low))
        leftover = top * (preferred if np.abs(preferred[top]).max() > NEGLIGIBLE else 1.0)
        return np.asarray(z + leftover * np.sqrt((radius**2 - z @ z) / (leftover @ leftover)))
    for _ in range(_BISECTIONS):
        middle = np.sqrt(low * high)
        low, high = (middle, high) if np.linalg.norm(z_at(middle)) > radius else (low, middle)
    return z_at(high)


def _ripple(x: Array) -> Array:
    """A smooth function outside every finite class, to choose among equally bad worlds."""
    return np.sin(2 * np.reshape(x, (len(x), -1))[:, 0] + 0.5)


def _of_both(predictor: Predictor | Function, inputs: Inputs) -> Predictor:
    """As an `Additive`, a function of one domain is evaluated once for each of its values."""
    if inputs == "both":
        return cast(Predictor, predictor)
    parts = cast(Function, predictor), lambda _: np.zeros(())
    return Additive(*parts) if inputs == "x1" else Additive(*parts[::-1])
