"""Reading the gaps of a table: which cells are missing, and which columns go missing together."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Columns = Sequence[str | int] | str | int | None


def as_cells(values: Any) -> NDArray[Any]:
    """An array that keeps a list's NaN a NaN; beside text, numpy would make it the text "nan"."""
    array = np.asarray(values)
    return np.asarray(values, dtype=object) if array.dtype.kind in "US" else array


def missing(values: Any) -> NDArray[np.bool_]:
    """Where a table or a column holds NaN, None or pandas' NA."""
    if hasattr(values, "isna"):
        return np.asarray(values.isna())
    cells = as_cells(values)
    if cells.dtype != object:
        return np.asarray(cells != cells)
    known = (cell is not None and str(cell == cell) == "True" for cell in cells.flat)
    return ~np.fromiter(known, dtype=bool, count=cells.size).reshape(cells.shape)


def domain1_mask(domain1: Columns, X: NDArray[Any], names: Sequence[str]) -> NDArray[np.bool_]:
    """Which columns of X are domain 1."""
    width = X.shape[1]
    if domain1 is None:
        return _inferred(np.isnan(X))
    mask = np.zeros(width, dtype=bool)
    for column in [domain1] if isinstance(domain1, str | int) else domain1:
        if isinstance(column, str) and column in names:
            mask[list(names).index(column)] = True
        elif np.issubdtype(type(column), np.integer) and -width <= int(column) < width:
            mask[int(column)] = True
        else:
            known = f"the columns {list(names)}" if len(names) else f"{width} unnamed columns"
            raise ValueError(f"domain1 lists {column!r}, but X has {known}")
    if mask.all() or not mask.any():
        raise ValueError(
            f"domain1={domain1!r} must list some of X's {width} columns and leave some for domain 2"
        )
    return mask


def _inferred(gaps: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The columns that go missing with the first; in a table without gaps, the first half."""
    first = gaps[:, 0]
    rate = gaps.mean(axis=0)
    mask = gaps[first].mean(axis=0) > rate if first.any() else rate == 0
    mask[0] = True
    return np.arange(len(mask)) < len(mask) // 2 if mask.all() else np.asarray(mask)
