"""Checks of what callers pass. Each error names the argument and what it held."""

from collections.abc import Collection

import numpy as np
from numpy.typing import ArrayLike

from mdreg_core.numerics.arrays import Array, row_blocks


def as_numbers(values: ArrayLike, name: str) -> Array:
    """A read-only array of one or two axes. Floats are viewed, not copied."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"its type is {array.dtype}")
        if array.dtype not in (np.float32, np.float64):
            array = array.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers: {error}") from error
    if array.ndim not in (1, 2):
        held = f"shape {array.shape}" if array.ndim else repr(values)[:80]
        raise ValueError(f"{name} must have one row for each example, but held {held}")
    array = array.view()
    array.flags.writeable = False
    return array


def as_matrix(values: ArrayLike, name: str) -> Array:
    """Finite numbers, examples by columns. A 1-D array is one column."""
    array = as_numbers(values, name)
    matrix = array[:, None] if array.ndim == 1 else array
    if len(matrix) and not matrix.shape[1]:
        raise ValueError(f"{name} has no columns: its shape is {matrix.shape}")
    if not all(np.isfinite(matrix[rows]).all() for rows in row_blocks(*matrix.shape)):
        row, column = np.argwhere(~np.isfinite(matrix))[0]
        held = "NaN" if np.isnan(matrix[row, column]) else "infinity"
        raise ValueError(f"{name} holds {held} at row {row}, column {column}; it must be finite")
    return matrix


def check_same(quantity: str, sizes: dict[str, int]) -> None:
    """Refuse arrays that disagree in their number of rows or columns."""
    if len(set(sizes.values())) > 1:
        held = ", ".join(f"{name} has {size}" for name, size in sizes.items())
        raise ValueError(f"The numbers of {quantity} must match, but {held}")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse an unknown name."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name}={value!r} is unknown; choose from {', '.join(choices)}")


def check_count(name: str, value: object, least: int, most: int) -> None:
    """Refuse what is not a whole number in the range."""
    if not isinstance(value, int | np.integer) or not least <= int(value) <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
