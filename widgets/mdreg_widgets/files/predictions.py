"""The table of predictions, as the page and its `predict.py` both write it."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdreg_core.tables.schema import alike
from mdreg_widgets.files.wording import joined


def finite(table: pd.DataFrame) -> pd.DataFrame:
    """The table with a gap for each infinite value."""
    table = table.copy(deep=False)
    for name, column in table.items():
        if column.dtype.kind == "f" and (infinite := np.isinf(column)).any():
            table[name] = column.mask(infinite)
    return table


def predicted_from(shown: NDArray[np.bool_], blocks: int) -> pd.Categorical[str]:
    """Each row's domains in words. Past the first `blocks` flags of a row come shared columns."""
    codes, words = np.zeros(len(shown), np.int32), []
    for code, rows in enumerate(alike(shown, np.arange(len(shown)))):
        domains = [str(at + 1) for at in np.flatnonzero(shown[rows[0], :blocks])]
        if not domains:
            words.append("the shared columns" if shown[rows[0]].any() else "the mean alone")
        elif len(domains) == blocks:
            words.append("both domains" if blocks == 2 else "all domains")
        else:
            words.append(f"domain{'s' * (len(domains) > 1)} {joined(domains)}")
        codes[rows] = code
    return pd.Categorical.from_codes(codes, pd.Index(words))


def with_predictions(
    table: pd.DataFrame,
    target: str,
    outputs: NDArray[np.float64],
    sources: pd.Categorical[str],
    classes: NDArray[Any] | None = None,
) -> pd.DataFrame:
    """The user's rows in their order, with more columns. With `classes`, outputs are chances."""
    added: list[tuple[str, Any]] = [(f"predicted {target}", outputs)]
    if classes is not None:
        added = [(f"predicted {target}", classes[outputs.argmax(axis=1)])]
        names = [str(each).removesuffix(".0" * (classes.dtype.kind == "f")) for each in classes]
        added += [(f"probability of {name}", p) for name, p in zip(names, outputs.T, strict=True)]
    new: dict[str, Any] = {}
    for name, values in [*added, ("predicted from", sources)]:
        while name in table or name in new:
            name += " (new)"
        new[name] = values
    return pd.concat([table, pd.DataFrame(new, index=table.index)], axis="columns")
