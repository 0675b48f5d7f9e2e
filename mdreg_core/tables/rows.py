"""One table with gaps, seen as the three sets. NaN marks what is missing."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mdreg_core.classes import SAMPLE_ROWS
from mdreg_core.model import Model
from mdreg_core.numerics.arrays import Array, row_blocks, seeded_rows
from mdreg_core.numerics.scaling import Scaler
from mdreg_core.sets import TrainingSets


def present(x: Array) -> NDArray[np.bool_]:
    """The rows that hold at least part of a domain."""
    return np.asarray(~np.isnan(x).all(axis=1))


def split_table(x1: Array, x2: Array, y: Array) -> TrainingSets:
    """Put each row in the one set that it belongs to. Fill partial rows first, with `GapFiller`.

    A row with one domain and no label, or with no domain, belongs to none.
    """
    has1, has2 = present(x1), present(x2)
    labeled = present(y.reshape(len(y), -1))
    only1, only2 = labeled & has1 & ~has2, labeled & has2 & ~has1
    pairs, both = ~labeled & has1 & has2, labeled & has1 & has2
    return TrainingSets(
        labeled1=(x1[only1], y[only1]),
        labeled2=(x2[only2], y[only2]),
        unlabeled=(x1[pairs], x2[pairs]),
        labeled_pairs=(x1[both], x2[both], y[both]),
    )


def deal_folds(gaps: NDArray[np.bool_], folds: int, seed: int | None = 0) -> NDArray[np.intp]:
    """Each row's fold. Rows with the same gaps, and so of the same set, are spread evenly."""
    shuffle = np.random.default_rng(seed).permutation(len(gaps))
    order = np.lexsort([shuffle, *np.packbits(gaps, axis=1, bitorder="little").T])
    return np.argsort(order) % folds


def predict_rows(model: Model, x1: Array, x2: Array) -> Array:
    """Theorem 1 for rows with both domains, Theorem 2 for rows with one, the mean for the rest."""
    has1, has2 = present(x1), present(x2)
    predictions = np.tile(model.mean, (len(x1), 1))
    both, only1, only2 = has1 & has2, has1 & ~has2, has2 & ~has1
    target = predictions[:, 0] if model.scalar_target else predictions
    target[both] = model.predict(x1[both], x2[both])
    target[only1] = model.predict(x1=x1[only1])
    target[only2] = model.predict(x2=x2[only2])
    return target


@dataclass(frozen=True)
class GapFiller:
    """Fills the gaps of a row that holds part of a domain, by linear regression on that part."""

    scaler: Scaler
    precision: Array

    @classmethod
    def of(cls, x: Array) -> GapFiller:
        rows = np.flatnonzero(present(x))
        x = x[rows[seeded_rows(len(rows), SAMPLE_ROWS)]] if len(rows) else np.zeros_like(x[:1])
        gaps = np.isnan(x)
        filled = np.where(gaps, np.nansum(x, axis=0) / np.maximum((~gaps).sum(axis=0), 1), x)
        # Filling with means weakens the correlations; a few more rounds restore them.
        for _ in range(4 if gaps.any() else 1):
            scaler = Scaler.of([filled])
            z = scaler(filled)
            filler = cls(scaler, np.linalg.inv(z.T @ z + np.eye(z.shape[1])).astype(float))
            filled = filler(x)
        return filler

    def __call__(self, x: Array) -> Array:
        gaps = np.isnan(x)
        counts = gaps.sum(axis=1)
        sizes = np.unique(counts[(counts > 0) & (counts < x.shape[1])])
        filled = x.astype(float) if len(sizes) else x
        for size in sizes:
            alike = np.flatnonzero(counts == size)
            for rows in (alike[block] for block in row_blocks(len(alike), size * x.shape[1])):
                holes = np.nonzero(gaps[rows])[1].reshape(-1, size)
                pull = np.take_along_axis(
                    np.nan_to_num(self.scaler(x[rows])) @ self.precision, holes, 1
                )
                block = self.precision[holes[:, :, None], holes[:, None, :]]
                z = -np.linalg.solve(block, pull[..., None])[..., 0]
                filled[rows[:, None], holes] = (
                    self.scaler.mean[holes] + self.scaler.spread[holes] * z
                )
        return filled
