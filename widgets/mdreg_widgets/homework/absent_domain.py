"""Exercise 7: equation (13), which averages ρ* over a domain that is absent at test time."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mdreg_core.numerics.arrays import Array
from mdreg_widgets.homework.marking import Case, compare
from mdreg_widgets.homework.planting import joined_rows_hint, repeated_sets

_POPULATION = 1_100
_COPIES = 2, 3, 5
_TOLERANCE = 0.003  # wide enough for either divisor of a covariance, n or n − 1


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for levels in (5, 4, 6):
        yield _case(rng, levels)


def _case(rng: np.random.Generator, levels: int) -> Case:
    # The mean and the spread of X₂ zigzag with X₁, so no line follows E[ψ(X₂) | X₁].
    x1 = rng.permutation(np.arange(_POPULATION) % levels)
    x2 = 0.4 * x1 + x1 % 2 + (0.5 + 0.7 * (x1 % 2)) * rng.standard_normal(_POPULATION)
    features = np.column_stack([np.ones(_POPULATION), x1, x2, x2**2])
    weights = rng.uniform(0.5, 1.5, 4)
    phi, psi = features[:, :2] @ weights[:2], features[:, 2:] @ weights[2:]

    def fitted(columns: list[int], values: Array) -> Array:
        return np.asarray(features[:, columns] @ np.linalg.lstsq(features[:, columns], values)[0])

    def given_x1(values: Array) -> Array:
        return np.asarray(np.bincount(x1, values) / np.bincount(x1))

    # Z is orthogonal to 𝒞 but depends on X₁, so ξ* is not the oracle.
    bend = 3.0 * (x1 == 2) + rng.standard_normal(_POPULATION)
    y = phi + psi + bend - fitted([0, 1, 2, 3], bend)
    expected, imputed = given_x1(phi + psi), given_x1(x2)
    own1, own2 = fitted([0, 1], y), fitted([0, 2, 3], y)
    signatures = {
        "This puts E[X₂ | X₁] into ρ*. Average the predictions, not the inputs.": (
            given_x1(phi) + weights[2] * imputed + weights[3] * imputed**2
        ),
        "This is φ*, domain 1's own line. You get it too if you fit E[ψ(X₂) | X₁] by a line.": (
            given_x1(own1)
        ),
        "This averages ψ over all the pairs. Use only the pairs with the given x₁.": (
            given_x1(phi) + psi.mean()
        ),
        "This is φ alone. Add the mean of ψ(X₂) given x₁.": given_x1(phi),
        "This is the mean label at each x₁, which is not in the linear class 𝒜. "
        "Use labeled set 1 only for E[Y] and E[Y X₁].": given_x1(y),
        "This adds the two domains' own fits. φ and ψ come from one joint system.": (
            given_x1(own1 + own2) - y.mean()
        ),
        "This ρ* is linear in x₂, but ℬ holds x₂² too.": given_x1(fitted([0, 1, 2], y)),
    }
    otherwise = "Solve equation (8) for the features (1, x₁, x₂, x₂²), then average over the pairs."
    return Case(
        f"{levels} levels of X₁",
        repeated_sets(rng, x1, x2, y, _COPIES),
        {"ξ*": (levels,)},
        lambda answer: compare("ξ*", answer, expected, _TOLERANCE, signatures, otherwise),
        hint_for_error=partial(joined_rows_hint, sizes=[n * _POPULATION for n in _COPIES]),
    )
