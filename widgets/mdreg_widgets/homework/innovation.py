"""Exercise 3: Γ_YW of equation (10), without a labeled pair."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from mdreg_core.numerics.arrays import Array
from mdreg_widgets.homework.marking import Case, compare
from mdreg_widgets.homework.planting import exact_sample, joined_rows_hint

_SIZES = 9000, 10200, 13800  # each divides evenly among the levels of X₁
_TOLERANCE = 0.005  # wide enough for either divisor of a covariance, n or n − 1


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for levels, width in ((4, 3), (5, 2), (3, 1)):
        yield _case(rng, levels, width)


def _case(rng: np.random.Generator, levels: int, width: int) -> Case:
    # Y = φ*(X₁) + weights·W + noise, and X₂ = centre(X₁) + W. A zigzag defeats a linear φ*.
    level = np.arange(levels)
    zigzag = level % 2 - (level % 2).mean()
    phi = rng.uniform(1, 2) + rng.uniform(2, 3) * zigzag + 0.4 * level
    centre = rng.uniform(1, 2, width) + np.outer(zigzag + 0.3 * level, rng.uniform(1, 2, width))
    gram = np.diag(rng.uniform(1, 2, width)) + 0.5
    weights = rng.uniform(0.5, 1.5, width)
    expected = gram @ weights
    covariance = np.block([[gram, expected[:, None]], [expected, weights @ expected + 1]])

    def draw(rows: int) -> tuple[NDArray[np.integer], Array, Array]:
        means, order = np.column_stack([centre, phi]), rng.permutation(rows)
        sample = np.vstack([exact_sample(rng, rows // levels, m, covariance) for m in means])[order]
        return np.repeat(level, rows // levels)[order], sample[:, :-1], sample[:, -1]

    (x1, _, y1), (_, x2, y2), (u1, u2, _) = map(draw, _SIZES)
    shared, means = phi @ centre / levels, phi.mean() * centre.mean(axis=0)
    line = np.polyval(np.polyfit(level, phi, 1), level)
    uncorrected = "of Y and X₂. It still holds the part of X₂ that X₁ predicts."
    mixed = "Centre both of your terms, or neither: one is a {} and the other is not."
    signatures = {
        f"This is the cross-moment {uncorrected}": expected + shared,
        f"This is the covariance {uncorrected}": expected + shared - means,
        "This takes W = X₂ − φ*(X₁), as the paper's prose does by a slip. "
        "W is X₂ − E[X₂ | X₁].": expected + shared - (phi**2).mean(),
        "The correction has the wrong sign.": expected + 2 * shared,
        "This fits φ* as a straight line. 𝒜 holds every function of X₁.": (
            expected + (phi - line) @ centre / levels
        ),
        "This is the weight on W, Γ_YW Γ_WW†. Return Γ_YW itself.": weights,
        mixed.format("covariance"): expected - means,
        mixed.format("raw moment"): expected + means,
    }
    otherwise = "Expand E[Y W], condition one term on X₁, and ask which set shows each factor."
    return Case(
        f"{levels} levels of X₁ and an X₂ of width {width}",
        (x1, y1, x2, y2, u1, u2),
        {"Γ_YW": (width,)},
        lambda answer: compare("Γ_YW", answer, expected, _TOLERANCE, signatures, otherwise),
        hint_for_error=partial(joined_rows_hint, sizes=_SIZES),
    )
