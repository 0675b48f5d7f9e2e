"""Theorem 2: with only x₁ at test time, predict ξ*(x₁) = φ(x₁) + E[ψ(X₂) | X₁ = x₁].

That is equation (13), where ρ* = φ + ψ. With ℬ = {0} it is (14), and with 𝒜 = {0} it is (15). The
expectation needs no label, so it is learned from the pairs. Likewise for any domains that are
shown.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mdreg_core.classes import ADAPTIVE, MAX_COLUMNS, Basis, class_size, make_basis
from mdreg_core.moments import Moments, Solution, Span, widened
from mdreg_core.numerics.arrays import Array, Function
from mdreg_core.numerics.ridge import ridge
from mdreg_core.numerics.scaling import Scaler
from mdreg_core.sets import Domains

KEPT_PAIRS = 10_000  # Curves are learned from this many pairs at most.
MAX_RAW_FEATURES = 100  # Beyond it, curves are sought in a transformer's output instead.


@dataclass(frozen=True)
class FromSomeDomains:
    """ξ: a member of the shown domains' classes, plus an optional learned function of the first."""

    span: Span
    slopes: dict[int, Array]
    intercept: Array
    learned: Function | None = None

    def __call__(self, x: Sequence[Any]) -> Array:
        values = self.intercept + sum(
            self.span.bases[k].combine(self.span.inputs(k, x), s) for k, s in self.slopes.items()
        )
        if self.learned is not None and len(values):
            values += self.learned(x[min(self.slopes)])
        return values


def average_out(
    span: Span,
    moments: Moments,
    rho: Solution,
    shown: Domains,
    pairs: Sequence[Array] | None = None,
    impute: bool = False,
) -> FromSomeDomains:
    """ξ = E[ρ | the shown domains].

    From the moments alone, the expectation is a regression inside the shown classes. Inside 𝒜 it
    can only return φ*, so for one domain a curved regression on `pairs` is tried too. With
    `impute`, the hidden domain's expectation is put into ψ instead, which the theorem does not do.
    """
    seen = moments.mask(shown)
    hidden = rho.slopes * ~seen[:, None]

    def predictor(
        slopes: Array, intercept: Array, learned: Function | None = None
    ) -> FromSomeDomains:
        return FromSomeDomains(
            span, {k: slopes[moments.blocks[k]] for k in shown}, intercept, learned
        )

    if not hidden.any():
        return predictor(rho.slopes, rho.intercept)
    if pairs is not None and len(shown) == 1:
        basis, x = span.bases[shown[0]], pairs[shown[0]]
        others = {k: hidden[block] for k, block in enumerate(moments.blocks) if k not in shown}
        psi = FromSomeDomains(span, others, np.zeros_like(rho.intercept))
        # With a linear class, imputing the hidden domain and averaging over it are the same.
        if impute and span.bases[other := min(others)].name != "linear":
            imputer = conditional_mean(basis, x, pairs[other])
            return predictor(rho.slopes, rho.intercept, _Imputed(psi, imputer))
        if (learned := conditional_mean(basis, x, psi(pairs))).curves is not None:
            return predictor(rho.slopes, rho.intercept, learned)
    moved = widened(moments.guess(shown) @ hidden[~seen], seen)
    return predictor(rho.slopes + moved, rho.intercept + moments.mean @ (hidden - moved))


@dataclass(frozen=True)
class Regression:
    """intercept + (basis(x), curves(x))·slopes."""

    basis: Basis
    curves: Basis | None
    intercept: Array
    slopes: Array

    def __call__(self, x: Array) -> Array:
        own, extra = np.split(self.slopes, [len(self.basis.kinds)])
        values = self.intercept + self.basis.combine(x, own)
        if self.curves is not None:
            values += self.curves.combine(_curve_inputs(self.basis, x), extra)
        return values


def conditional_mean(basis: Basis, x: Array, y: Array) -> Regression:
    """Learn E[y | x]. Curves are kept only if they lower the leave-one-out error."""
    scaler = Scaler.of([y])
    columns, y = basis(x), scaler(y)
    best, kept, inputs = ridge(columns, y), None, _curve_inputs(basis, x)
    if class_size("nonparametric", inputs.shape[1]) <= MAX_COLUMNS:
        curves = make_basis("nonparametric", [inputs])
        bent = ridge(np.hstack([columns, curves(inputs)]), y)
        if bent.beats(best):
            best, kept = bent, curves
    return Regression(basis, kept, scaler.restore(best.intercept), scaler.spread * best.slopes)


def _curve_inputs(basis: Basis, x: Array) -> Array:
    return basis.straight(x) if basis.name == ADAPTIVE or x.shape[1] > MAX_RAW_FEATURES else x


@dataclass(frozen=True)
class _Imputed:
    """ψ(E[X₂ | x₁])."""

    psi: FromSomeDomains
    imputer: Regression

    def __call__(self, x: Array) -> Array:
        return self.psi([self.imputer(x)] * 2)
