"""Theorem 2: ξ*(x₁) = φ(x₁) + E[ψ(X₂) | X₁ = x₁], with that expectation learned from the pairs.

The regression must be able to leave 𝒜: inside 𝒜 it would only ever return φ*.
"""

from dataclasses import dataclass

import numpy as np

from mdreg_core.classes import MAX_COLUMNS, Basis, class_size, make_basis
from mdreg_core.numerics.arrays import Array, solve_gram
from mdreg_core.numerics.ridge import ridge
from mdreg_core.numerics.scaling import Scaler

# Beyond this many raw features, curves are sought in a transformer's output instead.
MAX_RAW_FEATURES = 100


@dataclass(frozen=True)
class Regression:
    """intercept + basis(x)·slopes, plus curves if the pairs showed any."""

    basis: Basis
    intercept: Array
    slopes: Array
    curves: Basis | None = None
    curve_slopes: Array | None = None

    def __call__(self, x: Array) -> Array:
        values = self.intercept + self.basis.combine(x, self.slopes)
        if self.curves is not None and self.curve_slopes is not None:
            values += self.curves.combine(_curve_inputs(self.basis, x), self.curve_slopes)
        return values


@dataclass(frozen=True)
class FullMoments:
    """The moments of (basis(x), target) over all the pairs, where the sample holds only some."""

    count: int
    x_mean: Array
    y_mean: Array
    xx: Array
    xy: Array


def conditional_mean(basis: Basis, x: Array, y: Array, full: FullMoments | None) -> Regression:
    """Learn E[y | x] from a sample of the pairs.

    The part inside the span of `basis` comes from all the pairs. Curves come from the sample, and
    are kept only if they lower its leave-one-out error, so a linear truth costs nothing.
    """
    scaler = Scaler.of([y])
    columns, y = basis(x), scaler(y)
    straight = ridge(columns, y)
    intercept, slopes = scaler.restore(straight.intercept), scaler.spread * straight.slopes
    if full is not None and full.count > len(x):
        penalty = straight.penalty / full.count * np.eye(len(full.xx))
        slopes = solve_gram(full.xx + penalty, full.xy)
        intercept = full.y_mean - full.x_mean @ slopes
    inputs = _curve_inputs(basis, x)
    if class_size("nonparametric", inputs.shape[1]) <= MAX_COLUMNS:
        curves = make_basis("nonparametric", [inputs])
        bent = ridge(np.hstack([columns, curves(inputs)]), y)
        if bent.beats(straight):
            own, extra = np.split(bent.slopes, [columns.shape[1]])
            intercept = intercept + scaler.spread * (bent.intercept - straight.intercept)
            slopes = slopes + scaler.spread * (own - straight.slopes)
            return Regression(basis, intercept, slopes, curves, scaler.spread * extra)
    return Regression(basis, intercept, slopes)


def _curve_inputs(basis: Basis, x: Array) -> Array:
    return basis(x) if basis.transform is not None and x.shape[1] > MAX_RAW_FEATURES else x
