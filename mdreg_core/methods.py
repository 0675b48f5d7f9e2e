"""The one table of methods, naive and minimax."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mdreg_core.few_labels.posterior import posterior_mean
from mdreg_core.moments import Problem, Solution
from mdreg_core.theorem1 import plug_in, plug_in_least_squares


@dataclass(frozen=True)
class Minimax:
    """An estimate of ρ* = P_𝒞 Y. With known moments all of these are ρ* itself."""

    solve: Callable[[Problem], Solution]
    # From one domain: put in the missing one's mean, in place of averaging ρ* over it.
    imputes: bool = False


@dataclass(frozen=True)
class Naive:
    """Mean + w₁(φ* − mean) + w₂(ψ* − mean), with weights from the two fits' errors."""

    weights: Callable[[Any, Any], tuple[Any, Any]]
    imputes = False

    def mix(self, errors: dict[int, Any]) -> dict[int, Any]:
        """The weight of each labeled domain. A lone labeled domain gets all of it."""
        if len(errors) == 1:
            return dict.fromkeys(errors, 1.0)
        return dict(enumerate(self.weights(errors[0] + 1e-30, errors[1] + 1e-30)))

    def solve(self, problem: Problem) -> Solution:
        fits, mean = problem.ridge_fits, problem.target_mean
        weights = self.mix(
            {i: fit.errors.mean(axis=-1)[..., None, None] for i, fit in fits.items()}
        )
        intercept = mean + sum(weights[i] * (fit.intercept - mean) for i, fit in fits.items())
        slopes = [weights[i] * fit.slopes for i, fit in fits.items()]
        return Solution(intercept, np.concatenate(slopes, axis=-2))


METHODS: dict[str, Minimax | Naive] = {
    "minimax": Minimax(posterior_mean),
    "plug-in": Minimax(plug_in),
    "plug-in-ls": Minimax(plug_in_least_squares),
    "impute": Minimax(posterior_mean, imputes=True),
    "average": Naive(lambda e1, e2: (0.5, 0.5)),
    "weighted-average": Naive(lambda e1, e2: (e2 / (e1 + e2), e1 / (e1 + e2))),
    "sum": Naive(lambda e1, e2: (1.0, 1.0)),
    "domain1": Naive(lambda e1, e2: (1.0, 0.0)),
    "domain2": Naive(lambda e1, e2: (0.0, 1.0)),
}


def method_from_one_domain(method: str, domain: int, labels: int) -> str:
    """The method whose average over the missing domain is `method`'s prediction from this one.

    A naive method falls back on the fit of the domain that is present. If it has no such fit, it
    is the other domain's fit already, and averaging that is equation (15).
    """
    own, other = f"domain{domain + 1}", f"domain{2 - domain}"
    return own if isinstance(METHODS[method], Naive) and labels and method != other else method
