"""What a fit to a table has learned: each domain's share, and each column's effect."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mdreg_core.model import Model
from mdreg_core.numerics.arrays import Array, seeded_rows
from mdreg_core.tables import Encoded, Rows

POINTS = 17  # of a curve, at quantiles of its column
TAIL = 0.02  # of the column's values are left out at each end
AVERAGED_ROWS = 100
CELLS = 20_000_000  # a wide table averages over fewer rows, to predict on so many cells in all


@dataclass(frozen=True)
class Effect:
    """Partial dependence: the mean prediction when one column is set to each of `values`."""

    column: int
    values: Array  # numbers, or the positions of categories
    weights: Array  # the share of the rows that each value stands for
    predictions: Array  # (values, outputs)

    @property
    def changes(self) -> Array:
        return np.asarray(self.predictions - self.weights @ self.predictions)

    @property
    def sizes(self) -> Array:
        """For each output, the standard deviation of the change over the rows."""
        return np.asarray(np.sqrt(self.weights @ self.changes**2))


def domain_shares(model: Model, rows: Rows) -> Array:
    """Var f_k / Σ_j Var f_j, where f_k is domain k's term."""
    variances = [
        np.var(model.term(domain, rows.domains(rows.fullest(domain))), axis=0).sum()
        for domain in range(rows.shown.shape[1])
    ]
    return np.asarray(np.divide(variances, sum(variances) or 1.0))


def column_effects(model: Model, rows: Rows) -> Iterator[Effect]:
    """Each column's effect, averaged over the fullest of the rows that show its domain."""
    schema, values = rows.schema, rows.values[:]
    count = int(np.clip(CELLS // (POINTS * sum(schema.widths) ** 2), 2, AVERAGED_ROWS))
    for domain, columns in enumerate(schema.blocks.domains):
        fullest = rows.fullest(domain)
        sample = values[fullest[seeded_rows(len(fullest), count)]]
        for column in columns:
            known = values[values[:, column] == values[:, column], column]
            if column not in schema.encoding.categories and len(known):
                known = np.quantile(known, np.linspace(TAIL, 1 - TAIL, POINTS), method="nearest")
            grid, counts = np.unique(known, return_counts=True)
            if len(grid) > 1:
                changed = np.tile(sample, (len(grid), 1))
                changed[:, column] = np.repeat(grid, len(sample))
                outputs = schema.rows(Encoded([changed])).predict(model)
                means = outputs.reshape(len(grid), len(sample), -1).mean(axis=1)
                yield Effect(column, grid, counts / counts.sum(), means)
