"""Cross-validation folds that each hold rows of every set."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import BaseCrossValidator

from mdreg_core.estimators.gaps import missing
from mdreg_core.numerics.checks import check_count, check_same
from mdreg_core.tables.rows import deal_folds


class SetKFold(BaseCrossValidator):  # type: ignore[misc]
    """Shuffled K-fold, stratified by which cells of a row are missing, and so by set."""

    def __init__(self, n_splits: int = 5, random_state: int | None = 0) -> None:
        self.n_splits = n_splits
        self.random_state = random_state

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        """Positions of the training and the test rows of each fold."""
        if y is None:
            raise ValueError("SetKFold needs y, to tell labeled rows from unlabeled ones")
        gaps, unlabeled = missing(X), missing(y)
        check_same("rows", {"X": len(gaps), "y": len(unlabeled)})
        check_count("n_splits", self.n_splits, 2, len(gaps))
        fold = deal_folds(np.column_stack([gaps, unlabeled]), self.n_splits, self.random_state)
        for k in range(self.n_splits):
            yield np.flatnonzero(fold != k), np.flatnonzero(fold == k)
