"""The numbers behind figures and tables, as one long CSV table."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from mdreg_widgets.figures import marks
from mdreg_widgets.figures.axes import Axis
from mdreg_widgets.figures.drawing import cell_edges, flat_arrays
from mdreg_widgets.figures.words import as_plain

_COLUMNS = ("figure", "basis", "series", "x", "y", "value", "low", "high", "x_error", "y_error")
_PLAIN_NUMBER = re.compile(r"[+-]?[\d.,]+%?")

Record = dict[str, str | float]


def render(items: Iterable[marks.Figure | marks.Table]) -> bytes:
    file = io.StringIO()
    writer = csv.DictWriter(file, _COLUMNS)
    writer.writeheader()
    for item in items:
        records = _figure(item) if isinstance(item, marks.Figure) else _table(item)
        for record in records:
            record |= {"figure": item.title, "basis": item.basis or ""}
            writer.writerow({column: _cell(value) for column, value in record.items()})
    return file.getvalue().encode("utf-8-sig")  # the mark tells Excel that this is UTF-8


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    risky = text.lstrip().startswith(("=", "+", "-", "@")) and not _PLAIN_NUMBER.fullmatch(text)
    return "'" + text if risky else text


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        return spreadsheet_text(as_plain(value).replace("−", "-"))
    return "" if np.isnan(value) else f"{value:.10g}"


def _table(table: marks.Table) -> Iterator[Record]:
    for name, *cells in table.rows:
        for column, cell in zip(table.header[1:], cells, strict=True):
            yield {"series": name, "x": column, "value": cell}


def _figure(figure: marks.Figure) -> Iterator[Record]:
    for mark in figure.marks:
        columns = {name: part for name, part in _columns(mark).items() if part is not None}
        style = getattr(mark, "style", "")
        series = getattr(mark, "label", "") or (style if isinstance(style, str) else "")
        for values in zip(*flat_arrays(*columns.values()), strict=True):
            record: Record = dict(zip(columns, values, strict=True))
            for name, axis in (("x", figure.x), ("y", figure.y)):
                if name in record:
                    record[name] = _category(axis, float(record[name]))
            yield record | {"series": series}


def _category(axis: Axis, position: float) -> str | float:
    named = isinstance(axis.ticks, dict) and not axis.grid
    return axis.labelled_ticks().get(round(position, 9), position) if named else position


def _columns(mark: marks.Mark) -> dict[str, ArrayLike | None]:
    match mark:
        case marks.Line() | marks.Rule() | marks.Handle():
            return {"x": mark.x, "y": mark.y}
        case marks.Points():
            return {"x": mark.x, "y": mark.y, "x_error": mark.x_error, "y_error": mark.y_error}
        case marks.Band():
            return {"x": mark.x, "low": mark.low, "high": mark.high}
        case marks.Bars(horizontal=True):
            return {"y": mark.positions, "x": mark.values, "x_error": mark.error}
        case marks.Bars():
            return {"x": mark.positions, "y": mark.values, "y_error": mark.error}
        case marks.Contours():
            x, y = np.meshgrid(np.asarray(mark.x), np.asarray(mark.y))
            return {"x": x, "y": y, "value": mark.values}
        case marks.Heatmap(shading_only=False):
            counts = np.atleast_2d(mark.values).shape[::-1]
            x, y = np.meshgrid(
                *(
                    np.linspace(*edges, 2 * count + 1)[1::2]
                    for edges, count in zip(cell_edges(mark), counts, strict=True)
                )
            )
            return {"x": x, "y": y, "value": mark.values}
        case _:
            return {}
