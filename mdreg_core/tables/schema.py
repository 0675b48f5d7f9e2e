"""From a table to the core's sets, and from a model back to a prediction for each row."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdreg_core.classes import ClassSpec, check_class
from mdreg_core.evaluation.holdout import Scored
from mdreg_core.model import Model
from mdreg_core.numerics.arrays import Array, row_blocks, seeded_rows
from mdreg_core.numerics.checks import check_same
from mdreg_core.sets import Examples, Sets
from mdreg_core.tables.blocks import Blocks, Mask
from mdreg_core.tables.encoding import Encoded, Encoding, listed
from mdreg_core.tables.filling import GapFiller

Positions = NDArray[np.intp]

SAMPLE_ROWS = 2_000  # that a block's filling is learned from
HUGE_CELLS = 10_000_000
LEAST_FULL_ROWS = 20  # enough for each fold to have some


@dataclass(frozen=True)
class Schema:
    """How a training table's columns become domains. It holds none of the rows."""

    encoding: Encoding
    blocks: Blocks
    fillers: tuple[GapFiller, ...]

    @classmethod
    def of(
        cls, encoding: Encoding, values: Encoded, blocks: Blocks, classes: Sequence[ClassSpec] = ()
    ) -> Schema:
        """`classes` are checked before any gap is filled."""
        for domain, (columns, spec) in enumerate(zip(blocks.domains, classes, strict=False)):
            check_class(spec, len(encoding.sources(columns)), "class2" if domain else "class1")
        shown = blocks.shown(values.filled).T
        fillers = (
            GapFiller.of(
                encoding.features(values[rows[seeded_rows(len(rows), SAMPLE_ROWS)]], columns)
            )
            for columns, rows in zip(blocks.domains, map(np.flatnonzero, shown), strict=True)
        )
        return cls(encoding, blocks, tuple(fillers))

    def names(self, columns: Sequence[int]) -> list[Hashable]:
        return [self.encoding.names[at] for at in columns]

    def rows(self, values: Encoded) -> Rows:
        shown = self.blocks.shown(values.filled)
        if self.blocks.shared:  # a gap in a shared column is a scattered one
            shown[:, -1] = shown.any(axis=1)
        return Rows(self, values, shown)

    @property
    def widths(self) -> list[int]:
        """The number of features in each domain."""
        return [len(filler.precision) for filler in self.fillers]


@dataclass(frozen=True)
class Rows:
    """A table's rows, and which domains each shows."""

    schema: Schema
    values: Encoded
    shown: Mask  # (rows, domains)

    @property
    def blocks_shown(self) -> Mask:
        return self.shown[:, : len(self.schema.blocks.blocks)]

    def used(self, labeled: Mask) -> Mask:
        """The rows that teach something: a label and a domain, or two blocks."""
        return np.asarray(labeled & self.shown.any(axis=1) | (self.blocks_shown.sum(axis=1) > 1))

    def scored_from(self, loss: str) -> Scored:
        """What a fit can be scored on: all the blocks, or else each labeled row's own.

        The MSE needs only two blocks at a time, but the log loss needs rows that have them all.
        """
        shown = self.blocks_shown
        too_few = shown.shape[1] > 2 and shown.all(axis=1).sum() < LEAST_FULL_ROWS
        return "own" if loss == "log" and too_few else "both"

    def sets(self, y: Array, weights: Array | None = None, among: Mask | bool = True) -> Sets:
        """One set for each subset of domains, labeled or not. NaN in y marks no label."""
        check_same("rows", {"X": len(self.shown), "y": len(y)})
        labeled = has_label(y)
        chosen = np.flatnonzero(self.used(labeled) & among)
        examples = [
            Examples(
                self.domains(rows),
                y[rows] if labeled[rows[0]] else None,
                weights=None if weights is None else weights[rows],
            )
            for rows in alike(np.column_stack([self.shown, labeled]), chosen)
        ]
        blocks = self.schema.blocks
        names = [listed(self.schema.names(columns)) for columns in blocks.domains]
        return Sets(examples, names=names, shared=len(blocks.blocks) if blocks.shared else None)

    def predict(self, model: Model) -> Array:
        """Each row from the domains that it shows, and the mean for a row that shows none."""
        predictions = np.tile(model.mean, (len(self.shown), 1))
        for group in alike(self.shown, np.flatnonzero(self.shown.any(axis=1))):
            for rows in (group[each] for each in self._batches(len(group))):
                predictions[rows] = model.predict(*self.domains(rows)).reshape(len(rows), -1)
        return predictions[:, 0] if model.scalar_target else predictions

    def fullest(self, domain: int) -> Positions:
        """Rows that all show the same domains: this one, and as many others as any row does."""
        groups = alike(self.shown, np.flatnonzero(self.shown[:, domain]))
        return max(groups, key=lambda rows: (len(rows) >= 10, self.shown[rows[0]].sum(), len(rows)))

    def domains(self, rows: Positions) -> tuple[Array | None, ...]:
        """Rows that all show the same domains, as the core takes them: with their gaps filled."""
        schema, shown = self.schema, np.flatnonzero(self.shown[rows[0]]).tolist()
        # A huge set is held in single precision for as long as that is exact, as for integers.
        kind = np.float32 if len(rows) * sum(schema.widths) > HUGE_CELLS else np.float64
        x: dict[int, NDArray[Any]] = {
            k: np.zeros((len(rows), schema.widths[k]), kind) for k in shown
        }
        for batch in self._batches(len(rows)):
            values = self.values[rows[batch]]
            for k in shown:
                filled = schema.fillers[k](
                    schema.encoding.features(values, schema.blocks.domains[k])
                )
                with np.errstate(over="ignore"):
                    x[k][batch] = filled
                if x[k].dtype != float and (x[k][batch] != filled).any():
                    x[k] = x[k].astype(float)
                    x[k][batch] = filled
        return tuple(x.get(k) for k in range(len(schema.fillers)))

    def _batches(self, rows: int) -> Iterator[slice]:
        return row_blocks(rows, sum(self.schema.widths))


def has_label(y: Array) -> Mask:
    return np.asarray(~np.isnan(y).all(axis=tuple(range(1, y.ndim))))


def alike(flags: Mask, rows: Positions) -> Iterator[Positions]:
    """These rows, in groups whose flags are the same."""
    keys = np.packbits(flags[rows], axis=1, bitorder="little")
    order = np.lexsort(keys.T)
    starts = np.flatnonzero(np.diff(keys[order], axis=0).any(axis=1)) + 1
    return (group for group in np.split(rows[order], starts) if len(group))


def deal_folds(shown: Mask, y: NDArray[Any], folds: int, seed: int | None = 0) -> Positions:
    """Each row's fold. Each set is spread evenly, and so is each class of a one-hot y in it."""
    shuffle = np.random.default_rng(seed).permutation(len(y))
    classes = (y == 1).reshape(len(y), -1)
    order = np.lexsort([shuffle, *classes.T, *shown.T, has_label(y)])
    return np.asarray(np.argsort(order) % folds)
