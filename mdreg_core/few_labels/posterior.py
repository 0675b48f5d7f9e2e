"""Theorem 1 with few labels: the posterior mean of ρ* = P_𝒞 Y.

Equation (8) multiplies label noise by up to 1/(1 − r), for each canonical correlation r. Gaussian
priors on the slopes tame that. A few shapes of prior, each at a few scales, are averaged by their
evidence, so there is nothing to tune and no optimiser. As labels and pairs grow, this gives ρ*.
"""

from collections.abc import Iterable

import numpy as np

from mdreg_core.few_labels.few_pairs import hedged
from mdreg_core.few_labels.likelihood import Likelihood
from mdreg_core.few_labels.priors import Shape, shapes, sparse_shape
from mdreg_core.moments import Moments, Problem, Solution, widened
from mdreg_core.numerics.arrays import Array, reciprocal, softmax, total
from mdreg_core.numerics.columns import WAVE

# The share of Var Y that a prior expects the labeled sets to show, and its log weight. The last
# allows a signal in the difference of near-duplicate columns.
SCALES = np.array([0.03, 0.1, 0.25, 0.5, 1, 2, 5, 1e4])
LOG_HYPERPRIOR = np.array([-1.5, -0.5, 0, 0, 0, -0.5, -1, -20])
# The weight of the sparse fit is SPARSE_SHARE × (kurtosis of the first fit's slopes /
# normal's)^1.5.
SPARSE_SHARE = 0.22
MOST_SPARSE = 0.9


def posterior_mean(problem: Problem) -> Solution:
    """The default estimate of ρ*."""
    moments, mean = problem.moments, problem.target_mean
    if not len(moments.kinds):
        return Solution(mean, mean.mT[..., :0, :1] * mean)
    variance = ((problem.labels().y - mean) ** 2).mean(axis=(-2, -1), keepdims=True)
    spread = np.sqrt(variance) + (variance == 0)
    likelihood = Likelihood.of(problem, mean, spread)

    dense = _average(shapes(moments, likelihood), likelihood, moments)
    sparse = _average([sparse_shape(dense, moments.kinds)], likelihood, moments)
    slopes = dense + _sparse_share(dense[..., moments.kinds < WAVE, :]) * (sparse - dense)
    intercept = likelihood.y_mean - likelihood.x_mean @ slopes
    return hedged(Solution(mean + spread * intercept, spread * slopes), problem)


def _average(priors: Iterable[Shape], likelihood: Likelihood, moments: Moments) -> Array:
    """The posterior mean of the slopes, over these shapes at every scale."""
    found = [_posterior(shape, likelihood) for shape in priors]
    slopes = np.concatenate([each for each, _ in found], axis=-2)
    evidence = np.concatenate([each for _, each in found], axis=-1)
    weights = softmax(evidence + slopes.shape[-1] * likelihood.agreement(slopes, moments))
    return np.asarray(np.einsum("...cpo,...p->...co", slopes, weights))


def _posterior(shape: Shape, likelihood: Likelihood) -> tuple[Array, Array]:
    """At each scale c: the slopes cΣHᵀ(I + cHΣHᵀ)⁻¹t, and their log evidence.

    H is the design and t the response. One eigendecomposition of HΣHᵀ serves all the scales. The
    slopes have the axes (..., columns, scales, outputs).
    """
    design, response = likelihood.restricted(shape.columns)
    reach = shape.times(design.mT)
    values, vectors = np.linalg.eigh(design @ reach)
    values, response = values.clip(0)[..., None], vectors.mT @ response
    scales = SCALES * likelihood.weight * reciprocal(values.sum(axis=-2, keepdims=True))
    kept = 1 / (1 + values * scales)
    outputs, energy = response.shape[-1], np.vecdot(response, response)[..., None]
    evidence = total(outputs * np.log(kept) + energy * (1 - kept)) / 2

    duals = (scales * kept)[..., None] * response[..., None, :]
    slopes = widened(reach @ (vectors @ duals.reshape(*response.shape[:-1], -1)), shape.columns)
    return slopes.reshape(*slopes.shape[:-1], -1, outputs), evidence + LOG_HYPERPRIOR


def _sparse_share(slopes: Array) -> Array:
    count, squares = slopes.shape[-2], np.mean(slopes**2, axis=-1, keepdims=True)
    shares = squares * reciprocal(squares.sum(axis=-2, keepdims=True))
    kurtosis = (count + 2) / 3 * (shares**2).sum(axis=-2, keepdims=True)
    return np.asarray(np.minimum(SPARSE_SHARE * kurtosis**1.5, MOST_SPARSE))
