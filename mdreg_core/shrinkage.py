"""Theorem 1 with few labels: the posterior mean of ρ* = P_𝒞 Y."""

import numpy as np

from .arrays import Array, inverse_root
from .moments import Problem, Solution

SCALES = np.geomspace(0.01, 2, 6)


def posterior_mean(problem: Problem) -> Solution:
    pairs = problem.pairs
    width = len(pairs.curved)
    gram = (pairs.count * pairs.covariance + 1e-1 * np.eye(width)) / pairs.count
    sets = [*zip(problem.labeled, pairs.columns, strict=True)]
    if problem.labeled_pairs is not None:
        sets.append((problem.labeled_pairs, slice(None)))
    sets = [(s, own) for s, own in sets if s.count]
    moments: Array = np.zeros(())
    for s, own in sets:
        root = inverse_root(gram[..., own, own])
        design = (s.x - pairs.mean[..., own]) @ (root @ (root.mT @ gram[..., own, :]))
        block = np.concatenate([np.ones_like(s.y[..., :1]), design, s.y], axis=-1)
        moments = moments + block.mT @ block / 0.5
    means = moments[..., :1, 1:] / moments[..., :1, :1]
    centred = moments[..., 1:, 1:] - moments[..., 1:, :1] @ means
    values, vectors = np.linalg.eigh(centred[..., :width, :width])
    loadings = vectors.mT @ centred[..., :width, width:]
    prior = SCALES / max(width, 1)
    variance = prior / (1 + values[..., None] * prior)
    fit = (loadings**2).sum(axis=-1, keepdims=True) * variance
    evidence = (fit + loadings.shape[-1] * np.log(variance / prior)).sum(axis=-2) / 2
    weights = np.exp(evidence - evidence.max(axis=-1, keepdims=True))
    weights /= weights.sum(axis=-1, keepdims=True)
    slopes = vectors @ (variance @ weights[..., None] * loadings)
    return Solution(means[..., width:] - (means[..., :width] + pairs.mean) @ slopes, slopes)
