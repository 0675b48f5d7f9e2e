"""One labeled set by itself: its principal rows, its noise variance, and its far labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mdreg_core.numerics.arrays import Array, centred, reciprocal, softmax, spectrum, total
from mdreg_core.numerics.products import gram_of, product

# Candidate ratios of signal to noise within one set.
SIGNAL_TO_NOISE = np.array([0.03, 0.1, 0.3, 1, 3, 10, 30, 300, 1e5])
# Imagined residuals keep a handful of labels from looking noiseless: two of variance 0.2, and one
# of variance 1 for each label that a set has fewer than FEW_LABELS.
IMAGINED_RESIDUALS, IMAGINED_NOISE, FEW_LABELS = 2, 0.2, 8
# The adaptive class can pass through any few labels, so it weighs a ratio by (1 + ratio)^−CAUTION.
CAUTION = 3
# It clips residuals at TRIM × L^¼ standard deviations, and at LEAST_TRIM or more.
TRIM, LEAST_TRIM = 0.8, 2.0
LABEL_FENCE, FENCED_LABELS = 1.1, 0.6
# Far labels need no fence if the leave-one-out error is less than this share of the variance.
UNEXPLAINED = 0.3


def label_fences(y: Array) -> tuple[Array, Array]:
    """Bounds for a first fit that no far label can lead.

    Each is LABEL_FENCE times as far from the median as the FENCED_LABELS × √L-th furthest label of
    its side, or as the furthest label of the other side.
    """
    ordered, median = np.sort(y, axis=-2), np.median(y, axis=-2, keepdims=True)
    inwards = int(FENCED_LABELS * y.shape[-2] ** 0.5)
    own, other = (abs(ordered[..., e, :] - median) for e in ([inwards, -1 - inwards], [-1, 0]))
    distance = LABEL_FENCE * np.maximum(own, other)
    distance[distance == 0] = np.inf  # A rare class is no far label.
    return median - distance[..., :1, :], median + distance[..., 1:, :]


@dataclass(frozen=True)
class OwnFit:
    """Bayesian ridge on a set's centred columns `x`, for labels of variance 1 over all the sets."""

    x: Array
    weights: Array | None
    count: float
    caution: float
    values: Array
    vectors: Array

    @classmethod
    def of(cls, x: Array, weights: Array | None, count: float, adaptive: bool) -> OwnFit:
        """The decomposition is in the labels' space or the columns', whichever is smaller."""
        gram = gram_of(x.mT if x.shape[-2] < x.shape[-1] else x)
        return cls(x, weights, count, CAUTION * adaptive, *spectrum(gram))

    def principal_rows(self) -> Array:
        """Orthogonal rows with the same xᵀx. Their squared lengths are `values`."""
        if self.x.shape[-2] < self.x.shape[-1]:
            return product(self.vectors.mT, self.x)
        return np.asarray(np.sqrt(self.values)[..., None] * self.vectors.mT)

    def rotated(self, y: Array) -> Array:
        """The labels of the principal rows, which keep xᵀy."""
        if self.x.shape[-2] < self.x.shape[-1]:
            return np.asarray(self.vectors.mT @ y)
        along: Array = self.vectors.mT @ (self.x.mT @ y)
        return reciprocal(np.sqrt(self.values))[..., None] * along

    def noise_variance(self, y: Array, rotated: Array) -> Array:
        """Of centred labels. With the adaptive class, a set that varies little by chance, as when
        it misses a rare class, is not taken for a precise one."""
        variance, _ = self._posterior(y, rotated)
        if not self.caution:
            return variance
        whole = (self._imagined + _energy(y))[..., None] / self._freedom
        return np.asarray(variance / np.minimum(whole, 1) ** ((variance / whole) ** 2))

    def trimmed(self, y: Array, fences: tuple[Array, Array]) -> Array:
        """The labels with large residuals clipped, around a first fit to the fenced labels."""
        mean, fenced = centred(np.where(self._predicts(y), y, y.clip(*fences)), self.weights)
        rotated = self.rotated(fenced)
        variance, shrinkage = self._posterior(fenced, rotated)
        fitted: Array = self._scores @ (shrinkage * rotated)
        fitted = mean + (fitted if self.weights is None else fitted / np.sqrt(self.weights))
        bound = max(TRIM * self.count**0.25, LEAST_TRIM) * np.sqrt(variance)
        size = np.sqrt(np.mean((y - fitted) ** 2, axis=-1, keepdims=True))
        return np.asarray(fitted + (y - fitted) * (bound / np.maximum(size, bound)))

    def _predicts(self, y: Array) -> NDArray[np.bool_]:
        """Whether the other rows predict each label. A fit can pass through a lone far one."""
        _, y = centred(y, self.weights)
        _, shrinkage = self._posterior(y, rotated := self.rotated(y))
        leverage = self._scores**2 @ (shrinkage * reciprocal(self.values)[..., None])
        leverage += (1 if self.weights is None else self.weights) / self.count
        errors = (y - self._scores @ (shrinkage * rotated)) / np.maximum(1 - leverage, 1e-12)
        return (_energy(errors) < UNEXPLAINED * _energy(y))[..., None]

    @cached_property
    def _scores(self) -> Array:
        """Each row's product with each principal row."""
        return product(self.x, self.principal_rows().mT)

    @property
    def _imagined(self) -> float:
        return IMAGINED_RESIDUALS * IMAGINED_NOISE + max(FEW_LABELS - self.count, 0)

    @property
    def _freedom(self) -> float:
        return max(self.count, FEW_LABELS) - 1 + IMAGINED_RESIDUALS

    def _posterior(self, y: Array, rotated: Array) -> tuple[Array, Array]:
        """The noise variance, and 1 / (value + penalty) for each principal row."""
        outputs, scale = y.shape[-1], self.count * reciprocal(self.values.sum(axis=-1))
        prior: Array = SIGNAL_TO_NOISE * scale[..., None, None]
        ratio: Array = self.values[..., None] * prior
        explained = total(np.vecdot(rotated, rotated)[..., None] * ratio / (1 + ratio)) / outputs
        residual: Array = (_energy(y) - explained).clip(0) + self._imagined
        evidence: Array = -outputs / 2 * (total(np.log1p(ratio)) + self._freedom * np.log(residual))
        weights = softmax(evidence - self.caution * np.log1p(SIGNAL_TO_NOISE))
        variance = np.vecdot(weights, residual)[..., None, None] / self._freedom
        return variance, prior / (1 + ratio) @ weights[..., None]


def _energy(y: Array) -> Array:
    return np.asarray(np.einsum("...ij,...ij", y, y)[..., None] / y.shape[-1])
