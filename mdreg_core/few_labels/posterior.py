"""Theorem 1 with few labels: the posterior mean of ρ* = P_𝒞 Y.

Equation (8) multiplies label noise by up to 1/(1 − r), for each canonical correlation r. Gaussian
priors on the slopes tame that. A few shapes of prior, each at a few scales, are averaged by their
evidence, so there is nothing to tune and no optimiser. As labels and pairs grow, this gives ρ*.
"""

from itertools import groupby

import numpy as np

from mdreg_core.few_labels.few_pairs import hedged
from mdreg_core.few_labels.likelihood import Likelihood
from mdreg_core.few_labels.priors import Shape, shapes, sparse_shape
from mdreg_core.moments import Problem, Solution, widened
from mdreg_core.numerics.arrays import Array, diagonal, reciprocal, softmax, total
from mdreg_core.numerics.columns import RANK, STRAIGHT
from mdreg_core.numerics.products import product

# The share of Var Y that a prior expects the labeled sets to show, and its log weight. The last
# allows a signal in the difference of near-duplicate columns.
SCALES = np.array([0.03, 0.1, 0.25, 0.5, 1, 2, 5, 1e4])
LOG_HYPERPRIOR = np.array([-1.5, -0.5, 0, 0, 0, -0.5, -1, -20])
# The weight of the sparse fit is SPARSE_SHARE × (kurtosis of the first fit's slopes /
# normal's)^1.5.
SPARSE_SHARE = 0.22
MOST_SPARSE = 0.9
# Skewed features seldom act linearly. With them the bent fit keeps up to this weight, whatever the
# evidence.
BEND_SHARE = 0.35

# Slopes with the axes (..., columns, candidates, outputs), and the candidates' log weights.
type Candidates = tuple[Array, Array]


def posterior_mean(problem: Problem) -> Solution:
    """The default estimate of ρ*."""
    moments, mean, kinds = problem.moments, problem.target_mean, problem.moments.kinds
    if not len(kinds):
        return Solution(mean, mean[..., :0, :])
    deviations = problem.labels().y - mean
    scatter = deviations.mT @ deviations / deviations.shape[-2]
    variance = diagonal(scatter).mean(axis=-1)[..., None, None]
    spread = np.sqrt(variance) + (variance == 0)
    likelihood = Likelihood.of(problem, mean, spread)
    # Dependent outputs, such as one-hot classes, count as (tr S)² / tr S² independent ones.
    outputs = reciprocal(((scatter / spread**2) ** 2).mean(axis=(-2, -1)))[..., None]

    def weighed(priors: list[Shape]) -> list[Candidates]:
        found = []
        for _, alike in groupby(priors, key=lambda shape: shape.columns.tobytes()):
            slopes, evidence, log_prior = _posteriors(list(alike), likelihood)
            evidence += likelihood.agreement(slopes, moments)
            found.append((slopes, outputs * evidence + log_prior))
        return found

    found = weighed(list(shapes(moments, likelihood)))
    slopes = _average(found)
    sparse = _average(weighed([sparse_shape(slopes, kinds)]))
    slopes += _sparse_share(slopes[..., kinds == STRAIGHT, :]) * (sparse - slopes)
    if RANK in kinds:
        skew = diagonal(moments.covariance)[..., kinds == RANK].mean(axis=-1)[..., None, None]
        bent = found[-1][0][..., -len(SCALES) :, :], found[-1][1][..., -len(SCALES) :]
        slopes += BEND_SHARE * np.sqrt(skew) * (_average([bent]) - slopes)
    intercept = likelihood.y_mean - likelihood.x_mean @ slopes
    return hedged(Solution(mean + spread * intercept, spread * slopes), problem)


def _average(found: list[Candidates]) -> Array:
    slopes = np.concatenate([each for each, _ in found], axis=-2)
    weights = softmax(np.concatenate([each for _, each in found], axis=-1))
    return np.asarray(np.einsum("...cpo,...p->...co", slopes, weights))


def _posteriors(priors: list[Shape], likelihood: Likelihood) -> tuple[Array, Array, Array]:
    """The slopes cΣHᵀ(I + cHΣHᵀ)⁻¹t at each scale c, their log evidence an output, and log prior.

    H is the design and t the response. One eigendecomposition of HΣHᵀ serves all the scales, and
    it is no larger than the number of labels. The shapes must have the same columns.
    """
    columns = priors[0].columns
    design, response = likelihood.restricted(columns)
    reach = np.stack([shape.times(design.mT) for shape in priors])
    values, vectors = np.linalg.eigh(product(design, reach))
    values, response = np.maximum(values, 0)[..., None], vectors.mT @ response
    scales = SCALES * (likelihood.weight * reciprocal(total(values))[..., None])
    kept, outputs = 1 / (1 + values * scales), response.shape[-1]
    evidence = total(np.log(kept) + np.vecdot(response, response)[..., None] / outputs * (1 - kept))

    duals = ((scales * kept)[..., None] * response[..., None, :]).reshape(*response.shape[:-1], -1)
    slopes = widened(np.concatenate(product(reach, product(vectors, duals)), axis=-1), columns)
    log_prior = np.concatenate([LOG_HYPERPRIOR + shape.log_weight for shape in priors])
    slopes = slopes.reshape(*slopes.shape[:-1], -1, outputs)
    return slopes, np.concatenate(evidence, axis=-1) / 2, log_prior


def _sparse_share(slopes: Array) -> Array:
    count, squares = slopes.shape[-2], np.mean(slopes**2, axis=-1, keepdims=True)
    shares = squares * reciprocal(squares.sum(axis=-2, keepdims=True))
    kurtosis = (count + 2) / 3 * (shares**2).sum(axis=-2, keepdims=True)
    return np.asarray(np.minimum(SPARSE_SHARE * kurtosis**1.5, MOST_SPARSE))
