"""Cross-validation folds that each hold rows of every set."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import BaseCrossValidator

from mdreg_core.numerics.checks import check_count, check_same
from mdreg_core.tables import MAX_CATEGORIES, deal_folds, find_blocks, one_hot
from mdreg_core.tables.encoding import as_cells, missing
from mdreg_core.tables.schema import Positions


class SetKFold(BaseCrossValidator):  # type: ignore[misc]
    """Shuffled K-fold, stratified by which blocks a row has, by having a label, and by class."""

    def __init__(self, n_splits: int = 5, random_state: int | None = 0) -> None:
        self.n_splits = n_splits
        self.random_state = random_state

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[Positions, Positions]]:
        """Positions of the training and the test rows of each fold."""
        if y is None:
            raise ValueError("SetKFold needs y, to tell labeled rows from unlabeled ones")
        filled, cells = ~missing(X), as_cells(y)
        check_same("rows", {"X": len(filled), "y": len(cells)})
        check_count("n_splits", self.n_splits, 2, len(filled))
        labels = cells.reshape(len(cells), -1)[:, 0]
        labeled = ~missing(labels)
        counts = Counter(labels[labeled].tolist())
        # Strata of one row would leave nothing to the shuffle.
        is_class = len(counts) <= min(MAX_CATEGORIES, labeled.sum() / 2)
        classes = one_hot(labels, [None, *counts] if is_class else [None])
        shown = find_blocks(filled, labeled).shown(filled)
        fold = deal_folds(shown, classes, self.n_splits, self.random_state)
        for k in range(self.n_splits):
            yield np.flatnonzero(fold != k), np.flatnonzero(fold == k)
