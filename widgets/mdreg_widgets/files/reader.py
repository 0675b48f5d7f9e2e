"""`read_table`: a CSV, TSV or xlsx file, as people save it, to a DataFrame."""

from collections import Counter
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TypedDict, Unpack

import numpy as np
import pandas as pd

from mdreg_widgets.files.cells import number_of, text_of
from mdreg_widgets.files.columns import convert_columns
from mdreg_widgets.files.delimited import SEPARATORS, DelimitedText, overflowing_row
from mdreg_widgets.files.doubts import suspected_codes
from mdreg_widgets.files.footer import footer_start
from mdreg_widgets.files.layout import HEAD_ROWS, Layout
from mdreg_widgets.files.problems import TableError
from mdreg_widgets.files.wording import counted, listed, quoted
from mdreg_widgets.files.workbook import Workbook

Source = DelimitedText | Workbook
_FILLER = 4  # this many empty rows at the end are left over from a spreadsheet


class ReadOptions(TypedDict, total=False):
    """What the reader works out for itself unless it is told."""

    sheet: str  # a workbook's sheet, by name
    header_row: int  # counted from 1; 0 for no header
    separator: str
    decimal: str  # "." or ","
    encoding: str
    missing: Sequence[str]  # further marks for a gap, such as "-200"
    strays_are_gaps: bool  # a few words in a column of numbers are gaps
    keep_empty_rows: bool  # as rows of gaps, so that later rows keep their place


def read_table(path: str | PathLike[str], **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """Read the table in a CSV, TSV or xlsx file.

    Numbers come back as numbers and gaps as NaN. All else, dates included, is text. Whatever was
    skipped or assumed is listed in `frame.attrs["notes"]`. A file that is ambiguous or is no table
    raises a `ValueError` that names the cause; `ReadOptions` lists the ways to settle it.
    """
    return parse_table(Path(path).read_bytes(), **options)


def parse_table(data: bytes, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """`read_table` for a file that is held in memory."""
    _check_options(options)
    source = _open(data, options)
    try:
        return _table_in(source, options)
    except TableError as error:
        error.sheets = source.sheets
        raise


def _table_in(source: Source, options: ReadOptions) -> pd.DataFrame:
    layout = Layout(source.head, options.get("header_row"))
    cells, marks = source.body(layout, options.get("decimal"))
    cells.index += layout.start + 1  # messages count rows as a spreadsheet does
    filled, repeated = _is_filled(cells), _repeated_headers(cells, source, layout)
    end = footer_start(cells, np.flatnonzero(filled), marks)
    notes = source.notes + _layout_notes(source, layout, cells[end:][filled[end:]])
    if repeated.any():
        notes.append(f"Skipped {counted(repeated.sum(), 'row')} where the header comes again.")
    if not (kept := (filled & ~repeated)[:end]).any():
        raise TableError("The file has no rows of data below its header.", option="header_row")
    if options.get("keep_empty_rows") and not filled[:end].all():
        empty = ~(filled | cells.index.isin(source.blank_lines()))[:end]
        last = empty[end - kept[::-1].argmax() :]
        last &= end == len(cells) and last.sum() < _FILLER
        kept |= empty
    cells = cells[: kept.sum()] if kept[: kept.sum()].all() else cells[:end][kept]

    names = _column_names(source, layout, cells)
    missing = options.get("missing", ())
    frame, column_notes = convert_columns(
        cells[list(names)],
        list(names.values()),
        decimal=options.get("decimal"),
        likely_marks=marks,
        likely_gaps=layout.gaps,
        missing=[missing] if isinstance(missing, str) else [str(mark) for mark in missing],
        strays_are_gaps=options.get("strays_are_gaps", False),
    )
    frame.attrs = {
        "notes": notes + column_notes + suspected_codes(frame),
        "sheets": source.sheets,
        "marks": marks,
        "numbered": layout.header is None,
    }
    return frame


def _check_options(options: ReadOptions) -> None:
    if unknown := sorted(options.keys() - ReadOptions.__annotations__.keys()):
        known = ", ".join(ReadOptions.__annotations__)
        raise TypeError(f"There is no option {listed(unknown)}; the options are {known}.")
    for name, allowed in (("decimal", (".", ",")), ("separator", (*SEPARATORS, " "))):
        if options.get(name) not in (None, *allowed):
            raise TableError(f"{name} must be one of {allowed}, not {options.get(name)!r}.", name)


def _open(data: bytes, options: ReadOptions) -> Source:
    """Tell the format from the content, since files are often misnamed."""
    head_rows = HEAD_ROWS + max(options.get("header_row") or 0, 0)
    if data.startswith(b"PK\x03\x04"):
        return Workbook(data, head_rows, options.get("sheet"))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise TableError(
            "This is an old .xls workbook, or one with a password. Save it as plain xlsx or CSV."
        )
    if not data:
        raise TableError("The file is empty.")
    return DelimitedText(data, head_rows, options.get("encoding"), options.get("separator"))


def _is_filled(cells: pd.DataFrame) -> np.ndarray:
    """Which rows hold anything, looking at no more cells than it takes."""
    filled = np.zeros(len(cells), bool)
    for _, column in sorted(cells.items(), key=lambda item: item[1].dtype.kind not in "if"):
        if column.dtype.kind in "if":
            filled |= ~np.isnan(column.to_numpy())
        elif not filled.all():
            codes, distinct = pd.factorize(np.asarray(column)[~filled])
            filled[~filled] = np.array([*map(bool, map(text_of, distinct)), False])[codes]
    return filled


def _repeated_headers(cells: pd.DataFrame, source: Source, layout: Layout) -> np.ndarray:
    """Files that were pasted together each bring their header."""
    header = [] if layout.header is None else source.head[layout.header]
    names = {at: cell for at, cell in enumerate(header) if text_of(cell) and not number_of(cell)}
    possible = len(names) > 1 and all(cells[at].dtype.kind not in "if" for at in names)
    same = np.full(len(cells), possible)
    for at, name in names.items() if possible else ():
        same[same] = np.asarray(cells[at])[same] == name
    return same


def _column_names(source: Source, layout: Layout, cells: pd.DataFrame) -> dict[int, str]:
    """A different name for each column that has a name or a value, by position."""
    row = [] if layout.header is None else source.head[layout.header]
    header = [" ".join(text_of(cell).split()) for cell in row]
    unnamed = [at for at in range(cells.shape[1]) if at >= len(header) or not header[at]]
    filled = {at: _is_filled(cells[[at]]) for at in unnamed}
    width = len(header) or Counter(map(len, source.head[layout.start :])).most_common(1)[0][0]
    is_short = len(header) > 1 and all(len(row) != width for row in source.head[layout.start :])
    if is_short and width in filled and filled[width].any() and cells[0].is_unique:
        header, width = ["row", *header], width + 1  # as R writes row names
    for at in unnamed:
        if at >= width and filled[at].any():
            raise overflowing_row(int(cells.index[filled[at]][0]))

    names: dict[int, str] = {}
    taken: set[str] = set()
    for at in range(width):
        given = header[at] if header else ""
        if given or (at in filled and filled[at].any()):
            name = stem = given or f"column {at + 1}"
            copy = 1
            while name in taken or (name != given and name in header):
                copy += 1
                name = f"{stem} ({copy})"
            names[at] = name
            taken.add(name)
    return names


def _layout_notes(source: Source, layout: Layout, footer: pd.DataFrame) -> list[str]:
    def skipped(rows: Sequence[Sequence[object]], where: str) -> list[str]:
        texts = [text for row in rows if (text := " ".join(map(text_of, row)).strip())]
        if not texts:
            return []
        return [f"Skipped {counted(len(texts), 'row')} {where}, from {quoted(texts[0])}."]

    if layout.header is None:
        notes = ["Found no header, so the columns are numbered."]
        notes += skipped(source.head[: layout.start], "above the table")
    else:
        notes = skipped(source.head[: layout.header], "above the header")
        notes += skipped(source.head[layout.header + 1 : layout.start], "below the header")
    return notes + skipped(footer.to_numpy(dtype=object).tolist(), "below the table")
