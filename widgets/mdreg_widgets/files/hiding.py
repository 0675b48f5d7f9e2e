"""A complete table cut into the three sets."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mdreg_widgets.files.problems import TableError


def labeled_pairs(
    table: pd.DataFrame, target: str, domain1: Sequence[str], domain2: Sequence[str]
) -> pd.Series[bool]:
    """Which rows have a label and both domains."""
    has1, has2 = (table[list(names)].notna().any(axis="columns") for names in (domain1, domain2))
    return table[target].notna() & has1 & has2


def hide_cells(
    table: pd.DataFrame,
    target: str,
    domain1: Sequence[str],
    domain2: Sequence[str],
    labels: tuple[int, int],
    seed: int = 0,
) -> pd.DataFrame:
    """A copy in which no row is complete.

    Of the complete rows, `labels[0]` lose domain 2, `labels[1]` lose domain 1 and the others lose
    their label. The two sets grow from opposite ends of one shuffle, so each keeps its rows.
    """
    complete = np.flatnonzero(labeled_pairs(table, target, domain1, domain2))
    if sum(labels) >= len(complete):
        raise TableError(
            f"The table has {len(complete):,} complete rows, too few for {labels[0]:,} + "
            f"{labels[1]:,} labels and some pairs. Choose fewer labels."
        )
    order = np.random.default_rng(seed).permutation(complete)
    set1, pairs, set2 = np.split(order, [labels[0], len(order) - labels[1]])
    hidden = table.copy()
    for rows, names in ((set1, domain2), (set2, domain1), (pairs, [target])):
        chosen = np.zeros(len(table), bool)
        chosen[rows] = True
        for name in names:
            hidden[name] = table[name].mask(chosen)
    return hidden
