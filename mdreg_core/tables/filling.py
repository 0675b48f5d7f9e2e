"""Scattered gaps, filled from the rest of their block."""

from dataclasses import dataclass

import numpy as np

from mdreg_core.numerics.arrays import Array, row_blocks
from mdreg_core.numerics.scaling import Scaler

TAIL = 0.02  # the fences lie half the range between these quantiles beyond them: 4σ if normal
ROUNDS = 4  # filling with means weakens the correlations, and refitting restores them


@dataclass(frozen=True)
class GapFiller:
    """Linear regression on a row's other cells, each clipped so that a wild one cannot spread.

    With z standardised and P its precision matrix, the gaps g get z_g = −P_gg⁻¹ P_g,rest z_rest.
    """

    fences: Array  # (2, columns)
    scaler: Scaler
    precision: Array

    @classmethod
    def of(cls, x: Array) -> GapFiller:
        gaps, ordered = np.isnan(x), np.sort(x, axis=0)
        count = (~gaps).sum(axis=0)
        tail = np.ceil(TAIL * count).astype(int) * (count > 4)
        ends = np.take_along_axis(ordered, np.array([tail, count - 1 - tail]), axis=0)
        fences = np.nan_to_num(ends + np.diff(ends, axis=0) * [[-0.5], [0.5]])
        x = x.clip(*fences)
        filled = np.where(gaps, np.nansum(x, axis=0) / np.maximum(count, 1), x)
        for left in reversed(range(ROUNDS if gaps.any() else 1)):
            scaler = Scaler.of([filled])
            z = scaler(filled)
            filler = cls(fences, scaler, np.linalg.inv(z.T @ z + np.eye(z.shape[1])).astype(float))
            filled = filler(x) if left else filled
        return filler

    def __call__(self, x: Array) -> Array:
        gaps = np.isnan(x)
        counts = gaps.sum(axis=1)
        filled = x.copy() if counts.any() else x
        # Rows with equally many gaps are solved in one batch, wherever their gaps are.
        for size in np.unique(counts[counts > 0]):
            alike = np.flatnonzero(counts == size)
            for rows in (alike[block] for block in row_blocks(len(alike), size * x.shape[1])):
                holes = np.nonzero(gaps[rows])[1].reshape(-1, size)
                known = np.nan_to_num(self.scaler(x[rows].clip(*self.fences)))
                pull = np.take_along_axis(known @ self.precision, holes, axis=1)
                block = self.precision[holes[:, :, None], holes[:, None, :]]
                z = -np.linalg.solve(block, pull[..., None])[..., 0]
                guess = self.scaler.mean[holes] + self.scaler.spread[holes] * z
                filled[rows[:, None], holes] = guess.clip(*self.fences[:, holes])
        return filled
