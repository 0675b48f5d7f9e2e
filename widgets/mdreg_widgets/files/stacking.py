"""Several files as one table with gaps, and a complete table cut into the three sets."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from mdreg_widgets.files.cells import text_of
from mdreg_widgets.files.problems import TableError, quoted

FILE_COLUMN = "source file"


def stack_tables(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The files' rows in order, with columns matched by name, whatever the letter case."""
    if len(tables) == 1:
        return next(iter(tables.values()))
    spellings: dict[str, str] = {}
    parts = []
    for file, table in tables.items():
        if table.attrs.get("numbered"):
            raise TableError(
                f"{quoted(file)} has no header, and files are matched by their column names. "
                "Give it a row of names.",
                option="header_row",
            )
        names = {name: spellings.get(name.casefold(), name) for name in table.columns}
        parts.append(table.rename(columns={k: v for k, v in names.items() if v not in table}))
        spellings = {name.casefold(): name for name in table.columns} | spellings
    stacked = pd.concat(parts, ignore_index=True)
    for name in stacked.columns[stacked.dtypes == "object"]:
        # A column of numbers in one file and of text in another is text.
        stacked[name] = stacked[name].map(text_of, na_action="ignore")
    if FILE_COLUMN not in stacked:
        stacked.insert(0, FILE_COLUMN, np.repeat(list(tables), [len(part) for part in parts]))
    stacked.attrs = {}
    return stacked


def labeled_pairs(
    table: pd.DataFrame, target: str, domain1: Sequence[str], domain2: Sequence[str]
) -> "pd.Series[bool]":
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
