"""Array helpers. Leading axes are a batch, so one fit and a thousand run the same code."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Function = Callable[[Array], Array]

BLOCK_CELLS = 2**18
RANK_TOLERANCE = 1e-11


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    """Slices that cover the rows in pieces, which keeps memory flat as the rows grow."""
    step = max(BLOCK_CELLS // max(width, 1), 1024)
    return (slice(start, start + step) for start in range(0, max(rows, 1), step))


def seeded_rows(rows: int, most: int) -> NDArray[np.intp]:
    """Positions of at most `most` rows, the same on every call."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def sample_rows(arrays: Sequence[Array], most: int) -> Array:
    """A copy of at most `most` of all the arrays' rows, the same on every call."""
    starts = np.cumsum([0, *map(len, arrays)])
    if starts[-1] <= most:
        return np.concatenate(arrays, dtype=float)
    rows = seeded_rows(int(starts[-1]), most)
    groups = np.split(rows, np.searchsorted(rows, starts[1:-1]))
    return np.vstack(
        [x[group - starts[i]] for i, (x, group) in enumerate(zip(arrays, groups, strict=True))],
        dtype=float,
    )


def spectrum(gram: Array) -> tuple[Array, Array]:
    """Eigenvalues and eigenvectors of a Gram matrix, with rounding noise set to zero."""
    values, vectors = np.linalg.eigh(gram)
    return np.where(values > RANK_TOLERANCE * values[..., -1:], values, 0.0), vectors


def reciprocal(values: Array) -> Array:
    """1 / values, and zero where a value is zero."""
    return np.divide(1.0, values, out=np.zeros(np.shape(values)), where=values > 0)


def inverse_root(gram: Array) -> Array:
    """R with R Rᵀ = Γ†, the pseudo-inverse, whatever the units of the columns."""
    unit = reciprocal(np.sqrt(diagonal(gram).clip(0)))[..., None]
    values, vectors = spectrum(gram * unit * unit.mT)
    root: Array = unit * vectors * np.sqrt(reciprocal(values))[..., None, :]
    return root


def solve_gram(gram: Array, cross: Array) -> Array:
    """Γ† · cross: the coefficients of a projection, as in equations (2) and (8)."""
    root = inverse_root(gram)
    return np.asarray(root @ (root.mT @ cross))


def centred(values: Array, weights: Array | None) -> tuple[Array, Array]:
    """The weighted mean of the rows, and the deviations from it times √weight."""
    rows = values.shape[-2]
    share = np.full((1, rows), 1 / rows) if weights is None else weights.mT / weights.sum()
    # Starting from an example makes a constant column exactly zero.
    deviations = values - values[..., :1, :]
    shift = share @ deviations
    deviations -= shift
    return values[..., :1, :] + shift, deviations if weights is None else deviations * weights**0.5


def diagonal(matrices: Array) -> Array:
    return np.asarray(np.einsum("...ii->...i", matrices))


def total(values: Array) -> Array:
    """The sum over the last axis but one. On small batched matrices this is quicker than `sum`."""
    return np.einsum("...ij->...j", values)  # type: ignore[no-any-return]


def softmax(logs: Array) -> Array:
    """Weights along the last axis, from their logarithms."""
    weights = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def log_sum_exp(logs: Array) -> Array:
    """log Σ exp along the last axis."""
    top = logs.max(axis=-1)
    return np.asarray(top + np.log(np.exp(logs - top[..., None]).sum(axis=-1)))
