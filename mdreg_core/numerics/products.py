"""Large matrix products. In a browser numpy has no BLAS, and there `einsum` is quicker than `@`."""

import sys

import numpy as np

from mdreg_core.numerics.arrays import Array

HAS_BLAS = sys.platform != "emscripten"
STRIP = 32  # Narrower matrices gain nothing from `einsum`.


def product(a: Array, b: Array) -> Array:
    """a @ b."""
    if HAS_BLAS or a.shape[-1] < STRIP:
        return np.asarray(a @ b)
    return np.asarray(np.einsum("...ik,...jk->...ij", *map(np.ascontiguousarray, (a, b.mT))))


def gram_of(x: Array) -> Array:
    """xᵀx. Only half of it is computed."""
    if HAS_BLAS:
        return np.asarray(x.mT @ x)
    columns, width = np.ascontiguousarray(x.mT), x.shape[-1]
    gram = np.empty((*x.shape[:-2], width, width))
    for start in range(0, width, STRIP):
        strip = product(columns[..., start : start + STRIP, :], columns[..., start:, :].mT)
        gram[..., start : start + STRIP, start:] = strip
        gram[..., start:, start : start + STRIP] = strip.mT
    return gram
