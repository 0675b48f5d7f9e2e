"""What a method is given: the pairs' moments and the labeled examples, as class features."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdreg_core.classes import Basis
from mdreg_core.numerics.arrays import Array, inverse_root, row_blocks
from mdreg_core.numerics.ridge import RidgeFit, ridge


@dataclass(frozen=True)
class PairMoments:
    """Mean and covariance of the features (a(X₁), b(X₂)) over the pairs."""

    count: int
    mean: Array  # (..., 1, columns)
    covariance: Array  # (..., columns, columns)
    curved: Array  # (columns,)
    width1: int

    @classmethod
    def of(cls, bases: Sequence[Basis], pairs: Iterable[Sequence[Array]]) -> PairMoments:
        """One pass over each (x₁, x₂) in `pairs`."""
        curved = np.concatenate([basis.curved for basis in bases])
        count, total, gram = 0, np.zeros((1, len(curved))), np.zeros((len(curved), len(curved)))
        for x1, x2 in pairs:
            batch = int(np.prod(x1.shape[:-2]))
            for rows in row_blocks(x1.shape[-2], len(curved) * batch) if x1.size else ():
                parts = [features(bases[0], x1[..., rows, :]), features(bases[1], x2[..., rows, :])]
                block = np.concatenate(parts, axis=-1)
                count += block.shape[-2]
                total = total + np.ones((1, block.shape[-2])) @ block
                gram = gram + block.mT @ block
        mean = total / count
        return cls(count, mean, gram / count - mean.mT @ mean, curved, len(bases[0].curved))

    @property
    def columns(self) -> tuple[slice, slice]:
        """Where each domain's features lie."""
        return slice(0, self.width1), slice(self.width1, len(self.curved))

    def only(self, keep1: bool, keep2: bool) -> PairMoments:
        """The moments with the other domain's class shrunk to the constants."""
        if keep1 and keep2:
            return self
        keep = slice(0 if keep1 else self.width1, None if keep2 else self.width1)
        mean, covariance = self.mean[..., keep], self.covariance[..., keep, keep]
        return PairMoments(self.count, mean, covariance, self.curved[keep], self.width1 * keep1)

    @cached_property
    def views(self) -> list[tuple[slice, Array, Array]]:
        """What domain 1, domain 2 and both together reveal of the features.

        Each gives its columns, the regression of all columns on them, and the residual covariance.
        """
        width = len(self.curved)
        # With about as few pairs as columns, an unshrunk regression would be mostly noise.
        ridge_term = width**2 / (self.count * (self.count + width)) + 1e-9
        gram = self.covariance + ridge_term * np.eye(width)
        views: list[tuple[slice, Array, Array]] = []
        for shown in self.columns:
            guess = np.linalg.solve(gram[..., shown, shown], gram[..., shown, :]).astype(float)
            views.append((shown, guess, gram - gram[..., shown] @ guess))
        return [*views, (slice(None), np.eye(width), np.zeros((width, width)))]

    @cached_property
    def shared_directions(self) -> Array:
        """The canonical directions, stretched by (1 + r)⁴ for canonical correlation r."""
        whitener = np.zeros_like(self.covariance)
        for own in self.columns:
            values, vectors = np.linalg.eigh(self.covariance[..., own, own])
            whitener[..., own, own] = vectors / np.sqrt(values + 0.05)[..., None, :]
        whitened = whitener.mT @ self.covariance @ whitener
        return np.asarray(whitener @ np.linalg.matrix_power(whitened, 4))

    @cached_property
    def canonical_correlations(self) -> Array:
        """The correlations of the directions that 𝒜 and ℬ share most, largest first."""
        a, b = self.columns
        root1, root2 = (inverse_root(self.covariance[..., s, s]) for s in (a, b))
        values = np.linalg.svd(root1.mT @ self.covariance[..., a, b] @ root2, compute_uv=False)
        return np.asarray(values.clip(0, 1))


def features(basis: Basis, x: Array) -> Array:
    """A basis applied along the last axis, whatever the batch axes."""
    shape = (*x.shape[:-1], len(basis.curved))
    return basis(x.reshape(-1, x.shape[-1])).reshape(shape) if x.size else np.zeros(shape)


@dataclass(frozen=True)
class Labeled:
    """Labeled examples that show some of the features: one domain's, or both domains'."""

    x: Array  # (..., rows, columns)
    y: Array  # (..., rows, outputs)

    @property
    def count(self) -> int:
        return int(self.y.shape[-2])


@dataclass(frozen=True)
class Problem:
    """Everything that a method may use."""

    pairs: PairMoments
    labeled: tuple[Labeled, Labeled]
    labeled_pairs: Labeled | None = None

    def domain(self, index: int) -> Labeled:
        """All the labels of one domain, those of the labeled pairs included."""
        own, both = self.labeled[index], self.labeled_pairs
        if both is None:
            return own
        x = np.concatenate([own.x, both.x[..., self.pairs.columns[index]]], axis=-2)
        return Labeled(x, np.concatenate([own.y, both.y], axis=-2))

    @property
    def sets(self) -> list[Labeled]:
        return [*self.labeled, *([self.labeled_pairs] if self.labeled_pairs else [])]

    @cached_property
    def targets(self) -> Array:
        """All the labels, each once."""
        return np.concatenate([labeled.y for labeled in self.sets], axis=-2)

    @property
    def target_mean(self) -> Array:
        return np.asarray(self.targets.mean(axis=-2, keepdims=True))

    @cached_property
    def ridge_fits(self) -> dict[int, RidgeFit]:
        """Each labeled domain's own fit: the estimates of φ* and ψ*, equation (1)."""
        domains = {index: self.domain(index) for index in (0, 1)}
        return {index: ridge(s.x, s.y) for index, s in domains.items() if s.count}


@dataclass(frozen=True)
class Solution:
    """A member of 𝒞: intercept + (a(x₁), b(x₂)) · slopes."""

    intercept: Array  # (..., 1, outputs)
    slopes: Array  # (..., columns, outputs)
