"""What a method is given: the moments of the classes' columns, and the labeled examples."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdreg_core.classes import Basis
from mdreg_core.few_labels.guess import guess_slopes
from mdreg_core.numerics.arrays import (
    Array,
    diagonal,
    inverse_root,
    reciprocal,
    row_blocks,
    spectrum,
)
from mdreg_core.numerics.columns import RANK, STRAIGHT, WAVE
from mdreg_core.numerics.products import gram_of, product
from mdreg_core.numerics.ridge import RidgeFit, ridge
from mdreg_core.sets import Domains, Examples


def features(basis: Basis, x: Array) -> Array:
    """A basis applied along the last axis, whatever the batch axes."""
    shape = (*x.shape[:-1], len(basis.kinds))
    return basis(x.reshape(-1, x.shape[-1])).reshape(shape) if x.size else np.zeros(shape)


@dataclass(frozen=True)
class Span:
    """𝒞 = 𝒜 + ℬ + …: the classes of all the domains, with their columns side by side."""

    bases: Sequence[Basis]
    shared: int | None = None

    def inputs(self, domain: int, x: Sequence[Any]) -> Array:
        """What a domain's class is a function of."""
        if self.shared is not None and self.bases[domain].borrowed:
            return np.hstack([x[domain], x[self.shared]])
        return np.asarray(x[domain])

    def columns(self, x: Sequence[Any]) -> Array:
        """The columns of the domains that `x` shows."""
        shown = (k for k, values in enumerate(x) if values is not None)
        parts = [features(self.bases[k], self.inputs(k, x)) for k in shown]
        return np.concatenate(parts, axis=-1) if len(parts) > 1 else parts[0]


@dataclass(frozen=True)
class Solution:
    """A member of 𝒞: intercept + (a(x₁), b(x₂), …) · slopes."""

    intercept: Array  # (..., 1, outputs)
    slopes: Array  # (..., columns, outputs)


@dataclass(frozen=True, eq=False)
class Moments:
    """Mean and covariance of the columns (a(X₁), b(X₂), …). They need no label."""

    counts: Array  # (domains, domains): the rows that show each two domains together
    mean: Array  # (..., 1, columns)
    covariance: Array  # (..., columns, columns)
    kinds: Array  # (columns,), as in `Basis`
    widths: tuple[int, ...]
    _guesses: dict[Domains, Array] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, span: Span, sets: Iterable[Examples]) -> Moments:
        """One pass. The entries for two domains come from the rows that show both."""
        widths = tuple(len(basis.kinds) for basis in span.bases)
        kinds = np.concatenate([basis.kinds for basis in span.bases])
        sums: dict[Domains, list[Array]] = {}
        for each in sets:
            *batch, count, _ = each.x[each.shown[0]].shape
            for rows in row_blocks(count, len(kinds) * int(np.prod(batch))):
                block = span.columns([x if x is None else x[..., rows, :] for x in each.x])
                root = np.ones((block.shape[-2], 1))
                if each.weights is not None:
                    root = np.sqrt(each.weights[rows])
                    block = root * block
                found = [root.T @ root, root.T @ block, gram_of(block)]
                for total, more in zip(sums.setdefault(each.shown, found), found, strict=True):
                    total += more if total is not more else 0
        if list(sums) == [tuple(range(len(widths)))]:
            count, total, gram = sums.popitem()[1]
            mean = total / count
            counts = np.full((len(widths),) * 2, count.item())
            return cls(counts, mean, gram / count - mean.mT @ mean, kinds, widths)
        return cls(*_pairwise(sums, widths), kinds, widths)

    @property
    def count(self) -> float:
        """The rows behind the least known entries: U, in the paper."""
        return float(self.counts[self.counts > 0].min())

    @cached_property
    def blocks(self) -> list[slice]:
        """Where each domain's columns lie."""
        return [slice(*ends) for ends in pairwise(np.cumsum([0, *self.widths]).tolist())]

    def mask(self, domains: Iterable[int]) -> NDArray[np.bool_]:
        """Which columns belong to these domains."""
        return _mask(tuple(domains), self.widths)

    def only(self, domains: Domains) -> Moments:
        """The moments with every other domain's class shrunk to the constants."""
        keep = self.mask(domains)
        if keep.all():
            return self
        widths = tuple(width * (k in domains) for k, width in enumerate(self.widths))
        covariance = self.covariance[..., keep, :][..., keep]
        return Moments(self.counts, self.mean[..., keep], covariance, self.kinds[keep], widths)

    def guess(self, shown: Domains) -> Array:
        """The slopes of the regression of the other domains' columns on those of `shown`."""
        if shown not in self._guesses:
            seen = self.mask(shown)
            rows, variances = self.covariance[..., seen, :], diagonal(self.covariance)[..., ~seen]
            self._guesses[shown] = guess_slopes(
                rows[..., seen],
                rows[..., ~seen],
                variances,
                self.count,
                optional=self.kinds[seen] >= WAVE,
                straight=self.kinds[~seen] == STRAIGHT,
            )
        return self._guesses[shown]

    def missed(self, shown: Domains) -> Array:
        """M: the covariance of what `guess` misses of the other domains' columns."""
        seen, rows = self.mask(shown), self.covariance[..., ~self.mask(shown), :]
        return np.asarray(rows[..., ~seen] - product(rows[..., seen], self.guess(shown)))

    @cached_property
    def plain_covariance(self) -> Array:
        """Without the adaptive class's waves and kernels."""
        plain = self.kinds < WAVE
        return self.covariance if plain.all() else self.covariance[..., plain, :][..., plain]

    @cached_property
    def canonical_correlations(self) -> Array:
        """The correlations of the directions that 𝒜 and ℬ share most, largest first."""
        (a, b), gram = (self.mask([k]) & (self.kinds < RANK) for k in (0, 1)), self.covariance
        root1, root2 = (inverse_root(gram[np.ix_(s, s)]) for s in (a, b))
        values = np.linalg.svd(root1.T @ gram[np.ix_(a, b)] @ root2, compute_uv=False)
        return np.asarray(values.clip(0, 1))


@lru_cache(maxsize=1024)
def _mask(domains: Domains, widths: tuple[int, ...]) -> NDArray[np.bool_]:
    return np.repeat([k in domains for k in range(len(widths))], widths)


def _pairwise(
    sums: dict[Domains, list[Array]], widths: Sequence[int]
) -> tuple[Array, Array, Array]:
    """Counts, mean and covariance, from sets that show different domains."""
    owner = np.repeat(np.arange(len(widths)), widths)
    counts, (totals, gram) = np.zeros((len(widths),) * 2), np.zeros((2, len(owner), len(owner)))
    for shown, (count, total, products) in sums.items():
        cells = np.ix_(*[np.isin(owner, shown)] * 2)
        counts[np.ix_(shown, shown)] += count
        totals[cells] += total
        gram[cells] += products
    share = reciprocal(counts)[np.ix_(owner, owner)]
    means = totals * share
    # Blocks from different rows need not fit together: take the nearest covariance that can exist.
    values, vectors = spectrum(gram * share - means * means.T)
    return counts, np.diag(means)[None], (vectors * values) @ vectors.T


@dataclass(frozen=True)
class Labeled:
    """Labeled examples, as the columns of the domains that they show."""

    shown: Domains
    x: Array  # (..., rows, columns)
    y: Array  # (..., rows, outputs)
    weights: Array | None = None  # (rows, 1)

    @property
    def count(self) -> float:
        return self.y.shape[-2] if self.weights is None else float(self.weights.sum())


@dataclass(frozen=True)
class Problem:
    """Everything that a method may use. No labeled set is empty."""

    moments: Moments
    labeled: Sequence[Labeled]
    shared: int | None = None

    def labels(self, *domains: int) -> Labeled:
        """All the labeled rows that show these domains, with the columns of these alone."""
        found = [s for s in self.labeled if set(domains) <= set(s.shown)]
        if len(found) == 1 and found[0].shown == domains:
            return found[0]
        wanted = self.moments.mask(domains)
        x = np.concatenate([s.x[..., wanted[self.moments.mask(s.shown)]] for s in found], axis=-2)
        y = np.concatenate([s.y for s in found], axis=-2)
        if all(s.weights is None for s in found):
            return Labeled(domains, x, y)
        weights = [np.ones((len(s.y), 1)) if s.weights is None else s.weights for s in found]
        return Labeled(domains, x, y, np.vstack(weights))

    @cached_property
    def domains(self) -> Domains:
        """Those that have labels."""
        return tuple(sorted({k for labeled in self.labeled for k in labeled.shown}))

    @cached_property
    def target_mean(self) -> Array:
        labels = self.labels()
        weights = np.ones((1, labels.y.shape[-2])) if labels.weights is None else labels.weights.T
        return np.asarray(weights @ labels.y / labels.count)

    @cached_property
    def own_fits(self) -> dict[int, tuple[Solution, Array]]:
        """Each labeled domain's ridge fit and its error: φ* and ψ* of equation (1), estimated.

        A shared domain has no fit of its own, but joins each of the others.
        """
        fits = {}
        for domain in [k for k in self.domains if k != self.shared] or self.domains:
            used = sorted({domain, domain if self.shared is None else self.shared})
            labeled = self.labels(*used)
            fit: RidgeFit = ridge(labeled.x, labeled.y, labeled.weights)
            error = fit.errors.sum(axis=-1)[..., None, None] / labeled.count
            fits[domain] = (
                Solution(fit.intercept, widened(fit.slopes, self.moments.mask(used))),
                error,
            )
        return fits


def widened(slopes: Array, mask: NDArray[np.bool_]) -> Array:
    """Slopes for all the columns: these where `mask` is set, and zero elsewhere."""
    if mask.all():
        return slopes
    full = np.zeros((*slopes.shape[:-2], len(mask), slopes.shape[-1]))
    full[..., mask, :] = slopes
    return full
