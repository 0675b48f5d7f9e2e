"""Several files as one table with gaps."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from mdreg_widgets.files.cells import text_of
from mdreg_widgets.files.columns import Column
from mdreg_widgets.files.doubts import one_spelling
from mdreg_widgets.files.problems import TableError, check_size
from mdreg_widgets.files.wording import quoted

FILE_COLUMN = "source file"
_TRUTH = {"true": "1", "false": "0", "yes": "1", "no": "0"}
_MOST_STRAYS = 3  # different words among a column's numbers


def stack_tables(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The files' rows in order. Columns and categories are matched whatever the letter case.

    What was changed to make them match is listed in `attrs["notes"]`.
    """
    if len(tables) == 1:
        return next(iter(tables.values()))
    spellings: dict[str, str] = {}
    columns: dict[str, dict[str, pd.Series]] = {}
    rows = 0
    for file, table in tables.items():
        if table.attrs.get("numbered"):
            raise TableError(
                f"{quoted(file)} has no header, and files are matched by their column names. "
                "Give it a row of names.",
                option="header_row",
            )
        placed = table.set_axis(range(rows, rows := rows + len(table)))
        for name in table.columns:
            known = spellings.setdefault(name.casefold(), name)
            parts = columns.setdefault(name if known in table else known, {})
            parts |= {file: placed[name]} if table[name].notna().any() else {}
    check_size(rows, len(columns))
    notes: list[str] = []
    sources = pd.array(list(tables), "str").repeat([*map(len, tables.values())])
    stacked: dict[str, object] = {FILE_COLUMN: sources}
    for name, parts in columns.items():
        alike = _alike(name, parts, notes).values() or [pd.Series([np.nan])]
        stacked[name] = pd.concat(alike).reindex(range(rows)).array
    result = pd.DataFrame(stacked, copy=False)
    result.attrs = {"notes": notes}
    return result


def _alike(name: str, parts: dict[str, pd.Series], notes: list[str]) -> dict[str, pd.Series]:
    """A column is numbers in every file or text in every file, judged by all its cells."""
    texts = {file: part for file, part in parts.items() if part.dtype.kind not in "if"}
    if 0 < len(texts) < len(parts):
        different = max(part.nunique() for file, part in parts.items() if file not in texts)
        most = min(different - 1, _MOST_STRAYS)
        read = {f: Column(name, p.str.lower().map(_TRUTH).fillna(p), ()) for f, p in texts.items()}
        are_numbers = all(not each.is_code and len(each.words) <= most for each in read.values())
        notes += [
            f"{quoted(name)} holds numbers, but {quoted(file)} has "
            f"{quoted(column.first(column.words)[0])} there. "
            + ("Such cells are gaps." if are_numbers else "So it is text in every file.")
            for file, column in read.items()
            if column.words
        ]
        if are_numbers:
            return parts | {
                file: pd.Series(read[file].numbers(part.attrs.get("marks", set())), part.index)
                for file, part in texts.items()
            }
        parts = {file: part.map(text_of, "ignore").astype("str") for file, part in parts.items()}
    if texts and (new := one_spelling(name, [p.dropna().unique() for p in parts.values()], notes)):
        return {file: part.replace(new) for file, part in parts.items()}
    return parts
