"""Classes and their probabilities, predicted from a table with gaps."""

from collections.abc import Hashable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from mdreg_core.classes import ClassSpec
from mdreg_core.estimators.base import Columns, TableEstimator
from mdreg_core.numerics.arrays import Array
from mdreg_core.tables import find_blocks, one_hot
from mdreg_core.tables.blocks import Mask, tied
from mdreg_core.tables.encoding import as_cells, as_numbers, missing


class MinimaxClassifier(ClassifierMixin, TableEstimator):  # type: ignore[misc]
    """Classification through a logit link, on the table and parameters of `MinimaxRegressor`.

    None or NaN in y marks an unlabeled row, and so does the value `unlabeled`. By default that is
    −1, where the table shows that −1 is no class. Pass None if every value is a class.
    """

    _loss = "log"

    def __init__(
        self,
        domain1: Columns = None,
        method: str = "minimax",
        class1: ClassSpec = "auto",
        class2: ClassSpec = "auto",
        *,
        blocks: Sequence[Columns] | None = None,
        shared: Columns = None,
        unlabeled: Hashable = "auto",
    ) -> None:
        super().__init__(domain1, method, class1, class2, blocks=blocks, shared=shared)
        self.unlabeled = unlabeled

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        encoding, values = self._read(X, y)
        cells = column_or_1d(as_cells(y), warn=True)
        self.unlabeled_ = self.unlabeled
        if self.unlabeled == "auto":
            self.unlabeled_ = _mark_of_no_label(cells, values.filled)
        labels = cells[self._known(cells)]
        labels = np.array(labels.tolist()) if labels.dtype == object else labels
        if labels.dtype.kind == "f":
            as_numbers(labels, "y")
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        return self._fit(encoding, values, self._targets(cells), sample_weight)

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest class."""
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: Any) -> Array:
        """Each row from the blocks that it has. A row with none gets the classes' shares."""
        return self._rows(X).predict(self.model_)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The negative log loss of the prediction from all blocks. It needs no complete row.

        A class that training never saw counts as if its probability were 1 / (training rows + 1).
        """
        targets = self._targets(y)
        unseen = targets.sum(axis=1) == 0
        weights = np.ones(len(targets)) if sample_weight is None else np.asarray(sample_weight)
        seen = np.where(unseen, None, column_or_1d(as_cells(y)))
        loss = self.estimate_loss(X, seen, sample_weight).value
        share = weights[unseen].sum() / weights[~np.isnan(targets[:, 0])].sum()
        return -float((1 - share) * loss + share * np.log1p(sum(self.row_counts_.values())))

    def _known(self, cells: NDArray[Any]) -> Mask:
        return np.asarray(~missing(cells) & (one_hot(cells, [self.unlabeled_])[:, 0] != 1))

    def _targets(self, y: Any) -> Array:
        check_is_fitted(self, "classes_")
        cells = column_or_1d(as_cells(y))
        return np.where(self._known(cells)[:, None], one_hot(cells, self.classes_.tolist()), np.nan)

    def _linear_form(self) -> tuple[Array, Array]:
        """Of the logits. For two classes, as in scikit-learn, of the second's less the first's."""
        intercept, coef = super()._linear_form()
        return (np.diff(intercept), np.diff(coef, axis=0)) if len(coef) == 2 else (intercept, coef)


def _mark_of_no_label(cells: NDArray[Any], filled: Mask) -> int | None:
    """−1 if that marks the unlabeled rows, else None.

    In one population a class says nothing about which blocks were measured. So a value that goes
    with the fullest rows is a mark.
    """
    if missing(cells).any():
        return None
    minus_one = np.asarray(cells.astype(object) == -1)
    if minus_one.any() and any(isinstance(cell, str) for cell in cells):
        return -1
    values, codes = np.unique(cells.astype(str), return_inverse=True)
    if not filled.any() or not (minus_one.any() or len(values) > 2):
        return None
    blocks = find_blocks(filled, np.ones(len(cells), bool)).shown(filled).sum(axis=1)
    fullest = blocks == blocks.max()

    def goes_with_fullest(rows: Mask, times: int) -> bool:
        both = (rows & fullest).sum()
        oftener = both * (~fullest).sum() > times * (rows & ~fullest).sum() * fullest.sum()
        return bool(oftener and tied(both, rows.sum(), fullest.sum(), len(rows), len(values)))

    if goes_with_fullest(minus_one, times=1):
        return -1
    commonest = codes == np.bincount(codes[fullest]).argmax()
    if len(values) > 2 and goes_with_fullest(commonest, times=2):
        value = cells[commonest][:1].tolist()[0]
        cause = "goes with the rows that have the most blocks, as a mark for no label would"
        cause += " (cross_val_predict turns a missing label into such a number)"
    elif len(values) > 2 and minus_one.any() and fullest.all():
        value, cause = -1, "may be a class or a mark for no label, and X has no gaps to show which"
    else:
        return None
    raise ValueError(
        f"In y, {value!r} {cause}. Pass unlabeled={value!r} if it is a mark, or unlabeled=None "
        "if it is a class."
    )
