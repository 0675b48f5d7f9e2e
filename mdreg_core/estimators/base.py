"""What the regressor and the classifier share: a table's way to the core and back."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from mdreg_core.classes import ClassSpec
from mdreg_core.estimators.search import guard_search
from mdreg_core.evaluation.holdout import Estimate, Scored
from mdreg_core.fitting import fit
from mdreg_core.numerics.arrays import Array
from mdreg_core.numerics.checks import check_same
from mdreg_core.sets import UnidentifiedError
from mdreg_core.tables import Blocks, Encoded, Encoding, Rows, Schema, find_blocks, has_label
from mdreg_core.tables.blocks import Mask
from mdreg_core.tables.encoding import as_cells, as_numbers, listed

Columns = Sequence[Hashable] | str | int | None

FOLD_ADVICE = (
    "If these rows are a cross-validation fold, pass cv=SetKFold() from mdreg_core.estimators, "
    "with no more folds than the smallest set has rows."
)


class TableEstimator(BaseEstimator):  # type: ignore[misc]
    _loss: ClassVar[str]

    def __init__(
        self,
        domain1: Columns = None,
        method: str = "minimax",
        class1: ClassSpec = "auto",
        class2: ClassSpec = "auto",
        *,
        blocks: Sequence[Columns] | None = None,
        shared: Columns = None,
    ) -> None:
        self.domain1 = domain1
        self.method = method
        self.class1 = class1
        self.class2 = class2
        self.blocks = blocks
        self.shared = shared

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def estimate_loss(
        self, X: Any, y: Any, sample_weight: Any = None, inputs: Scored | None = None
    ) -> Estimate:
        """The MSE or log loss with its standard error, from held-out rows with gaps."""
        rows, targets = self._rows(X), self._targets(y)
        with _advising():
            sets = rows.sets(targets, _weights(sample_weight, len(targets)))
            return self.model_.estimate_loss(sets, inputs or self.scored_from_)

    def domains_shown(self, X: Any) -> Mask:
        """For each row, which of `blocks_` it has, and then whether it has `shared_`, if any."""
        return self._rows(X).shown

    @property
    def coef_(self) -> Array:
        """A linear fit's slopes in the columns' units, one for each of `coef_names_`."""
        return self._linear_form()[1]

    @property
    def intercept_(self) -> Any:
        return self._linear_form()[0]

    @property
    def coef_names_(self) -> list[Hashable]:
        """Each column of numbers, and each category of the other columns."""
        return self.schema_.encoding.feature_names

    def _targets(self, y: Any) -> Array:
        """y as the core takes it, with NaN for no label."""
        raise NotImplementedError

    def _read(self, X: Any, y: Any) -> tuple[Encoding, Encoded]:
        """The training table's encoding, and its rows in it."""
        if y is None:
            raise ValueError("This estimator requires y to be passed, but the target y is None")
        X = _table(X)
        encoding = Encoding.of(X)
        self.n_features_in_ = len(encoding.names)
        self.__dict__.pop("feature_names_in_", None)
        if all(isinstance(name, str) for name in encoding.names):
            self.feature_names_in_ = np.array(encoding.names, dtype=object)
        check_same("rows", {"X": len(X), "y": len(as_cells(y))})
        return encoding, encoding(X)

    def _fit(self, encoding: Encoding, values: Encoded, y: Array, sample_weight: Any) -> Self:
        weights, total = _weights(sample_weight, len(y)), len(y)
        if weights is not None:
            kept = weights > 0
            values, y, weights = Encoded([values[kept]]), y[kept], weights[kept]
        labeled = has_label(y)
        blocks = self._blocks(encoding, values.filled, labeled)
        classes = [self.class1, *[self.class2] * len(blocks.domains)]
        self.schema_ = schema = Schema.of(encoding, values, blocks, classes)
        rows = schema.rows(values)
        with _advising():
            sets = rows.sets(y, weights)
            self.model_ = fit(sets, self.method, self.class1, self.class2, loss=self._loss)
        self.blocks_ = [schema.names(columns) for columns in blocks.blocks]
        self.scored_from_ = rows.scored_from(self._loss)
        self.shared_ = schema.names(blocks.shared)
        self.unlabeled_blocks_ = [self.blocks_[at] for at in self.model_.unlabeled_domains]
        self.domain1_ = np.isin(np.arange(self.n_features_in_), blocks.blocks[0])
        self.row_counts_ = _row_counts(rows, labeled, total)
        guard_search(lambda y: has_label(self._targets(y)).all())
        return self

    def _blocks(self, encoding: Encoding, filled: Mask, labeled: Mask) -> Blocks:
        """The blocks that the user states, and for the rest those that the gaps show."""
        if self.domain1 is not None and self.blocks is not None:
            raise ValueError("Pass domain1 or blocks, not both")
        if not filled.any():
            raise ValueError("X has no value to learn from")
        shared = () if self.shared is None else encoding.positions(self.shared, "shared")
        stated = [encoding.positions(each, "blocks") for each in self.blocks or ()]
        times = np.bincount([*shared, *sum(stated, ())], minlength=filled.shape[1])
        for wrong, fault in ((times > 1, "twice"), (filled.any(axis=0) & (times == 0), "nowhere")):
            if wrong.any() and stated:
                names = listed(encoding.names[at] for at in np.flatnonzero(wrong))
                raise ValueError(f"blocks and shared must list each column once: {names} {fault}")
        if not stated:
            found = find_blocks(filled & (times == 0), labeled)
            stated, shared = list(found.blocks), tuple(sorted(shared + found.shared))
        if self.domain1 is not None:
            first = set(encoding.positions(self.domain1, "domain1"))
            sides = [first, set(range(filled.shape[1])) - first]
            if not all(sides):
                raise ValueError(
                    f"domain1={self.domain1!r} must list some of X's {filled.shape[1]} columns "
                    "and leave some for domain 2"
                )
            shared = shared if all(side - set(shared) for side in sides) else ()
            stated = [tuple(sorted(side - set(shared))) for side in sides]
        return Blocks(tuple(stated), shared).among(filled.any(axis=0))

    def _rows(self, X: Any) -> Rows:
        check_is_fitted(self, "model_")
        X = _table(X)
        if not (hasattr(X, "columns") and self.schema_.encoding.named):
            validate_data(self, X, reset=False, skip_check_array=True)
        return self.schema_.rows(self.schema_.encoding(X))

    def _linear_form(self) -> tuple[Any, Array]:
        """The intercepts, and the slopes as (outputs, features), in scikit-learn's shapes."""
        if self.model_.linear_form is None:
            raise AttributeError(
                'Only a linear fit has coef_ and intercept_: pass class1="linear", '
                'class2="linear". For a curved one, use partial_dependence from scikit-learn.'
            )
        (intercept, slopes), schema = self.model_.linear_form, self.schema_
        sources = schema.encoding.sources(range(self.n_features_in_))
        coef = np.zeros((len(sources), np.size(intercept)))
        for columns, each in zip(schema.blocks.domains, slopes, strict=True):
            coef[np.isin(sources, columns)] = each.reshape(len(each), -1)
        if self.model_.scalar_target:
            return np.ravel(intercept)[0], coef[:, 0]
        return np.ravel(intercept), coef.T


def _table(X: Any) -> Any:
    """A DataFrame as it is. scikit-learn checks the shape of anything else."""
    if hasattr(X, "columns"):
        return X
    return check_array(X if issparse(X) else as_cells(X), dtype=None, ensure_all_finite=False)


def _weights(sample_weight: Any, rows: int) -> Array | None:
    if sample_weight is None:
        return None
    weights = as_numbers(sample_weight, "sample_weight").astype(float)
    if weights.shape != (rows,) or not (weights >= 0).all() or not weights.any():
        raise ValueError(
            f"sample_weight needs a weight for each of the {rows} rows, none negative or missing, "
            "and not all zero"
        )
    return weights


def _row_counts(rows: Rows, labeled: Mask, total: int) -> dict[str, int]:
    shown = rows.blocks_shown
    count = shown.sum(axis=1)
    kinds = {f"labeled{k}": labeled & has & (count == 1) for k, has in enumerate(shown.T, 1)}
    kinds |= {"unlabeled": ~labeled & (count > 1), "labeled_pairs": labeled & (count > 1)}
    if rows.schema.blocks.shared:
        kinds["labeled_shared"] = rows.used(labeled) & (count == 0)
    counts = {kind: int(mask.sum()) for kind, mask in kinds.items()}
    return counts | {"unused": total - sum(counts.values())}


@contextmanager
def _advising() -> Iterator[None]:
    try:
        yield
    except UnidentifiedError as error:
        raise UnidentifiedError(f"{error}. {FOLD_ADVICE}") from None
