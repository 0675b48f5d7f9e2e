"""A table as a CSV file that is safe to open in a spreadsheet."""

import io

import numpy as np
import pandas as pd

from mdreg_core.numerics.arrays import row_blocks
from mdreg_widgets.figures.to_csv import spreadsheet_text


def to_csv(table: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that would run as a formula gets an apostrophe."""
    file = io.BytesIO()
    file.write((",".join(_field(str(name)) for name in table) + "\r\n").encode("utf-8-sig"))
    for rows in row_blocks(*table.shape):
        columns = [_fields(column) for _, column in table.iloc[rows].items()]
        file.writelines((",".join(row) + "\r\n").encode() for row in zip(*columns, strict=True))
    return file.getvalue()


def _fields(column: pd.Series) -> list[str]:
    codes, distinct = pd.factorize(column)
    if column.dtype.kind in "if":
        texts = [repr(value).removesuffix(".0") for value in distinct.tolist()]
    else:
        texts = [_field(str(value)) for value in distinct.tolist()]
    fields: list[str] = np.array([*texts, ""], dtype=object)[codes].tolist()
    return fields


def _field(text: str) -> str:
    """Always quoted, so that it stays one cell where spreadsheets split at semicolons."""
    return '"' + spreadsheet_text(text).replace('"', '""') + '"'
