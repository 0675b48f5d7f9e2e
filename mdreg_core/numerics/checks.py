"""Checks of what callers pass. Each error names the argument and what it held."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mdreg_core.numerics.arrays import Array, row_blocks


def as_numbers(values: ArrayLike, name: str) -> Array:
    """A read-only array of one or two axes. Floats are viewed, not copied."""
    try:
        array = np.asarray(values)
        if isinstance(values, np.ndarray) and np.any(mask := getattr(values, "mask", False)):
            array = np.where(mask, np.nan, array)
        if array.dtype.kind in "cmM":
            raise TypeError(f"its type is {array.dtype}")
        if array.dtype not in (np.float32, np.float64):
            array = array.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must be a rectangular array of real numbers: {error}{_text_columns(values)}"
        ) from error
    if array.ndim not in (1, 2):
        held = f"shape {array.shape}" if array.ndim else repr(values)[:80]
        raise ValueError(f"{name} must have one row for each example, but held {held}")
    array = array.view()
    array.flags.writeable = False
    return array


def _text_columns(values: Any) -> str:
    kinds = getattr(values, "dtypes", {}) if hasattr(values, "iloc") and values.ndim == 2 else {}
    names = [column for column, dtype in kinds.items() if dtype.kind not in "biuf"]
    return f". See the columns {names}; mdreg_core.estimators takes text" if names else ""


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


def as_weights(values: ArrayLike | None, name: str) -> Array | None:
    """One weight of zero or more for each row, as a column."""
    if values is None:
        return None
    weights = as_matrix(values, name)
    if weights.shape[1] != 1 or (weights < 0).any():
        raise ValueError(f"{name} must be one number for each row, and none may be negative")
    return weights


@dataclass(frozen=True)
class Layout:
    """The columns of a domain or of y. DataFrames are matched by name, and arrays by position."""

    width: int
    columns: tuple[Any, ...] | None = None

    @classmethod
    def of(cls, part: str, given: Mapping[str, Any]) -> tuple[Layout, dict[str, Array]]:
        """The layout that the sets' arrays have in common, and each array in that layout."""
        frames = (x for x in given.values() if hasattr(x, "columns") and len(x))
        columns = next((tuple(frame.columns) for frame in frames), None)
        arrays = {title: _matched(x, columns, f"{part} of {title}") for title, x in given.items()}
        widths = {f"{part} of {title}": x.shape[1] for title, x in arrays.items() if len(x)}
        check_same("columns", widths)
        width = max(widths.values(), default=0)
        return cls(width, columns), {
            t: x if len(x) else np.empty((0, width)) for t, x in arrays.items()
        }

    def read(self, values: Any, name: str) -> Array:
        matrix = _matched(values, self.columns, name)
        if not len(matrix):
            return np.empty((0, self.width))
        check_same("columns", {name: matrix.shape[1], f"the training {name}": self.width})
        return matrix

    def align(self, matrix: Array, layout: Layout, name: str) -> Array:
        """An array that has another layout, in this one."""
        return self.read(matrix[:, _order(layout.columns, self.columns, name)], name)


def _matched(values: Any, columns: tuple[Any, ...] | None, name: str) -> Array:
    matrix = as_matrix(values, name)
    found = tuple(values.columns) if hasattr(values, "columns") and len(matrix) else None
    return matrix[:, _order(found, columns, name)]


def _order(
    found: tuple[Any, ...] | None, wanted: tuple[Any, ...] | None, name: str
) -> slice | list[int]:
    if found is None or wanted is None or found == wanted or len(found) == len(wanted) == 1:
        return slice(None)
    position = {column: index for index, column in enumerate(found)}
    if len(position) != len(found) or position.keys() != set(wanted):
        raise ValueError(
            f"{name} has the columns {list(found)!s:.200}, where {list(wanted)!s:.200} were "
            "expected. Give them the same distinct names, or pass arrays to match them by position."
        )
    return [position[column] for column in wanted]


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
