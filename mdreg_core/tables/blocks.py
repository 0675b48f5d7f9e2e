"""Which columns go missing together.

A gap is *scattered* if it says nothing about the row's other gaps or its label. Filling such gaps
is safe, since the filled column is then distributed alike in every set. Two columns are one block
if each has only scattered gaps in the rows that have the other.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mdreg_core.numerics.arrays import seeded_rows

Mask = NDArray[np.bool_]

FALSE_ALARMS = 0.01  # the chance that scattered gaps split a block
LEAST_INFORMATION = 0.02  # nats a row: a correlation of 0.2, or the same gaps in 0.3% of the rows
MAX_SUBSETS = 64  # each subset of blocks that occurs costs the fit one solve
JUDGED_ROWS = 20_000  # of the labeled rows, and as many of the others
WITNESSES = 128  # gaps are compared with those of so many columns at most


@dataclass(frozen=True)
class Blocks:
    """Column positions: each block's, from left to right, and those that every set has."""

    blocks: tuple[tuple[int, ...], ...]
    shared: tuple[int, ...] = ()

    @property
    def domains(self) -> tuple[tuple[int, ...], ...]:
        """The core's domains: the blocks, then the shared columns if there are any."""
        return (*self.blocks, self.shared) if self.shared else self.blocks

    def among(self, kept: Mask) -> Blocks:
        """Without the other columns. Shared columns beside fewer than two blocks are a block."""
        *blocks, shared = (tuple(at for at in b if kept[at]) for b in (*self.blocks, self.shared))
        if len(blocks := [each for each in blocks if each]) > 1:
            return Blocks(tuple(blocks), shared)
        return Blocks(tuple(each for each in (*blocks, shared) if each))

    def shown(self, filled: Mask) -> Mask:
        """For each row and domain, whether the row has any of the domain's cells."""
        return np.column_stack([filled[:, list(each)].any(axis=1) for each in self.domains])


def find_blocks(filled: Mask, labeled: Mask) -> Blocks:
    """The blocks of a table, given which cells are filled and which rows have a label.

    A column with no value is in no block. Where the gaps show no blocks, the table is cut in half.

    >>> rows = np.repeat([[1, 0, 1], [0, 1, 1], [1, 1, 1]], 20, axis=0).astype(bool)
    >>> find_blocks(rows, labeled=np.arange(60) < 40)
    Blocks(blocks=((0,), (1,)), shared=(2,))
    """
    columns = np.flatnonzero(filled.any(axis=0))
    strata = [np.flatnonzero(filled.any(axis=1) & rows) for rows in (labeled, ~labeled)]
    rows = np.concatenate([each[seeded_rows(len(each), JUDGED_ROWS)] for each in strata])
    cells = filled[np.ix_(rows, columns)]
    # Columns with the very same gaps are judged once.
    kinds: dict[bytes, int] = {}
    kind = np.array([kinds.setdefault(each.tobytes(), len(kinds)) for each in cells.T], np.intp)
    _, first, copies = np.unique(kind, return_index=True, return_counts=True)
    cells, least, twins = cells[:, first], LEAST_INFORMATION, copies > 1
    while (found := _peel(cells, labeled[rows], twins, least)) is None:
        # Too many subsets. Count as scattered first the gaps that only twins share, then more.
        twins, least = np.zeros_like(twins), least * (1 if twins.any() else 2)
    shared, *blocks = (tuple(columns[group[kind]].tolist()) for group in found)
    if len(blocks) > 1:
        return Blocks(tuple(sorted(blocks)), shared)
    if not (blocks and shared):
        blocks = [tuple(half.tolist()) for half in np.split(columns, [len(columns) // 2])]
        shared = ()
    return Blocks(tuple(sorted(filter(None, [*blocks, shared]))))


def _peel(cells: Mask, labeled: Mask, twins: Mask, least: float) -> list[Mask] | None:
    """The shared columns, then one block after another. None if they are too many."""
    left, subset = np.ones(len(twins), bool), np.zeros(len(cells), np.intp)
    groups: list[Mask] = []
    seed = None
    while left.any() or not groups:
        apart = _apart(cells, labeled, seed, twins, least)
        apart |= _apart(cells[labeled], labeled[labeled], seed, twins, least)
        groups.append(left & ~apart)
        left &= apart
        if seed is not None:
            shown = cells[:, groups[-1]].any(axis=1)
            subset = np.unique(2 * subset + shown, return_inverse=True)[1]
        if subset.max(initial=0) >= MAX_SUBSETS:
            return None
        seed = int(np.where(left, cells.sum(axis=0), -1).argmax()) if left.any() else None
    return groups


def _apart(cells: Mask, labeled: Mask, seed: int | None, twins: Mask, least: float) -> Mask:
    """The columns outside the block of the column `seed`. None stands for a column with no gap."""
    column = np.arange(len(twins))[:, None]
    chosen = np.append(seeded_rows(len(twins), WITNESSES), -1)  # the last witness is the label
    witnesses = np.column_stack([cells[:, chosen[:-1]], labeled]).astype(np.float32)
    has = np.ones(len(cells), bool) if seed is None else cells[:, seed]
    both = cells[has].T @ witnesses[has]
    everywhere = both + cells[~has].T @ witnesses[~has]
    inside, total, seeds = cells[has].sum(axis=0)[:, None], cells.sum(axis=0)[:, None], has.sum()
    test = partial(tied, tests=both.size + 1, least=least)
    reasons = [
        # In the seed's rows, the column's gaps go with a witness's, or with its own twin's.
        test(both, inside, witnesses[has].sum(axis=0), seeds) & (chosen != column),
        test(inside, inside, inside, seeds) & twins[:, None],
        # In the column's rows, the seed's gaps do.
        test(both, inside, everywhere, total) & (chosen != seed),
        test(inside, inside, inside, total) & (seed is not None and twins[seed]),
        # The two avoid each other.
        test(inside, total, seeds, len(cells)) & (inside * len(cells) < total * seeds),
    ]
    return np.asarray(np.hstack(reasons).any(axis=1))


def tied(
    both: ArrayLike,
    first: ArrayLike,
    second: ArrayLike,
    rows: ArrayLike,
    tests: int = 1,
    least: float = LEAST_INFORMATION,
) -> Mask:
    """Whether two events are dependent, from their counts: a G-test, one of so many `tests`."""
    ab, a, b, n = (np.asarray(count, float) for count in (both, first, second, rows))

    def n_log_n(*counts: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(sum(count * np.log(np.maximum(count, 1)) for count in counts))

    information = n_log_n(ab, a - ab, b - ab, n - a - b + ab, n) - n_log_n(a, n - a, b, n - b)
    return np.asarray(information > np.maximum(least * n, np.log(tests / FALSE_ALARMS)))
