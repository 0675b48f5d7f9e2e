"""The three signs under the log loss. A predictor is its P(Y = +1) in each of four cells."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mdreg_core.numerics.arrays import Array

X1, X2 = np.array([-1.0, -1.0, 1.0, 1.0]), np.array([-1.0, 1.0, -1.0, 1.0])
STRENGTH = 0.3  # E[X₁Y] and E[X₂Y]
_FEATURES = np.column_stack([np.ones(4), X1, X2])
_NEWTON_STEPS = 20
_BET_MARGIN = 0.1  # from the last possible world, whose probabilities reach 1


@dataclass(frozen=True)
class Signs:
    """The worlds p(x₁, x₂, y) = (1 + y·(mean + 0.3·(x₁ + x₂) + t·x₁x₂)) / 8, one for each t."""

    mean: float = 0.0  # E[Y]

    @property
    def possible(self) -> tuple[float, float]:
        """The range of t in which no probability is negative."""
        slack = 1 - 2 * STRENGTH
        return round(-slack - self.mean, 9), round(slack - self.mean, 9)

    @property
    def bet(self) -> float:
        """The world that the betting rival takes for the true one."""
        return self.possible[1] - _BET_MARGIN

    def oracle(self, t: ArrayLike) -> Array:
        """The true probabilities, with the cells on the last axis."""
        regression = self.mean + STRENGTH * (X1 + X2) + np.expand_dims(t, -1) * X1 * X2
        return np.asarray(np.clip((1 + regression) / 2, 0, 1))

    def log_loss(self, chances: Array, t: ArrayLike) -> Array:
        """−E[log of the probability given to the true Y], in the world at each t."""
        truth = self.oracle(t)
        outcomes = (truth, chances), (1 - truth, 1 - chances)
        loss = sum(-p * np.log(np.where(p > 0, q, 1.0)) for p, q in outcomes)  # 0·log 0 = 0
        return np.asarray(np.mean(loss, axis=-1))

    def minimax(self) -> Array:
        """The additive logit of least log loss, by Newton's method. It uses no triple."""
        moments = np.array([1 + self.mean, STRENGTH, STRENGTH]) / 2  # E[1{Y = +1}·(1, X₁, X₂)]
        weights = np.zeros(3)
        for _ in range(_NEWTON_STEPS):
            p = _sigmoid(_FEATURES @ weights)
            hessian = _FEATURES.T * (p * (1 - p)) @ _FEATURES / 4
            weights -= np.linalg.solve(hessian, _FEATURES.T @ p / 4 - moments)
        return _sigmoid(_FEATURES @ weights)

    def rival(self, name: str) -> Array:
        first, second = ((1 + self.mean + STRENGTH * x) / 2 for x in (X1, X2))  # P(Y = +1 | Xᵢ)
        prior = np.array((1 + self.mean) / 2)
        return {
            "bet": self.oracle(self.bet),
            "least-squares": self.oracle(0.0),  # (1 + ρ*) / 2
            "average": (first + second) / 2,
            "product": _sigmoid(logit(first) + logit(second) - logit(prior)),
        }[name]


def logit(chances: Array) -> Array:
    return np.log(chances / (1 - chances))


def _sigmoid(logits: Array) -> Array:
    return 1 / (1 + np.exp(-logits))
