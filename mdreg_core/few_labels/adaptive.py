"""The adaptive class: straight columns within fences, and optional curves of the features' ranks.

Quantiles and ranks need no label, so the many unlabeled rows pay for them. Whether the curves are
used is left to the priors (`priors.py`), which the labels weigh.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mdreg_core.numerics.arrays import Array, reciprocal, seeded_rows
from mdreg_core.numerics.columns import KERNEL, WAVE, Kernels
from mdreg_core.numerics.ridge import ridge

REACH_LEVEL = 0.8
FENCE, LEAST_FENCE = 5.0, 2.0
RANK_STEPS = 32
VALUE_SHARE = 0.2  # A rank is mixed with so much of the value, or the long tails would be flat.
WAVES = 6
BOWL = 1.0
KERNELS, SHARPNESS = 30, 3.0
MOST_BENT = 16  # features in a domain
SCREENED_ROWS = 2_000
SIGNIFICANCE = 3.5  # standard deviations


@dataclass(frozen=True)
class Fences:
    """Clips each feature, so that no extreme cell decides a slope or a prediction.

    The reach of a side is the REACH_LEVEL quantile of the distances from the median on that side.
    A fence lies FENCE × √(left reach × right reach) from the median: six standard deviations for a
    normal feature, and less for a skewed one. It lies at least LEAST_FENCE × its own reach away,
    and at most twice as far as the furthest value.
    """

    low: Array
    high: Array

    @classmethod
    def of(cls, x: Array) -> Fences:
        ordered, rows = np.sort(x.T), len(x)
        median = ordered[:, (rows - 1) // 2] / 2 + ordered[:, rows // 2] / 2
        counts = np.stack([(side(x, median)).sum(axis=0) for side in (np.less, np.greater)])
        inwards = (counts * (1 - REACH_LEVEL)).astype(int)
        reach = abs(ordered[np.arange(len(median)), [inwards[0], -1 - inwards[1]]] - median)
        distance = np.maximum(FENCE * np.sqrt(reach).prod(axis=0), LEAST_FENCE * reach)
        left, right = np.minimum(distance, 2 * abs(ordered[:, [0, -1]].T - median))
        return cls(median - left, median + right)

    def __call__(self, x: Array) -> Array:
        clipped = np.maximum(x, self.low, order="F" if x.shape[1] < 16 else "K")
        return np.asarray(np.minimum(clipped, self.high, out=clipped))


class RankCurves:
    """For a feature z of rank u in [0, 1]: waves cos(πku) / k and a bowl √(1 + z²). Then kernels of
    all the ranks, for interactions.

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
        self.bent = bent
        self.features = np.concatenate([bent, np.setdiff1d(np.flatnonzero(mixed), bent)])
        self.tables = [_rank_table(ordered[i]) for i in self.features]
        self.kernels = None
        if len(self.features) > 1:
            ranks = self._ranks(sample[seeded_rows(len(sample), Kernels.POOL)])
            self.kernels = Kernels(_standardised(ranks), KERNELS, SHARPNESS)
        widths = [(WAVES + 1) * len(bent), self.kernels.width if self.kernels else 0]
        self.kinds = np.repeat([WAVE, KERNEL], widths)
        self.width = len(self.kinds)

    def _ranks(self, z: Array) -> Array:
        pairs = zip(self.features, self.tables, strict=True)
        return np.array([np.interp(z[:, i], *table) for i, table in pairs])

    def __call__(self, z: Array) -> Array:
        ranks = self._ranks(z)
        waves = _waves(ranks[: len(self.bent)]).reshape(-1, len(z))
        kernels = [self.kernels(_standardised(ranks)).T] if self.kernels else []
        return np.vstack([waves, BOWL * np.sqrt(1 + z.T[self.bent] ** 2), *kernels]).T


def _rank_table(ordered: Array) -> tuple[Array, Array]:
    """Some quantiles of a sorted column, and their ranks. Tied values get their middle rank."""
    lower = (np.arange(RANK_STEPS // 2 + 1) * (len(ordered) - 1)) // RANK_STEPS
    knots = np.unique([ordered[lower], ordered[-1 - lower]])
    ranks = (ordered.searchsorted(knots) + ordered.searchsorted(knots, "right")) / 2 / len(ordered)
    return knots, ranks + VALUE_SHARE * ((knots - knots[0]) / (knots[-1] - knots[0]) - ranks)


def _standardised(ranks: Array) -> Array:
    return np.asarray((ranks.T - 0.5) * 12**0.5)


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
    return np.sort(candidates[best[normal[best] > SIGNIFICANCE]])
