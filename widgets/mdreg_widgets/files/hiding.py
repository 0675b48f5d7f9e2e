"""A complete table cut into labeled sets and unlabeled rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mdreg_widgets.files.problems import TableError


def complete_rows(
    table: pd.DataFrame, target: str, blocks: Sequence[Sequence[str]]
) -> pd.Series[bool]:
    """Which rows have a label and every block."""
    complete = table[target].notna()
    for names in blocks:
        complete &= table[list(names)].notna().any(axis="columns")
    return complete


def hide_blocks(
    table: pd.DataFrame,
    target: str,
    blocks: Sequence[Sequence[str]],
    labels: Sequence[int],
    seed: int = 0,
) -> pd.DataFrame:
    """A copy in which no row is complete. Columns outside the blocks stay as they are.

    Of the complete rows, `labels[k]` keep only block k, and the others lose their label. The first
    set grows from one end of a shuffle and the others from its far end, so each keeps its rows.
    """
    complete = np.flatnonzero(complete_rows(table, target, blocks))
    if sum(labels) >= len(complete):
        raise TableError(
            f"The table has {len(complete):,} complete rows, too few for "
            f"{' + '.join(f'{count:,}' for count in labels)} labels and some pairs. "
            "Choose fewer labels."
        )
    order = np.random.default_rng(seed).permutation(complete)
    first, pairs, others = np.split(order, [labels[0], len(order) - sum(labels[1:])])
    turns = np.argsort(np.concatenate([np.arange(count) for count in labels[1:]]), kind="stable")
    kept = np.full(len(table), -1)  # the one block that a row keeps
    kept[first], kept[others[::-1]] = 0, np.repeat(np.arange(1, len(labels)), labels[1:])[turns]
    hidden = table.copy(deep=False)
    hidden[target] = table[target].mask(np.isin(np.arange(len(table)), pairs))
    for block, names in enumerate(blocks):
        for name in names:
            column = table[name]
            if column.dtype.kind == "i" and column.abs().max() < 2**24:
                column = column.astype(np.float32)  # exact, in half the memory
            hidden[name] = column.mask((kept >= 0) & (kept != block))
    return hidden


def hide_cells(
    table: pd.DataFrame,
    target: str,
    domain1: Sequence[str],
    domain2: Sequence[str],
    labels: tuple[int, int],
    seed: int = 0,
) -> pd.DataFrame:
    """`hide_blocks` for the paper's two domains."""
    return hide_blocks(table, target, [domain1, domain2], labels, seed)
