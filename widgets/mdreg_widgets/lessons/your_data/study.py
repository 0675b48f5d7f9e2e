"""A table and its roles, put to `mdreg_core.tables`: its sets, their folds and a fit."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdreg_core import Model, Sets, fit
from mdreg_core.classes import check_class
from mdreg_core.evaluation.shifts import Shift, find_shifts
from mdreg_core.numerics.arrays import Array, seeded_rows
from mdreg_core.tables import (
    MAX_CATEGORIES,
    Blocks,
    Encoded,
    Encoding,
    Rows,
    Schema,
    deal_folds,
    has_label,
    one_hot,
)
from mdreg_core.tables.schema import Positions, alike
from mdreg_widgets.files.hiding import hide_blocks
from mdreg_widgets.files.predictions import finite
from mdreg_widgets.files.problems import MAX_CELLS, TableError
from mdreg_widgets.files.roles import Roles
from mdreg_widgets.files.wording import quoted

FOLDS = 5
MAX_CLASSES = 50
MAX_FEATURES = 1_000
SAMPLED_ROWS = 1_000  # of each set, for the effects
COMPARED_ROWS, COMPARED_CELLS = 10_000, 2_000_000  # of each set, when methods are compared


@dataclass(frozen=True)
class Hiding:
    """How a complete table is cut into sets: the labels that each block keeps."""

    labels: tuple[int, ...]
    seed: int


@dataclass(frozen=True)
class RowSet:
    """Rows that show the same blocks, and all have a label or all lack one."""

    blocks: tuple[int, ...]
    labeled: bool
    used: bool
    rows: Positions


class Study:
    """`table` is the user's; `seen` is what the methods get, which is less if cells are hidden."""

    def __init__(self, table: pd.DataFrame, roles: Roles, hiding: Hiding | None) -> None:
        _check(table, roles)
        self.table, self.roles, self.hiding = table, roles, hiding
        self.loss = "log" if roles.classify else "squared"
        self.seen = seen = finite(table)
        self.whole_target = seen[roles.target]
        if hiding is not None:
            self.seen = hide_blocks(seen, roles.target, roles.blocks, hiding.labels, hiding.seed)
        target = self.seen[roles.target]
        self.classes = np.array(sorted(target.dropna().unique())) if roles.classify else None
        self.y = self._outputs(target)
        self.labeled = has_label(self.y)

        self.columns = self.seen[[name for names in roles_in_order(roles) for name in names]]
        self.encoding = encoding = Encoding.of(self.columns)
        self.values = encoding(self.columns)
        self.filled = self.values.filled
        *blocks, shared = (encoding.positions(names, "") for names in roles_in_order(roles))
        for at, columns in enumerate(blocks):
            if not self.filled[:, list(columns)].any():
                raise TableError(f"Domain {at + 1} has no value to learn from. Leave it out.")
        self.blocks = Blocks(tuple(blocks), shared).among(self.filled.any(axis=0))

    def _outputs(self, target: pd.Series) -> Array:
        if self.classes is None:
            return target.to_numpy(float)
        return one_hot(target, self.classes.tolist() or [None])

    @cached_property
    def rows(self) -> Rows:
        return Schema.of(self.encoding, self.values, self.blocks).rows(self.values)

    @cached_property
    def sets(self) -> list[RowSet]:
        """Labeled sets first, those with fewer blocks before those with more; unused rows last."""
        rows, labeled = self.rows, self.labeled
        flags = np.column_stack([rows.blocks_shown, labeled, rows.used(labeled)])
        sets = [
            RowSet(
                tuple(np.flatnonzero(first[:-2]).tolist()), bool(first[-2]), bool(first[-1]), each
            )
            for each in alike(flags, np.arange(len(flags)))
            for first in [flags[each[0]]]
        ]
        return sorted(sets, key=lambda s: (not s.used, not s.labeled, len(s.blocks), s.blocks))

    def count(self, *blocks: int, labeled: bool = False) -> int:
        """The rows that have all these blocks; with `labeled`, only those with a label."""
        sets = (s for s in self.sets if s.labeled >= labeled and set(blocks) <= set(s.blocks))
        return sum(len(s.rows) for s in sets if s.used)

    @property
    def hidden_rows(self) -> Positions:
        """The rows whose label is hidden."""
        return np.flatnonzero(self.whole_target.notna().to_numpy() & ~self.labeled)

    @property
    def partial_rows(self) -> int:
        """How many rows hold only part of a domain."""
        whole = np.column_stack([self.filled[:, list(c)].all(axis=1) for c in self.blocks.domains])
        return int((self.rows.shown & ~whole).any(axis=1).sum())

    @cached_property
    def shifts(self) -> list[tuple[str, Shift]]:
        """The columns, by name, in which the sets differ. A shift's groups index `sets`."""
        groups = self._some_rows(5 * SAMPLED_ROWS)[: sum(each.used for each in self.sets)]
        table = self.seen[[*self.columns, self.roles.target]].iloc[np.concatenate(groups)]
        encoding, every = Encoding.of(table), range(table.shape[1])
        features = encoding.features(encoding(table)[:], every)
        members = np.split(np.arange(len(table)), np.cumsum([len(each) for each in groups])[:-1])
        names = encoding.feature_names
        return [(str(names[each.column]), each) for each in find_shifts(features.T, members)]

    def sample(self) -> Rows:
        """Some rows of every set."""
        values = self.values[np.concatenate(self._some_rows(SAMPLED_ROWS))]
        return self.rows.schema.rows(Encoded([values]))

    @cached_property
    def compared_rows(self) -> NDArray[np.bool_]:
        """The rows on which the methods are compared: all, unless a set is very large."""
        most = min(COMPARED_ROWS, COMPARED_CELLS // sum(self.rows.schema.widths))
        return np.isin(np.arange(len(self.y)), np.concatenate(self._some_rows(most)))

    def _some_rows(self, most: int) -> list[Positions]:
        return [each.rows[seeded_rows(len(each.rows), most)] for each in self.sets]

    def folds(self) -> Iterator[tuple[Sets, Sets]]:
        """Training and held-out sets. Held-out rows get their hidden labels back."""
        folds, compared = np.full(len(self.y), -1), self.compared_rows
        if self.hiding is None:
            truth = self.y
            folds[compared] = deal_folds(self.rows.shown[compared], truth[compared], FOLDS)
        else:
            truth, scored = self._outputs(self.whole_target), self.hidden_rows
            # A class that no kept label shows cannot be scored.
            known = True if self.classes is None else truth[scored].any(axis=1)
            scored = scored[compared[scored] & known]
            folds[scored] = np.arange(len(scored)) % FOLDS
        for fold in range(FOLDS):
            held_out = folds == fold
            training = self.rows.sets(self.y, among=compared & ~held_out)
            yield training, self.rows.sets(truth, among=held_out)

    def check_classes(self, class1: str, class2: str) -> None:
        for at, columns in enumerate(self.blocks.domains):
            name = f"Domain {at + 1}" if at < len(self.blocks.blocks) else "The shared columns"
            try:
                check_class(class2 if at else class1, len(self.encoding.sources(columns)), "class")
            except ValueError as error:
                raise TableError(f"{name}: {error}") from None

    def fit(self, method: str, class1: str, class2: str) -> Model:
        return fit(self.rows.sets(self.y), method, class1, class2, loss=self.loss)

    def labels(self, outputs: Array) -> NDArray[Any]:
        """Predictions as values of the target."""
        return outputs if self.classes is None else self.classes[outputs.argmax(axis=1)]


def roles_in_order(roles: Roles) -> tuple[tuple[str, ...], ...]:
    return (*roles.blocks, roles.shared)


def _check(table: pd.DataFrame, roles: Roles) -> None:
    target, name = table[roles.target].dropna(), quoted(roles.target)
    if len(roles.blocks) < 2:
        raise TableError(
            f"Domain {len(roles.blocks) + 1} has no column. Give it one under “Check the "
            "columns”, or add the file that has it."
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
    columns = (table[name] for names in roles_in_order(roles) for name in names)
    width = sum(1 if c.dtype.kind in "if" else min(c.nunique(), MAX_CATEGORIES) for c in columns)
    if width > (most := min(MAX_FEATURES, MAX_CELLS // len(table))):
        raise TableError(
            f"With a column for each category the domains have {width:,} columns, and the limit "
            f"for this many rows is {most:,}. Leave some out."
        )
