"""Standardising columns, so that no result depends on their units or offsets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mdreg_core.numerics.arrays import Array, reciprocal, row_blocks

# A spread this small beside a column's magnitude is rounding, not information.
ROUNDING = 8 * np.finfo(float).eps


@dataclass(frozen=True)
class Scaler:
    """Maps x to (x − mean) / spread. A constant column has spread 0 and maps to 0."""

    mean: Array
    spread: Array

    @classmethod
    def of(cls, arrays: Sequence[Array]) -> Scaler:
        """The scaler of all the arrays' rows together."""

        def blocks() -> Iterator[Array]:
            return (x[rows] for x in arrays if len(x) for rows in row_blocks(*x.shape))

        count = sum(len(x) for x in arrays)
        origin = next(blocks())[0].astype(float)
        mean = origin + sum(np.ones(len(x)) @ _deviations(x, origin) for x in blocks()) / count
        # Dividing by a typical size first keeps the squares of extreme units finite.
        size = np.maximum(np.abs(mean), np.abs(next(blocks())).max(axis=0))
        size[size == 0] = 1.0
        squares = np.zeros(len(mean))
        for x in blocks():
            deviations = _deviations(x, mean)
            deviations /= size
            squares += np.einsum("ij,ij->j", deviations, deviations)
        spread = size * np.sqrt(squares / count)
        return cls(mean, np.where(spread > ROUNDING * np.abs(mean), spread, 0.0))

    def pooled(self) -> Scaler:
        """The same with one spread for all columns, which keeps their relative scale."""
        typical = np.sqrt(np.mean(self.spread**2))
        return Scaler(self.mean, np.where(self.spread > 0, typical, 0.0))

    def __call__(self, x: Array) -> Array:
        scaled = _deviations(x, self.mean)
        scaled *= reciprocal(self.spread)
        return scaled

    def restore(self, scaled: Array) -> Array:
        """Back to the original units."""
        return self.mean + self.spread * scaled


def _deviations(x: Array, centre: Array) -> Array:
    # numpy loops slowly over short rows, so narrow tables are laid out by column.
    return np.subtract(x, centre, order="F" if x.shape[-1] < 16 else "K")
