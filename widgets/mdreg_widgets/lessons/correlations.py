"""The smallest case of equation (8): w₁X₁ + w₂X₂, where X₁, X₂ and Y have unit variance."""

from dataclasses import dataclass

import numpy as np

from mdreg_core.methods import METHODS, Naive
from mdreg_core.numerics.arrays import Array, solve_gram


def feasible_dependence(r1: float, r2: float) -> tuple[float, float]:
    """The range of corr(X₁, X₂) that is possible when their correlations with Y are r₁ and r₂."""
    slack = float(np.sqrt((1 - r1**2) * (1 - r2**2)))
    return r1 * r2 - slack, r1 * r2 + slack


@dataclass(frozen=True)
class Correlations:
    """One number from each set: corr(X₁, Y), corr(X₂, Y) and corr(X₁, X₂)."""

    r1: float
    r2: float
    dependence: float

    def __post_init__(self) -> None:
        if not (abs(self.r1) <= 1 and abs(self.r2) <= 1):
            raise ValueError(f"r1={self.r1} and r2={self.r2} must lie between -1 and 1")
        low, high = feasible_dependence(self.r1, self.r2)
        if not low - 1e-12 <= self.dependence <= high + 1e-12:
            raise ValueError(
                f"No world has dependence={self.dependence} with r1={self.r1} and r2={self.r2}: "
                f"it must lie between {low:.3f} and {high:.3f}"
            )

    def mse(self, w1: Array | float, w2: Array | float) -> Array:
        """E(Y − w₁X₁ − w₂X₂)², for numbers or arrays of weights."""
        power = w1**2 + w2**2 + 2 * self.dependence * w1 * w2
        return np.asarray(1 - 2 * (w1 * self.r1 + w2 * self.r2) + power)

    def weights(self, method: str = "minimax") -> tuple[float, float]:
        """The weights that a method in `METHODS` puts on X₁ and X₂."""
        rule = METHODS[method]
        if isinstance(rule, Naive):
            mix = rule.mix({0: 1 - self.r1**2, 1: 1 - self.r2**2})
            return mix[0] * self.r1, mix[1] * self.r2
        gram = np.array([[1.0, self.dependence], [self.dependence, 1.0]])
        w1, w2 = solve_gram(gram, np.array([self.r1, self.r2]))
        return float(w1), float(w2)
