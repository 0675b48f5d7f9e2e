"""Samples whose moments are exact, so that every sound way to estimate them gives one answer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdreg_core.numerics.arrays import Array


def exact_sample(rng: np.random.Generator, rows: int, mean: Array, covariance: Array) -> Array:
    """Random rows with exactly this sample mean and covariance."""
    draws = rng.standard_normal((rows, len(mean)))
    white = np.sqrt(rows) * np.linalg.qr(draws - draws.mean(axis=0)).Q
    return np.asarray(mean + white @ np.linalg.cholesky(covariance).T)


def repeated_sets(
    rng: np.random.Generator, x1: NDArray[Any], x2: Array, y: NDArray[Any], copies: Sequence[int]
) -> list[NDArray[Any]]:
    """(x1, y1, x2, y2, u1, u2): each set is some copies of the same examples, shuffled."""
    first, second, pairs = (rng.permutation(count * len(y)) % len(y) for count in copies)
    return [x1[first], y[first], x2[second], y[second], x1[pairs], x2[pairs]]


def joined_rows_hint(error: Exception, sizes: Sequence[int]) -> str:
    """An error that quotes the sizes of two sets comes from pairing their rows."""
    if sum(str(size) in str(error) for size in sizes) < 2:
        return ""
    return (
        "The three sets hold different examples, so their rows cannot be matched. "
        "Take each expectation within one set."
    )
