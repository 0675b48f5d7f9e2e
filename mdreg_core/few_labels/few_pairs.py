"""With few pairs, rely less on the covariance of all the columns.

Twenty pairs cannot give a 20 × 20 matrix, but they do show how far two predictions overlap. So the
fit moves towards the domains' own ridge fits, mixed as `fuse` mixes trained models.
"""

import numpy as np

from mdreg_core.few_labels.pretrained import DOUBT, mixing_weights
from mdreg_core.moments import Problem, Solution
from mdreg_core.numerics.arrays import diagonal, reciprocal

# The mix gets the weight 1 / (1 + (U / (PAIRS_A_DIRECTION × d))³), where d = (tr Γ)² / tr Γ² counts
# the directions in which the columns vary. Complete labeled rows need no pairs, and lower it.
PAIRS_A_DIRECTION = 10
NEGLIGIBLE = 0.01  # It is taken off that weight, so that with many pairs no ridge fit is made.
OVERLAP_VARIANCE = 2.5  # Over U, it adds to the square of `DOUBT`.


def hedged(solution: Solution, problem: Problem) -> Solution:
    moments, gram = problem.moments, problem.moments.plain_covariance
    directions = diagonal(gram).sum(axis=-1) ** 2 * reciprocal(np.einsum("...ij,...ij", gram, gram))
    needed = (PAIRS_A_DIRECTION * directions[..., None, None]) ** 3
    counts = np.array([s.count for s in problem.labeled])
    partial = [not moments.mask(s.shown).all() for s in problem.labeled]
    weight = needed / (needed + moments.count**3) * counts[partial].sum() / counts.sum()
    weight = (weight - NEGLIGIBLE).clip(0)
    if not weight.any():
        return solution

    fits, mean = [fit for fit, _ in problem.own_fits.values()], problem.target_mean
    slopes = np.stack([fit.slopes for fit in fits])
    overlaps = np.einsum("i...co,j...co->...ij", slopes, moments.covariance @ slopes)
    mix = mixing_weights(overlaps, np.sqrt(DOUBT**2 + OVERLAP_VARIANCE / moments.count))
    mix = np.moveaxis(mix, -1, 0)[..., None, None]
    intercept = mean + (mix * np.stack([fit.intercept - mean for fit in fits])).sum(axis=0)
    return Solution(
        solution.intercept + weight * (intercept - solution.intercept),
        solution.slopes + weight * ((mix * slopes).sum(axis=0) - solution.slopes),
    )
