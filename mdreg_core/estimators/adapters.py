"""`fit` as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from mdreg_core.classes import ClassSpec
from mdreg_core.estimators.gaps import Columns, as_cells, domain1_mask, missing
from mdreg_core.fitting import fit
from mdreg_core.numerics.arrays import Array
from mdreg_core.numerics.checks import check_same
from mdreg_core.sets import TrainingSets, UnidentifiedError
from mdreg_core.tables.rows import GapFiller, predict_rows, split_table

FOLD_ADVICE = (
    "If these rows are a cross-validation fold, pass cv=SetKFold() from mdreg_core.estimators, "
    "with no more folds than the smallest set has rows."
)


class _Minimax(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        domain1: Columns = None,
        method: str = "minimax",
        class1: ClassSpec = "linear",
        class2: ClassSpec = "linear",
    ) -> None:
        self.domain1 = domain1
        self.method = method
        self.class1 = class1
        self.class2 = class2

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _fit(self, X: Any, y: Array) -> Self:
        X = self._checked(X, reset=True)
        self.domain1_ = domain1_mask(self.domain1, X, getattr(self, "feature_names_in_", []))
        x1, x2 = self._columns(X)
        self.fillers_ = GapFiller.of(x1), GapFiller.of(x2)
        try:
            sets = self._sets((x1, x2), y)
            self.model_ = fit(sets, self.method, self.class1, self.class2)
        except UnidentifiedError as error:
            raise UnidentifiedError(f"{error}. {FOLD_ADVICE}") from None
        self.row_counts_ = sets.sizes | {"unused": len(X) - sum(sets.sizes.values())}
        return self

    def _checked(self, X: Any, reset: bool = False) -> Array:
        if not reset:
            check_is_fitted(self, "model_")
        least = 2 if reset else 1
        table: Array = validate_data(
            self,
            X,
            reset=reset,
            dtype=(np.float64, np.float32),
            ensure_all_finite="allow-nan",
            ensure_min_features=least,
        )
        return table

    def _columns(self, X: Array) -> tuple[Array, Array]:
        return np.compress(self.domain1_, X, axis=1), np.compress(~self.domain1_, X, axis=1)

    def _filled(self, domains: tuple[Array, Array]) -> tuple[Array, Array]:
        return self.fillers_[0](domains[0]), self.fillers_[1](domains[1])

    def _sets(self, domains: tuple[Array, Array], y: Array) -> TrainingSets:
        check_same("rows", {"X": len(domains[0]), "y": len(y)})
        return split_table(*self._filled(domains), y)

    def _outputs(self, X: Any) -> Array:
        domains = self._columns(self._checked(X))
        return predict_rows(self.model_, *self._filled(domains))

    def _held_out(self, X: Any, y: Array) -> tuple[TrainingSets, float]:
        """The rows as sets, and the estimate of the MSE on them."""
        try:
            sets = self._sets(self._columns(self._checked(X)), y)
            return sets, self.model_.estimate_mse(sets).value
        except UnidentifiedError as error:
            raise UnidentifiedError(f"{error}. {FOLD_ADVICE}") from None


class MinimaxRegressor(RegressorMixin, _Minimax):  # type: ignore[misc]
    """Regression on a table in which no row needs to be complete.

    `domain1` lists columns of X by name or position, and the rest are domain 2. By default it is
    the columns that go missing together with the first. NaN across a domain marks it missing in
    that row, and a missing y marks an unlabeled row. Gaps within a domain are filled by regression
    on the rest of that domain. `method`, `class1` and `class2` are those of `mdreg_core.fit`.

    After `fit`, `model_` is the `Model`, and `row_counts_` says how many rows fell in each set.
    """

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        return self._fit(X, _numbers(_required(y)))

    def predict(self, X: Any) -> Array:
        """Each row by the domains that it has. A row with neither gets the mean."""
        return self._outputs(X)

    def score(self, X: Any, y: Any) -> float:
        """R² = 1 − MSE / Var Y of the fused prediction, estimated without labeled pairs."""
        sets, mse = self._held_out(X, _numbers(y))
        variance = float(np.vstack(sets.targets).var(axis=0).sum())
        return 1 - mse / variance if variance else float(mse == 0)


class MinimaxClassifier(ClassifierMixin, _Minimax):  # type: ignore[misc]
    """Classification by regression on one-hot targets, as in Section 5 of the paper.

    It takes the same table and parameters as `MinimaxRegressor`. Labels may be text; None or NaN
    marks an unlabeled row.
    """

    def fit(self, X: Any, y: Any) -> Self:
        known, labels = _known_labels(_required(y))
        if labels.dtype.kind == "f":
            _numbers(labels)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        return self._fit(X, self._one_hot(known, labels))

    def predict(self, X: Any) -> NDArray[Any]:
        """The class with the largest output."""
        best = self._outputs(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: Any) -> Array:
        """The probabilities nearest to the outputs, which can stray outside [0, 1]."""
        outputs = self._outputs(X)
        totals = np.sort(outputs, axis=1)[:, ::-1].cumsum(axis=1)
        threshold = ((totals - 1) / np.arange(1, totals.shape[1] + 1)).max(axis=1, keepdims=True)
        return np.asarray((outputs - threshold).clip(0, 1))

    def score(self, X: Any, y: Any) -> float:
        """The negative Brier score, halved for two classes as in scikit-learn.

        Without labeled pairs it is that of the raw outputs, which `predict_proba` can only improve.
        """
        check_is_fitted(self, "model_")
        known, labels = _known_labels(y)
        targets = self._one_hot(known, labels)
        sets, brier = self._held_out(X, targets)
        if sets.sizes["labeled_pairs"] == len(targets):
            brier = float(((targets - self.predict_proba(X)) ** 2).sum(axis=1).mean())
        unseen = 1 - targets[known].sum(axis=1).mean()
        return -float(brier + unseen) / (2 if len(self.classes_) == 2 else 1)

    def _one_hot(self, known: NDArray[np.bool_], labels: NDArray[Any]) -> Array:
        targets = np.full((len(known), max(len(self.classes_), 1)), np.nan)
        if len(self.classes_):
            targets[known] = labels[:, None] == self.classes_
        return targets


def _required(y: Any) -> Any:
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None")
    return y


def _numbers(y: Any) -> Array:
    cells = as_cells(y)
    cells = np.where(missing(y), np.nan, cells) if cells.dtype == object else cells
    options = {"ensure_2d": False, "ensure_all_finite": "allow-nan", "input_name": "y"}
    return np.asarray(check_array(cells, dtype=np.float64, **options))


def _known_labels(y: Any) -> tuple[NDArray[np.bool_], NDArray[Any]]:
    """Which rows are labeled, and their labels."""
    cells = column_or_1d(as_cells(y), warn=True)
    known = ~missing(y).ravel()
    return known, np.array(cells[known].tolist()) if cells.dtype == object else cells[known]
