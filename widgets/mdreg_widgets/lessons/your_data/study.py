"""A table and its roles, put to the core: the sets, the comparison and the predictions."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdreg_core import TrainingSets, fit
from mdreg_core.evaluation.comparison import Shift, find_shifts
from mdreg_core.numerics.arrays import Array
from mdreg_core.tables.rows import GapFiller, deal_folds, predict_rows, present, split_table
from mdreg_widgets.files.features import MAX_CATEGORIES, encode
from mdreg_widgets.files.hiding import hide_cells
from mdreg_widgets.files.problems import MAX_CELLS, TableError
from mdreg_widgets.files.roles import Roles
from mdreg_widgets.files.wording import quoted

FOLDS = 5
LEAST_LABELS = 10  # fewer give no standard error worth showing
MAX_CLASSES = 50
MAX_FEATURES = 1_000

# The kinds of row. The first four are the sets that a model learns from.
LABELED1, LABELED2, PAIRS, COMPLETE, ONE_DOMAIN, NO_DOMAIN = range(6)
_PREDICTED_FROM = np.array(["the mean alone", "domain 1", "domain 2", "both domains"], object)


@dataclass(frozen=True)
class Split:
    """How a complete table is cut into the three sets."""

    labels: tuple[int, int]
    seed: int


class Study:
    """`table` is the user's; `seen` is what the methods get, which is less if it was split."""

    def __init__(self, table: pd.DataFrame, roles: Roles, split: Split | None) -> None:
        _check(table, roles)
        self.table, self.roles, self.split = table, roles, split
        self.seen = table
        if split is not None:
            columns = roles.target, roles.domain1, roles.domain2
            self.seen = hide_cells(table, *columns, split.labels, split.seed)
        self.features = [encode(self.seen[list(names)]) for names in (roles.domain1, roles.domain2)]
        self.classes = np.unique(self.seen[roles.target].dropna()) if roles.classify else None
        self.y = self._outputs(self.seen[roles.target])

        self.has = [present(x.to_numpy()) for x in self.features]
        has1, has2 = self.has
        self.labeled = labeled = present(self.y.reshape(len(table), -1))
        self.kinds = np.select(
            [has1 & has2 & labeled, has1 & has2, has1 & labeled, has2 & labeled, has1 | has2],
            [COMPLETE, PAIRS, LABELED1, LABELED2, ONE_DOMAIN],
            NO_DOMAIN,
        )
        self.counts: list[int] = np.bincount(self.kinds, minlength=NO_DOMAIN + 1).tolist()
        self.labels = [self.counts[kind] + self.counts[COMPLETE] for kind in (LABELED1, LABELED2)]
        self.pairs = self.counts[PAIRS] + self.counts[COMPLETE]

    def _outputs(self, target: pd.Series) -> Array:
        """The target as numbers: itself, or a column of 0 and 1 for each class."""
        if self.classes is None:
            return encode(target.to_frame()).to_numpy()[:, 0]
        one_hot = pd.Index(self.classes).get_indexer(pd.Index(target))[:, None] == np.arange(
            max(len(self.classes), 1)
        )
        return np.where(target.notna().to_numpy()[:, None], one_hot, np.nan)

    @cached_property
    def _domains(self) -> tuple[Array, Array]:
        x1, x2 = (np.ascontiguousarray(x) for x in self.features)
        return GapFiller.of(x1)(x1), GapFiller.of(x2)(x2)

    @cached_property
    def truth(self) -> Array:
        """The labels before any were hidden."""
        return self._outputs(self.table[self.roles.target])

    @property
    def hidden_rows(self) -> NDArray[np.intp]:
        """The pairs whose label the split has hidden."""
        known = present(self.truth.reshape(len(self.truth), -1))
        return np.flatnonzero((self.kinds == PAIRS) & known)

    @property
    def partial_rows(self) -> int:
        """How many rows hold only part of a domain."""
        gaps = [x.isna().any(axis="columns").to_numpy() for x in self.features]
        return int(((gaps[0] & self.has[0]) | (gaps[1] & self.has[1])).sum())

    def filled_shares(self) -> dict[int, list[Array]]:
        """For each kind of row, how full each column is: domain 1's, domain 2's and the target."""
        groups = self.roles.domain1, self.roles.domain2, (self.roles.target,)
        filled = [self.seen[list(names)].notna().to_numpy() for names in groups]
        kinds = [kind for kind, count in enumerate(self.counts) if count]
        return {kind: [part[self.kinds == kind].mean(axis=0) for part in filled] for kind in kinds}

    @cached_property
    def shifts(self) -> list[tuple[str, Shift]]:
        """The columns, by name, in which the sets differ."""
        columns = pd.concat([*self.features, encode(self.seen[[self.roles.target]])], axis=1)
        used = self.kinds <= COMPLETE
        found = find_shifts(columns.to_numpy()[used], self.kinds[used])
        return [(columns.columns[shift.column], shift) for shift in found]

    def _sets(self, rows: NDArray[np.intp | np.bool_] | slice, y: Array) -> TrainingSets:
        return split_table(self._domains[0][rows], self._domains[1][rows], y[rows])

    def folds(self) -> Iterator[tuple[TrainingSets, TrainingSets]]:
        """Training and held-out sets. After a split, the held-out pairs get their labels back."""
        if self.split is not None:
            for fold in range(FOLDS):
                held_out = self.hidden_rows[fold::FOLDS]
                training = np.delete(np.arange(len(self.y)), held_out)
                yield self._sets(training, self.y), self._sets(held_out, self.truth)
            return
        folds = deal_folds(~np.column_stack([*self.has, self.labeled]), FOLDS)
        for fold in range(FOLDS):
            yield self._sets(folds != fold, self.y), self._sets(folds == fold, self.y)

    def predict(self, method: str, class1: str, class2: str) -> NDArray[np.generic]:
        """A prediction for every row, by the steps of `mdreg_core.estimators`."""
        model = fit(self._sets(slice(None), self.y), method, class1, class2)
        outputs = predict_rows(model, *self._domains)
        return outputs if self.classes is None else self.classes[outputs.argmax(axis=1)]

    @property
    def predicted_from(self) -> NDArray[np.object_]:
        return _PREDICTED_FROM[self.has[0] + 2 * self.has[1]]


def _check(table: pd.DataFrame, roles: Roles) -> None:
    target, name = table[roles.target].dropna(), quoted(roles.target)
    for domain, names in enumerate((roles.domain1, roles.domain2), 1):
        if not names:
            raise TableError(
                f"Domain {domain} has no column. Give it one under “Check the columns”, or add "
                "the file that has it."
            )
    if target.nunique() < 2:
        raise TableError(
            f"{name} {'never varies' if len(target) else 'is empty'}. Choose another target."
        )
    is_text = target.dtype.kind not in "if"
    if is_text and not roles.classify:
        raise TableError(f"{name} holds text, so it can only be a class.")
    if roles.classify and target.nunique() > MAX_CLASSES:
        raise TableError(
            f"{name} has {target.nunique():,} different values, and the limit for classes is "
            f"{MAX_CLASSES}. Choose another target{'' if is_text else ', or treat it as a number'}."
        )
    if roles.classify and not is_text and not target.mod(1).eq(0).all():
        raise TableError(f"{name} holds fractions, so it can only be a number.")
    columns = (table[name] for name in (*roles.domain1, *roles.domain2))
    width = sum(1 if c.dtype.kind in "if" else min(c.nunique(), MAX_CATEGORIES) for c in columns)
    if width > (most := min(MAX_FEATURES, MAX_CELLS // len(table))):
        raise TableError(
            f"With a column for each category the domains have {width:,} columns, and the limit "
            f"for this many rows is {most:,}. Leave some out."
        )
