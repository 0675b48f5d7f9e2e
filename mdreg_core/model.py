"""A fitted model: its predictions from both domains or one, and its parts."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from mdreg_core.classes import Basis
from mdreg_core.evaluation.holdout import Estimate, mse_terms
from mdreg_core.methods import METHODS
from mdreg_core.moments import PairMoments, Solution, features
from mdreg_core.numerics.arrays import Array, solve_gram
from mdreg_core.numerics.checks import as_matrix, check_same
from mdreg_core.sets import Inputs, TrainingSets
from mdreg_core.theorem2 import FullMoments, Regression, conditional_mean


@dataclass(frozen=True, eq=False)
class Model:
    """ρ(x₁, x₂) = φ(x₁) + ψ(x₂), as `fit` returns it. It holds none of its caller's arrays."""

    method: str
    class1: str
    class2: str
    bases: tuple[Basis, Basis] = field(repr=False)
    moments: PairMoments = field(repr=False)
    fused: Solution = field(repr=False)
    # For each domain, the member of 𝒞 to average over the other domain when it is missing.
    alone: tuple[Solution, Solution] = field(repr=False)
    sample: tuple[Array, Array] = field(repr=False)
    scalar_target: bool = field(repr=False)
    _regressions: dict[int, Regression] = field(default_factory=dict, repr=False)

    def predict(self, x1: ArrayLike | None = None, x2: ArrayLike | None = None) -> Array:
        """Predict from both domains (Theorem 1), or from the one that is given (Theorem 2)."""
        given = {i: self._checked(i, x) for i, x in enumerate((x1, x2)) if x is not None}
        if not given:
            raise ValueError("predict needs x1, x2 or both, but both were None")
        check_same("rows", {f"x{domain + 1}": len(x) for domain, x in given.items()})
        if len(given) == 2:
            return self._shaped(self._part(0, given[0]) + self._part(1, given[1]))
        return self._shaped(self._from_one(*given.popitem()))

    def phi(self, x1: ArrayLike) -> Array:
        """φ(x₁), the part of the fused prediction from domain 1. It carries the mean."""
        return self._shaped(self._part(0, self._checked(0, x1)))

    def psi(self, x2: ArrayLike) -> Array:
        """ψ(x₂), the part from domain 2, with mean zero over the pairs."""
        return self._shaped(self._part(1, self._checked(1, x2)))

    def innovation(self, x1: ArrayLike, x2: ArrayLike) -> Array:
        """W = b(x₂) − P_𝒜 b(x₂) of equation (10): what 𝒜 cannot predict of ℬ's features.

        One column for each feature of ℬ; those that are columns of x₂ are in its units.
        """
        x1, x2 = self._checked(0, x1), self._checked(1, x2)
        check_same("rows", {"x1": len(x1), "x2": len(x2)})
        (a, b), mean, gram = self.moments.columns, self.moments.mean, self.moments.covariance
        innovation = features(self.bases[1], x2) - mean[:, b]
        if self.class1 != "constant":
            innovation -= (features(self.bases[0], x1) - mean[:, a]) @ solve_gram(
                gram[a, a], gram[a, b]
            )
        spread = self.bases[1].scaler.spread
        innovation[:, : len(spread)] *= spread
        return innovation

    @property
    def mean(self) -> Array:
        """The estimate of E[Y]: the prediction when neither domain is seen."""
        return np.ravel(self.fused.intercept + self.moments.mean @ self.fused.slopes)

    @property
    def canonical_correlations(self) -> Array:
        """Canonical correlations of the two classes' features over the pairs, largest first."""
        return self.moments.canonical_correlations

    def estimate_mse(self, held_out: TrainingSets, inputs: Inputs = "both") -> Estimate:
        """The MSE, summed over outputs, from sets not used in fitting. It needs no labeled pair."""
        return mse_terms(self, held_out, inputs).estimate()

    def uses(self, domain: int) -> bool:
        """Whether the fused prediction depends on a domain, counted from 0."""
        return bool(self.fused.slopes[self.moments.columns[domain]].any())

    def _checked(self, domain: int, x: ArrayLike) -> Array:
        name, width = f"x{domain + 1}", self.sample[domain].shape[1]
        matrix = as_matrix(x, name)
        if not len(matrix):
            return np.empty((0, width))
        check_same("columns", {name: matrix.shape[1], f"the training {name}": width})
        return matrix

    def _shaped(self, values: Array) -> Array:
        return values[:, 0] if self.scalar_target else values

    def _linear(self, solution: Solution, domain: int, x: Array) -> Array:
        slopes = solution.slopes[self.moments.columns[domain]]
        if not len(x) or not slopes.any():
            return np.zeros((len(x), slopes.shape[1]))
        return self.bases[domain].combine(x, slopes)

    def _part(self, domain: int, x: Array) -> Array:
        b = self.moments.columns[1]
        psi_mean = self.moments.mean[:, b] @ self.fused.slopes[b]
        offset = -psi_mean if domain else self.fused.intercept + psi_mean
        return offset + self._linear(self.fused, domain, x)

    def _from_one(self, domain: int, x: Array) -> Array:
        solution, other = self.alone[domain], 1 - domain
        values = solution.intercept + self._linear(solution, domain, x)
        if not len(x) or not solution.slopes[self.moments.columns[other]].any():
            return values
        # With a linear class, imputing the missing domain and averaging over it are the same.
        impute = METHODS[self.method].imputes and self.bases[other].name != "linear"
        if domain not in self._regressions:
            self._regressions[domain] = self._regress(domain, impute)
        expected = self._regressions[domain](x)
        return values + (self._linear(solution, other, expected) if impute else expected)

    def _regress(self, domain: int, impute: bool) -> Regression:
        """E[X₂ | X₁] to impute, or else E[ψ(X₂) | X₁]; likewise with the domains swapped."""
        basis, x, missing = self.bases[domain], self.sample[domain], self.sample[1 - domain]
        if impute:
            return conditional_mean(basis, x, missing, None)
        own, other = self.moments.columns[domain], self.moments.columns[1 - domain]
        slopes = self.alone[domain].slopes[other]
        mean, gram = self.moments.mean, self.moments.covariance
        full = FullMoments(
            count=self.moments.count,
            x_mean=mean[:, own],
            y_mean=mean[:, other] @ slopes,
            xx=gram[own, own],
            xy=gram[own, other] @ slopes,
        )
        return conditional_mean(basis, x, self.bases[1 - domain].combine(missing, slopes), full)
