"""Theorem 1 as the paper computes it: ρ* = P_𝒞 Y, from sample moments.

Equation (8) needs the Gram matrix of the columns (a, b), which the pairs give, and E[Y a] and
E[Y b], which one labeled set each gives. With ℬ = {0} it is (2) and (7). With a rich 𝒜 and a linear
ℬ it is (10), because eliminating a from the system leaves the innovation of b. No step needs a
labeled pair, and none needs the domains to be two.
"""

import numpy as np

from mdreg_core.moments import Problem, Solution
from mdreg_core.numerics.arrays import Array, centred, solve_gram
from mdreg_core.numerics.columns import RANK
from mdreg_core.numerics.products import gram_of


def plug_in(problem: Problem) -> Solution:
    """Equation (8), with each labeled set's own cross-covariance."""
    return _project(problem, [_covariances(problem, domain)[1] for domain in problem.domains])


def plug_in_least_squares(problem: Problem) -> Solution:
    """A kinder reading of (8): E[Y a] = E[φ* a], with φ* fitted by least squares."""
    gram, blocks = problem.moments.covariance, problem.moments.blocks
    cross = [
        gram[..., blocks[k], blocks[k]] @ solve_gram(*_covariances(problem, k))
        for k in problem.domains
    ]
    return _project(problem, cross)


def _covariances(problem: Problem, domain: int) -> tuple[Array, Array]:
    """Γ_XX and Γ_XY of one domain's labels."""
    labeled = problem.labels(domain)
    (_, x), (_, y) = centred(labeled.x, labeled.weights), centred(labeled.y, labeled.weights)
    x *= _fixed(problem)[problem.moments.blocks[domain]]
    return gram_of(x) / labeled.count, x.mT @ y / labeled.count


def _project(problem: Problem, cross: list[Array]) -> Solution:
    gram = problem.moments.covariance * np.outer(_fixed(problem), _fixed(problem))
    slopes = solve_gram(gram, np.concatenate(cross, axis=-2))
    return Solution(problem.target_mean - problem.moments.mean @ slopes, slopes)


def _fixed(problem: Problem) -> Array:
    """1 for each column, but 0 for the adaptive class's curves, which need a prior."""
    return np.where(problem.moments.kinds < RANK, 1.0, 0.0)
