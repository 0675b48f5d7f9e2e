"""Numbers, predicted from a table with gaps."""

from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from mdreg_core.estimators.base import TableEstimator
from mdreg_core.numerics.arrays import Array
from mdreg_core.tables import has_label
from mdreg_core.tables.encoding import as_numbers


class MinimaxRegressor(RegressorMixin, TableEstimator):  # type: ignore[misc]
    """Regression on a table in which no row needs to be complete. A missing y is no label.

    Parameters
    ----------
    blocks, shared : the columns that are measured together, and those that every set has, by name
        or position. By default the gaps show them.
    domain1 : for two blocks, the columns of the first.
    method, class1, class2 : as in `mdreg_core.fit`. `class2` serves each block after the first.

    After `fit`, `blocks_`, `shared_` and `row_counts_` say what was found, and `model_` is the
    `Model`.

    >>> X = [[1, None], [2, None], [None, 3], [None, 5], [1, 3], [2, 5]]
    >>> MinimaxRegressor().fit(X, [1, 2, 1, 2, None, None]).blocks_
    [[0], [1]]
    """

    _loss = "squared"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        return self._fit(*self._read(X, y), self._targets(y), sample_weight)

    def predict(self, X: Any) -> Array:
        """Each row from the blocks that it has. A row with none gets the mean."""
        return self._rows(X).predict(self.model_)

    estimate_mse = TableEstimator.estimate_loss

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² = 1 − MSE / Var Y of the prediction from all blocks. It needs no complete row."""
        mse, targets = self.estimate_mse(X, y, sample_weight).value, self._targets(y)
        scored = has_label(targets) & self.domains_shown(X).any(axis=1)
        labels = targets[scored]
        weights = None if sample_weight is None else np.asarray(sample_weight)[scored]
        deviations = labels - np.average(labels, axis=0, weights=weights)
        variance = float(np.average(deviations**2, axis=0, weights=weights).sum())
        return 1 - mse / variance if variance else float(mse == 0)

    def _targets(self, y: Any) -> Array:
        return as_numbers(y, "y").astype(float)
