"""What the labeled sets say about the coefficients β of ρ* = (a, b)·β.

Labeled set 1 never shows b, so it is a regression on the best guess of (a, b) from a, which the
pairs supply. Its noise variance is s² + βᵀMβ: the MSE of ρ*, plus the part of ρ* that a misses.
Labeled set 2 is the mirror image, and labeled pairs miss nothing.
"""

from dataclasses import dataclass

import numpy as np

from mdreg_core.moments import Labeled, PairMoments, Problem
from mdreg_core.numerics.arrays import Array, softmax, total

# Candidate ratios of signal to noise within one set.
SIGNAL_TO_NOISE = np.array([0.03, 0.1, 0.3, 1, 3, 10, 30, 300, 1e5])


@dataclass(frozen=True)
class Likelihood:
    """The Gaussian likelihood of β, for a target scaled to unit variance."""

    precision: Array  # (..., columns, columns)
    information: Array  # (..., columns, outputs)
    x_mean: Array  # the weighted means, which give the intercept
    y_mean: Array
    counts: list[float]  # for each set that has labels: its effective size,
    noises: list[Array]  # its noise variance, (..., 1),
    missed: list[Array]  # and M

    @classmethod
    def of(cls, problem: Problem, mean: Array, spread: Array) -> Likelihood:
        pairs, width = problem.pairs, len(problem.pairs.curved)
        sums, counts, noises, missed = [], [], [], []
        for labeled, (shown, guess, unseen) in zip(problem.sets, pairs.views, strict=False):
            if labeled.count:
                own = _sums(labeled, pairs.mean[..., shown], mean, spread)
                noise = _noise(own, labeled.count, guess.shape[-2])
                _add_unseen_tails(own, labeled.count, pairs, shown)
                lift = _lift(guess, labeled.y.shape[-1])
                # The guess is only as good as the pairs are many, however many the labels.
                doubt = 1 + 0.3 * labeled.count / pairs.count * (guess.shape[-2] < width)
                sums.append(lift.mT @ own @ lift / (doubt * noise[..., None]))
                counts.append(labeled.count / doubt)
                noises.append(noise)
                missed.append(unseen)
        means, centred = _centred(np.sum(sums, axis=0))
        precision, information = centred[..., :width, :width], centred[..., :width, width:]
        x_mean, y_mean = means[..., :width] + pairs.mean, means[..., width:]
        return cls(precision, information, x_mean, y_mean, counts, noises, missed)

    def noise_fit(self, missed: list[Array]) -> Array:
        """The log-likelihood of the sets' noise variances, given each βᵀMβ, at the best s² ≥ 0.

        This is what tells a fit that one domain cannot add more than the other leaves unexplained.
        """
        sets = list(zip(self.counts, self.noises, missed, strict=True))
        shared = sum(n / noise**2 * (noise - part) for n, noise, part in sets)
        shared = np.maximum(shared / sum(n / noise**2 for n, noise, _ in sets), 0) + 1e-12
        ratios = [(n, noise / (shared + np.abs(part))) for n, noise, part in sets]
        return np.asarray(sum(n / 2 * (np.log(ratio) - ratio) for n, ratio in ratios))


def _sums(labeled: Labeled, x_mean: Array, y_mean: Array, spread: Array) -> Array:
    """The sums of products of (1, x − x_mean, (y − y_mean) / spread)."""
    x, y = labeled.x.mT, labeled.y.mT
    columns = np.empty((*y.shape[:-2], 1 + x.shape[-2] + y.shape[-2], labeled.count))
    columns[..., 0, :] = 1
    np.subtract(x, x_mean.mT, out=columns[..., 1 : 1 + x.shape[-2], :])
    np.divide(y - y_mean.mT, spread, out=columns[..., 1 + x.shape[-2] :, :])
    return columns @ columns.mT


def _centred(sums: Array) -> tuple[Array, Array]:
    means = sums[..., :1, 1:] / sums[..., :1, :1]
    return means, sums[..., 1:, 1:] - sums[..., 1:, :1] * means


def _lift(guess: Array, outputs: int) -> Array:
    """The matrix that takes (1, x, y) to (1, x·guess, y)."""
    *batch, shown, width = guess.shape
    lift = np.zeros((*batch, 1 + shown + outputs, 1 + width + outputs))
    lift[..., 0, 0] = 1
    lift[..., 1:-outputs, 1:-outputs] = guess
    lift[..., -outputs:, -outputs:] = np.eye(outputs)
    return lift


def _noise(sums: Array, count: int, width: int) -> Array:
    """A set's noise variance, by Bayesian ridge, which needs no more labels than features."""
    _, centred = _centred(sums)
    outputs = centred.shape[-1] - width
    values, vectors = np.linalg.eigh(centred[..., :width, :width])
    energy = ((vectors.mT @ centred[..., :width, width:]) ** 2).mean(axis=-1)[..., None, :]
    prior = SIGNAL_TO_NOISE / max(width, 1)
    spread = 1 + np.maximum(values, 0)[..., None] * prior
    targets = np.einsum("...ii->...", centred[..., width:, width:])[..., None] / outputs
    # Two imagined residuals of variance 0.2 keep a handful of labels from looking noiseless.
    residual = (targets - prior * (energy @ (1 / spread))[..., 0, :]).clip(0) + 0.4
    evidence = -outputs / 2 * (total(np.log(spread)) + (count + 1) * np.log(residual))
    return np.asarray(np.vecdot(softmax(evidence), residual)[..., None] / (count + 1))


def _add_unseen_tails(sums: Array, count: int, pairs: PairMoments, shown: slice) -> None:
    """Guard against heavy tails.

    A column that varies far less in a labeled set than in the pairs has extremes that no label has
    seen. Examples at those extremes, with an average y, stop a slope from being extrapolated there.
    """
    variances = np.einsum("...ii->...i", pairs.covariance)[..., shown]
    seen = np.einsum("...ii->...i", sums)[..., 1 : 1 + variances.shape[-1]]
    least_plausible = count * variances / 2 * np.exp(-3 * np.sqrt(2 / count))
    seen += 2 * (least_plausible - seen).clip(0)
