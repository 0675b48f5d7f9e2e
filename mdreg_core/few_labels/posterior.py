"""Theorem 1 with few labels: the posterior mean of ρ* = P_𝒞 Y.

Equation (8) multiplies label noise by up to 1/(1 − r), for each canonical correlation r. Gaussian
priors on the coefficients tame that. A few shapes of prior, each at a few scales, are averaged by
their evidence, so there is nothing to tune and no optimiser. As labels grow, every one of them
gives ρ*.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mdreg_core.few_labels.likelihood import Likelihood
from mdreg_core.moments import PairMoments, Problem, Solution
from mdreg_core.numerics.arrays import Array, reciprocal, softmax, total

# The prior's E‖ρ‖² / Var Y. The last allows a signal in the difference of near-duplicate columns.
SCALES = np.array([0.03, 0.1, 0.35, 1.3, 5, 1e4])
LOG_HYPERPRIOR = np.array([0, 0, 0, 0, 0, -20])
# Below 1, this softens the evidence, since no real noise is exactly Gaussian.
TEMPERING = 0.8
# The weight of a second fit, whose prior favours the columns that the first found useful.
SPARSE_SHARE = 0.3


@dataclass(frozen=True)
class Posterior:
    """The posterior under one shape of prior, at every scale."""

    directions: Array  # (..., columns, columns), along which it is independent
    information: Array  # (..., directions, outputs)
    variances: Array  # (..., directions, scales)
    log_evidence: Array  # (..., scales)


def posterior_mean(problem: Problem) -> Solution:
    """The default estimate of ρ*."""
    pairs, mean = problem.pairs, problem.target_mean
    variance = ((problem.targets - mean) ** 2).mean(axis=(-2, -1), keepdims=True)
    spread = np.sqrt(variance) + (variance == 0)
    likelihood = Likelihood.of(problem, mean, spread)

    posteriors = [_posterior(likelihood, pairs, root) for root in _shapes(problem, likelihood)]
    dense, size = _average(posteriors)
    sparse, _ = _average([_posterior(likelihood, pairs, size * np.eye(size.shape[-2]))])
    slopes = (1 - SPARSE_SHARE) * dense + SPARSE_SHARE * sparse
    intercept = likelihood.y_mean - likelihood.x_mean @ slopes
    return Solution(mean + spread * intercept, spread * slopes)


def _shapes(problem: Problem, likelihood: Likelihood) -> Iterator[Array]:
    """Square roots of the priors' covariances."""
    pairs = problem.pairs
    yield np.eye(len(pairs.curved))  # Signal spread over the features,
    yield pairs.covariance  # or where they vary most,
    if 0 < pairs.width1 < len(pairs.curved):
        trust = _trust(problem, likelihood)
        yield trust * pairs.shared_directions  # or in what the domains share,
        if all(labeled.count for labeled in problem.labeled):
            # or mostly in the better domain,
            yield np.where(trust == 1, 1, 0.04) * np.eye(len(pairs.curved))
    if pairs.curved.any():
        yield np.diag(np.where(pairs.curved, 0.1, 1))  # or nearly straight.


def _trust(problem: Problem, likelihood: Likelihood) -> Array:
    """For each column, its domain's weight in an inverse-noise average, scaled to at most 1."""
    columns = np.arange(len(problem.pairs.curved))[:, None]
    if not all(labeled.count for labeled in problem.labeled):
        return np.ones(columns.shape)
    first, second = (noise[..., None] for noise in likelihood.noises[:2])
    return np.minimum(first, second) / np.where(columns < problem.pairs.width1, first, second)


def _posterior(likelihood: Likelihood, pairs: PairMoments, root: Array) -> Posterior:
    power = np.einsum("...ij,...ij->...", root, pairs.covariance @ root)
    root = root * np.sqrt(reciprocal(power))[..., None, None]
    values, vectors = np.linalg.eigh(root.mT @ likelihood.precision @ root)
    directions = root @ vectors
    information = directions.mT @ likelihood.information
    variances = 1 / (1 / SCALES + np.maximum(values, 0)[..., None])

    outputs = information.shape[-1]
    energy = information @ information.mT / outputs
    fit = np.einsum("...ii->...i", energy)[..., None] * variances + np.log(variances / SCALES)
    missed = []
    for unseen in likelihood.missed:  # E[βᵀMβ], from the posterior's mean and its spread
        form = directions.mT @ unseen @ directions
        pull = (form * energy) @ variances + np.einsum("...ii->...i", form)[..., None]
        missed.append(total(pull * variances))
    log_evidence = outputs * (TEMPERING * total(fit) / 2 + likelihood.noise_fit(missed))
    return Posterior(directions, information, variances, log_evidence + LOG_HYPERPRIOR)


def _average(posteriors: list[Posterior]) -> tuple[Array, Array]:
    """The mean of the coefficients, and each one's root mean square, over all priors."""
    weights = softmax(np.concatenate([p.log_evidence for p in posteriors], axis=-1))[..., None]
    mean, variance = np.zeros_like(posteriors[0].information), np.zeros(1)
    for p, weight in zip(posteriors, np.split(weights, len(posteriors), axis=-2), strict=True):
        shrinkage = p.variances @ weight
        mean = mean + p.directions @ (shrinkage * p.information)
        variance = variance + p.directions**2 @ shrinkage
    return mean, np.sqrt(variance + np.mean(np.square(mean), axis=-1, keepdims=True))
