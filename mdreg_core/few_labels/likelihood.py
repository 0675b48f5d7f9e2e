"""What the labeled sets say about the slopes β of ρ* = (a, b)·β.

Labeled set 1 never shows b, so it is a regression on the best guess of (a, b) from a, which the
pairs supply. Its noise variance is s² + βᵀMβ: the MSE of ρ*, plus the part of ρ* that a misses.
Every other labeled set is read in the same way, and a complete one misses nothing.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mdreg_core.few_labels.own_fit import FEW_LABELS, OwnFit, label_fences
from mdreg_core.moments import Labeled, Moments, Problem
from mdreg_core.numerics.arrays import (
    Array,
    centred,
    diagonal,
    total,
)
from mdreg_core.numerics.columns import WAVE
from mdreg_core.numerics.products import product
from mdreg_core.sets import Domains

# The guess has an error too, so L labels count as L / (1 + PAIR_DISCOUNT × L / U).
PAIR_DISCOUNT = 0.3


@dataclass(frozen=True)
class Noise:
    """A labeled set's noise variance, (..., 1, 1), and the number of labels that it counts for."""

    shown: Domains
    variance: Array
    count: float
    missed: Array | None  # M, if the set is large enough to say anything about its noise


@dataclass(frozen=True)
class Likelihood:
    """All the sets as one regression: response = design·β + noise of variance 1.

    It has no more rows than there are labels, and no more than there are columns.
    """

    design: Array  # (..., rows, columns)
    response: Array  # (..., rows, outputs)
    x_mean: Array  # The weighted means give the intercept.
    y_mean: Array
    noises: list[Noise]

    @classmethod
    def of(cls, problem: Problem, mean: Array, spread: Array) -> Likelihood:
        """For the target (y − mean) / spread."""
        moments, width = problem.moments, len(problem.moments.kinds)
        blocks, centres, noises = [], [], []
        adaptive, labels = (moments.kinds >= WAVE).any(), problem.labels()
        fences = label_fences((labels.y - mean) / spread) if adaptive else None
        for labeled in problem.labeled:
            rows, centre, noise = _set_rows(labeled, (labeled.y - mean) / spread, moments, fences)
            blocks.append(rows * np.sqrt(noise.count / labeled.count / noise.variance))
            centres.append(centre)
            noises.append(noise)
        # One intercept serves all the sets, so the differences of their means are data too.
        weights = np.concatenate([n.count / n.variance for n in noises], axis=-2)
        means = np.concatenate(centres, axis=-2)
        overall = weights.mT @ means / weights.sum(axis=-2, keepdims=True)
        rows = np.concatenate([*blocks, np.sqrt(weights) * (means - overall)], axis=-2)
        rows = _compressed(rows, width)
        x_mean, y_mean = overall[..., :width] + moments.mean, overall[..., width:]
        # What trimming took from the labels goes back to their mean, which was zero.
        y_mean -= np.array([[s.count / labels.count for s in problem.labeled]]) @ means[..., width:]
        return cls(rows[..., :width], rows[..., width:], x_mean, y_mean, noises)

    @cached_property
    def weight(self) -> Array:
        """The sum of all the labels' inverse noise variances."""
        return np.asarray(sum(noise.count / noise.variance for noise in self.noises))

    def restricted(self, columns: NDArray[np.bool_]) -> tuple[Array, Array]:
        """The design and the response when only these columns have slopes."""
        if columns.all():
            return self.design, self.response
        width = int(columns.sum())
        rows = np.concatenate([self.design[..., columns], self.response], axis=-1)
        rows = _compressed(rows, width)
        return rows[..., :width], rows[..., width:]

    def agreement(self, slopes: Array, moments: Moments) -> Array | float:
        """The log-likelihood that the sets' noise variances are s² + βᵀMβ, at the best s² ≥ 0.

        So one domain cannot add more than the other leaves unexplained. `slopes` has the axes
        (..., columns, candidates, outputs).
        """
        sets, missed = [], []
        for noise in self.noises:
            if noise.missed is not None:
                hidden = slopes[..., ~moments.mask(noise.shown), :, :]
                flat = hidden.reshape(*hidden.shape[:-2], slopes.shape[-2] * slopes.shape[-1])
                squares = total(flat * product(noise.missed, flat))
                missed.append(squares.reshape(*flat.shape[:-2], *slopes.shape[-2:]).mean(axis=-1))
                sets.append(noise)
        if not sets:
            return 0.0
        # With the axes (..., sets, candidates).
        parts: Array = np.stack(missed, axis=-2).clip(0)
        variances: Array = np.concatenate([noise.variance for noise in sets], axis=-2)
        counts: Array = np.array([[noise.count] for noise in sets])
        precisions: Array = counts / variances**2
        common: Array = np.maximum(
            total(precisions * (variances - parts)) / total(precisions), 1e-12
        )
        ratios: Array = variances / (common[..., None, :] + parts)
        return total(counts / 2 * (np.log(ratios) - ratios))


def _compressed(rows: Array, width: int) -> Array:
    """At most `width` rows of (design, response) with the same HᵀH and Hᵀt."""
    return np.linalg.qr(rows, mode="r")[..., :width, :] if rows.shape[-2] > width else rows


def _set_rows(
    labeled: Labeled, y: Array, moments: Moments, fences: tuple[Array, Array] | None
) -> tuple[Array, Array, Noise]:
    """Rows of (guessed columns, y) that stand for a set, their mean, and its noise."""
    seen, count, weights = moments.mask(labeled.shown), labeled.count, labeled.weights
    x_mean, x = centred(labeled.x, weights)
    x_mean, variances = x_mean - moments.mean[..., seen], diagonal(moments.covariance)[..., seen]
    own = OwnFit.of(x, weights, count, adaptive=fences is not None)
    y_mean, y = centred(y if fences is None else own.trimmed(y, fences), weights)
    x, rotated = own.principal_rows(), own.rotated(y)
    variance, y = own.noise_variance(y, rotated), rotated

    tails = _unseen_tails(total(x * x) + count * x_mean[..., 0, :] ** 2, variances, count)
    x = np.concatenate([x_mean, x, tails], axis=-2)
    rows = np.zeros((*x.shape[:-1], len(seen) + y.shape[-1]))
    columns = rows[..., : len(seen)]
    columns[..., seen], columns[..., ~seen] = x, product(x, moments.guess(labeled.shown))
    rows[..., : 1 + y.shape[-2], len(seen) :] = np.concatenate([y_mean, y], axis=-2)
    missed = moments.missed(labeled.shown) if count >= FEW_LABELS else None
    if not seen.all():
        count /= 1 + PAIR_DISCOUNT * count / moments.count
    return rows[..., 1:, :], rows[..., :1, :], Noise(labeled.shown, variance, count, missed)


def _unseen_tails(squares: Array, variances: Array, count: float) -> Array:
    """Imagined examples with an average y, which stop a slope from being extrapolated.

    A column's Σx² over n labels should be near n·Var x. Below n·Var x·exp(−3√(2/n)) / 2, the
    column has large values that no label shows, and twice the shortfall is imagined there.
    """
    shortfall = (count * variances / 2 * np.exp(-3 * np.sqrt(2 / count)) - squares).clip(0)
    columns = np.flatnonzero(shortfall.any(axis=tuple(range(shortfall.ndim - 1))))
    return np.sqrt(2 * shortfall)[..., None, :] * (columns[:, None] == np.arange(squares.shape[-1]))
