"""The shapes of the Gaussian priors on the slopes β. The labels choose among them."""

from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from mdreg_core.few_labels.likelihood import Likelihood
from mdreg_core.moments import Moments
from mdreg_core.numerics.arrays import Array, Function
from mdreg_core.numerics.columns import KERNEL, STRAIGHT, WAVE
from mdreg_core.numerics.products import gram_of, product

WEAKER_DOMAIN = 0.02  # The variance of the other domains' slopes, where one domain has most signal.
NEARLY_STRAIGHT = 0.01  # The same for the curved columns of a named class.
# The variances of the adaptive class's (waves, kernels), where a straight column has 1.
SLIGHT_BEND, FULL_BEND = (0.1, 0.0), (0.5, 0.8)
SHARED_LOG_WEIGHT, BEND_LOG_WEIGHT = 0.7, -2.0
WHITENING_RIDGE = 0.1
SPARSE_FLOOR = 0.05


@dataclass(frozen=True)
class Shape:
    """A prior covariance Σ of some columns' slopes, up to its scale. The other slopes are zero."""

    columns: NDArray[np.bool_]
    times: Function  # v ↦ Σv, which need not form Σ
    log_weight: float = 0.0

    @classmethod
    def independent(
        cls, variances: Array, columns: NDArray[np.bool_], log_weight: float = 0.0
    ) -> Shape:
        return cls(columns, lambda v: variances[..., columns, :] * v, log_weight)


def shapes(moments: Moments, likelihood: Likelihood) -> Iterator[Shape]:
    """If the adaptive class has curves, the last shape is the one that bends most."""
    kinds, plain = moments.kinds[:, None], moments.kinds < WAVE
    gram, trust = moments.plain_covariance, _trust(moments, likelihood)
    lopsided, own = np.where(trust == 1, 1, WEAKER_DOMAIN), trust[..., plain, :]
    several = sum(map(bool, moments.widths)) > 1
    yield Shape(plain, lambda v: v)  # Signal spread over the columns,
    yield Shape(plain, lambda v: product(gram, product(gram, v)))  # or where they vary most,
    if several:
        shared = _shared_directions(moments)
        # or in what the domains share, read more from the better one,
        yield Shape(plain, lambda v: own * shared(own * v), SHARED_LOG_WEIGHT)
        yield Shape.independent(lopsided, plain)  # or mostly in the better domain,
    if (kinds[plain] != STRAIGHT).any():  # or nearly straight,
        yield Shape.independent(np.where(kinds == STRAIGHT, 1, NEARLY_STRAIGHT), plain)
    if not plain.all():  # or bent.
        slight, full = (
            np.select([kinds == WAVE, kinds == KERNEL], bend, 1.0)
            for bend in (SLIGHT_BEND, FULL_BEND)
        )
        for variances in [slight, *[full * lopsided] * several, full]:
            columns = variances.reshape(-1, len(plain))[0] > 0
            yield Shape.independent(variances, columns, BEND_LOG_WEIGHT)


def sparse_shape(slopes: Array, kinds: Array) -> Shape:
    """Each slope's variance is its square in a first fit, plus a floor for each kind of column."""
    variances = np.mean(slopes**2, axis=-1, keepdims=True)
    for kind in set(kinds.tolist()):
        alike = variances[..., kinds == kind, :]
        variances[..., kinds == kind, :] += SPARSE_FLOOR * alike.mean(axis=-2, keepdims=True)
    return Shape.independent(variances, np.full(len(kinds), True))


def _trust(moments: Moments, likelihood: Likelihood) -> Array:
    """For each column, the least noise variance of any domain's labels over that of its own."""
    by_domain = []
    for domain in range(len(moments.widths)):
        noises = [n for n in likelihood.noises if domain in n.shown] or likelihood.noises
        by_domain.append(sum(n.count * n.variance for n in noises) / sum(n.count for n in noises))
    variances = np.concatenate(by_domain, axis=-2)
    trust = variances.min(axis=-2, keepdims=True) / variances
    return np.asarray(np.repeat(trust, moments.widths, axis=-2))


# A sweep fits many sizes of labeled set with the same moments.
_known: WeakKeyDictionary[Moments, Function] = WeakKeyDictionary()


def _shared_directions(moments: Moments) -> Function:
    """Σ = W (WᵀΓW)⁸ Wᵀ, where W whitens each domain.

    Along a canonical direction with correlation r, the slopes' spread is thus (1 + r)⁴.
    """
    if moments not in _known:
        gram = moments.plain_covariance
        ends = np.cumsum([np.sum(moments.kinds[block] < WAVE) for block in moments.blocks])
        blocks = [slice(*pair) for pair in zip([0, *ends], ends, strict=False)]
        ridged = (gram[..., b, b] + WHITENING_RIDGE * np.eye(b.stop - b.start) for b in blocks)
        roots = [np.linalg.inv(np.linalg.cholesky(each)) for each in ridged]

        def whiten(v: Array, transposed: bool = False) -> Array:
            parts = zip(roots, blocks, strict=True)
            return np.concatenate(
                [product(root.mT if transposed else root, v[..., b, :]) for root, b in parts],
                axis=-2,
            )

        power = whiten(whiten(gram).mT)
        for _ in range(3):
            power = gram_of(power)
        _known[moments] = lambda v: whiten(product(power, whiten(v)), transposed=True)
    return _known[moments]
