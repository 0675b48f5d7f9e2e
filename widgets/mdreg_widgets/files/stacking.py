"""Several files as one table with gaps."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from mdreg_widgets.files.cells import text_of
from mdreg_widgets.files.problems import TableError
from mdreg_widgets.files.wording import quoted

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
