"""Theorem 1 as the paper computes it: ρ* = P_𝒞 Y, from sample moments.

Equation (8) needs the Gram matrix of the features (a, b), which the pairs give, and E[Y a] and
E[Y b], which one labeled set each gives. With ℬ = {0} it is (2) and (7). With a rich 𝒜 and a linear
ℬ it is (10), because eliminating a from the system leaves the innovation of b. No step needs a
labeled pair.
"""

import numpy as np

from mdreg_core.moments import Problem, Solution
from mdreg_core.numerics.arrays import Array, solve_gram


def plug_in(problem: Problem) -> Solution:
    """Equation (8), with each labeled set's own cross-covariance."""
    return _project(problem, [_covariances(problem, domain)[1] for domain in (0, 1)])


def plug_in_least_squares(problem: Problem) -> Solution:
    """A kinder reading of (8): E[Y a] = E[φ* a], with φ* fitted by least squares."""
    cross = [
        problem.pairs.covariance[..., own, own] @ solve_gram(*_covariances(problem, domain))
        for domain, own in enumerate(problem.pairs.columns)
    ]
    return _project(problem, cross)


def _covariances(problem: Problem, domain: int) -> tuple[Array, Array]:
    """Γ_XX and Γ_XY of one labeled set."""
    labeled = problem.domain(domain)
    count = max(labeled.count, 1)
    # Starting from an example makes a constant column exactly zero.
    x = labeled.x - labeled.x[..., :1, :]
    x -= x.sum(axis=-2, keepdims=True) / count
    return x.mT @ x / count, x.mT @ labeled.y / count


def _project(problem: Problem, cross: list[Array]) -> Solution:
    slopes = solve_gram(problem.pairs.covariance, np.concatenate(cross, axis=-2))
    return Solution(problem.target_mean - problem.pairs.mean @ slopes, slopes)
