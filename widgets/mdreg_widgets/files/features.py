"""A table's columns as plain numbers, for the scripts that the first release's page wrote."""

import numpy as np
import pandas as pd

MAX_CATEGORIES = 30


def encode(columns: pd.DataFrame) -> pd.DataFrame:
    """Numbers stay as they are, and each category of a text column becomes a column of 0 and 1.

    Gaps stay gaps, and infinite values become gaps. Only the `MAX_CATEGORIES` most common
    categories get a column, so the rarer ones count as one.
    """
    names, values = [], []
    for name, column in columns.items():
        if column.dtype.kind in "if":
            numbers = column.to_numpy(float)
            names.append(str(name))
            values.append(np.where(np.isfinite(numbers), numbers, np.nan))
            continue
        codes, categories = pd.factorize(column, sort=True)
        counts = np.bincount(codes[codes >= 0], minlength=len(categories))
        for code in np.sort(np.argsort(-counts, kind="stable")[:MAX_CATEGORIES]):
            names.append(f"{name} = {categories[int(code)]}")
            values.append(np.where(codes < 0, np.nan, codes == code))
    matrix = np.array(values).reshape(len(names), len(columns)).T
    return pd.DataFrame(matrix, columns=names, index=columns.index, copy=False)
