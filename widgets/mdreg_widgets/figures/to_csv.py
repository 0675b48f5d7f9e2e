"""The numbers behind figures and tables, as one long CSV table."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

import numpy as np

from mdreg_widgets.figures.scene import Figure, Scene, Table
from mdreg_widgets.figures.series import series_of
from mdreg_widgets.figures.words import as_plain

_COLUMNS = (
    *("figure", "basis", "series", "x", "y", "value", "low", "high", "x_error", "y_error"),
    *("kind", "x_axis", "y_axis", "settings"),
)
_HARMLESS = re.compile(r"[+-]?[\d.,]+%?|[-+/]+")

Record = dict[str, str | float]


def render(scenes: Iterable[Scene]) -> bytes:
    file = io.StringIO()
    writer = csv.DictWriter(file, _COLUMNS)
    writer.writeheader()
    for scene in scenes:
        for item in scene.items:
            shared = {"figure": item.title, "basis": item.basis or "", "settings": scene.query}
            texts = {column: _cell(text) for column, text in shared.items()}
            for record in _figure(item) if isinstance(item, Figure) else _table(item):
                writer.writerow(texts | {column: _cell(part) for column, part in record.items()})
    return file.getvalue().encode("utf-8-sig")  # the mark tells Excel that this is UTF-8


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    risky = text.lstrip().startswith(("=", "+", "-", "@")) and not _HARMLESS.fullmatch(text)
    return "'" + text if risky else text


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        return spreadsheet_text(as_plain(value).replace("−", "-"))
    return "" if np.isnan(value) else f"{value:.10g}"


def _table(table: Table) -> Iterator[Record]:
    for row, (name, *cells) in enumerate(table.rows):
        values = table.values[row] if len(table.values) else [np.nan] * len(cells)
        for column, cell, value in zip(table.header[1:], cells, values, strict=True):
            true = cell if np.isnan(value) else value
            yield {"series": name, "x": column, "value": true, "kind": "table"}


def _figure(figure: Figure) -> Iterator[Record]:
    for mark in figure.marks:
        if series := series_of(mark, figure):
            shared: Record = {"kind": series.kind, "basis": series.basis or ""}
            shared |= {"x_axis": figure.x.title, "y_axis": figure.y.title}
            columns = {name: series.readable(name) for name in series.columns}
            for name, *values in zip(series.row_names(), *columns.values(), strict=True):
                yield shared | dict(zip(columns, values, strict=True)) | {"series": name}
