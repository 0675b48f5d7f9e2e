"""The adaptive class's optional columns: curves of the features' ranks.

Quantiles and ranks need no label, so the many unlabeled rows pay for them. Whether the curves are
used is left to the priors (`priors.py`), which the labels weigh.
"""

import numpy as np
from numpy.typing import NDArray

from mdreg_core.numerics.arrays import Array, reciprocal, seeded_rows
from mdreg_core.numerics.columns import KERNEL, RANK, WAVE, Kernels
from mdreg_core.numerics.ridge import ridge

RANK_STEPS = 32
VALUE_SHARE = 0.2  # A rank is mixed with so much of the value, or the long tails would be flat.
CLEAR_SKEW, LEAST_SKEW_WEIGHT = 0.15, 0.1
WAVES = 6
KERNELS, SHARPNESS = 40, 4.0
MOST_BENT = 16  # features in a domain
SCREENED_ROWS = 2_000
SIGNIFICANCE = 3.5  # standard deviations


class RankCurves:
    """For a feature z of rank u in [0, 1]: u itself if z is skewed, waves cos(πku) / k, and a bowl
    √(1 + z²). Then kernels of all the ranks, for interactions.

    In a domain of more than MOST_BENT features, only those that the labels single out are curved.
    The last `borrowed` features are a shared domain's, and enter the kernels alone.
    """

    def __init__(self, sample: Array, labels: tuple[Array, Array] | None, borrowed: int) -> None:
        ordered = np.sort(sample.T)
        distinct = 1 + (np.diff(ordered) > 0).sum(axis=1)
        bent, mixed = np.flatnonzero(distinct[: len(distinct) - borrowed] > 2), distinct > 1
        if len(bent) > MOST_BENT:
            bent = _supported(bent, ordered, labels) if labels else bent[:0]
            mixed[: len(mixed) - borrowed if len(bent) else None] = False
        mixed[bent] = False
        self.bent, self.features = bent, np.concatenate([bent, np.flatnonzero(mixed)])
        self.tables = [_rank_table(ordered[i]) for i in self.features]
        self.skews = _skew_weights(ordered[bent])
        self.kernels = None
        if len(self.features) > 1:
            ranks = self._ranks(sample[seeded_rows(len(sample), Kernels.POOL)])
            self.kernels = Kernels(_standardised(ranks).T, KERNELS, SHARPNESS)
        kernels = self.kernels.width if self.kernels else 0
        widths = [int(np.count_nonzero(self.skews)), (WAVES + 1) * len(bent), kernels]
        self.kinds = np.repeat([RANK, WAVE, KERNEL], widths)
        self.width = len(self.kinds)

    def _ranks(self, z: Array) -> Array:
        pairs = zip(self.features, self.tables, strict=True)
        return np.array([np.interp(z[:, i], *table) for i, table in pairs])

    def __call__(self, z: Array) -> Array:
        ranks, skewed = self._ranks(z), np.flatnonzero(self.skews)
        columns = [
            self.skews[skewed, None] * _standardised(ranks[skewed]),
            _waves(ranks[: len(self.bent)]).reshape(-1, len(z)),
            np.sqrt(1 + z.T[self.bent] ** 2),
            *([self.kernels(_standardised(ranks).T).T] if self.kernels else []),
        ]
        return np.vstack(columns).T


def _skew_weights(ordered: Array) -> Array:
    """The variance of (Q(u) + Q(1 − u)) / 2 over CLEAR_SKEW², up to 1, for quantile functions Q.

    It is 0 for a symmetric feature, where sampling alone gives a variance below 4 / rows.
    """
    variances = np.var(ordered + ordered[:, ::-1], axis=1) / 4 - 4 / ordered.shape[1]
    weights: Array = np.minimum(variances / CLEAR_SKEW**2, 1)
    weights[weights < LEAST_SKEW_WEIGHT] = 0
    return weights


def _rank_table(ordered: Array) -> tuple[Array, Array]:
    """Some quantiles of a sorted column, and their ranks. Tied values get their middle rank."""
    lower = (np.arange(RANK_STEPS // 2 + 1) * (len(ordered) - 1)) // RANK_STEPS
    knots = np.unique([ordered[lower], ordered[-1 - lower]])
    ranks = (ordered.searchsorted(knots) + ordered.searchsorted(knots, "right")) / 2 / len(ordered)
    return knots, ranks + VALUE_SHARE * ((knots - knots[0]) / (knots[-1] - knots[0]) - ranks)


def _standardised(ranks: Array) -> Array:
    return np.asarray((ranks - 0.5) * 12**0.5)


def _waves(ranks: Array) -> Array:
    """With axes (wave, feature, row), by Chebyshev's recurrence."""
    waves = np.empty((WAVES + 1, *ranks.shape))
    waves[0], waves[1] = 1, np.cos(np.pi * ranks)
    twice = 2 * waves[1]
    for k in range(2, WAVES + 1):
        np.multiply(twice, waves[k - 1], out=waves[k])
        waves[k] -= waves[k - 2]
    waves[1:] *= 2**0.5 / np.arange(1, WAVES + 1)[:, None, None]
    return waves[1:]


def _supported(
    candidates: NDArray[np.intp], ordered: Array, labels: tuple[Array, Array]
) -> NDArray[np.intp]:
    """The features whose waves clearly explain what a line leaves of y, by a score test."""
    z, y = (values[seeded_rows(len(values), SCREENED_ROWS)] for values in labels)
    if len(y) < WAVES:
        return candidates[:0]
    line = ridge(z, y)
    residuals = y - line.intercept - z @ line.slopes
    ranks = np.array([np.interp(z[:, i], *_rank_table(ordered[i])) for i in candidates])
    waves = _waves(ranks)
    waves -= waves.mean(axis=-1, keepdims=True)
    scores = (waves @ residuals) ** 2 * reciprocal(waves**2 @ residuals**2)
    # Wilson and Hilferty: the cube root of a χ² is nearly normal.
    normal = (np.cbrt(scores.mean(axis=(0, 2))) - 1) * np.sqrt(4.5 * WAVES * y.shape[1])
    best = np.argsort(-normal)[:MOST_BENT]
    chosen: NDArray[np.intp] = np.sort(candidates[best[normal[best] > SIGNIFICANCE]])
    return chosen
