"""A sheet of an xlsx file as a grid of cells."""

import io
import re
import zipfile
import zlib
from bisect import bisect_left
from functools import partial
from itertools import accumulate, pairwise
from typing import IO, cast

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from mdreg_widgets.files.layout import Layout
from mdreg_widgets.files.problems import TableError, check_size
from mdreg_widgets.files.wording import listed, quoted

MAX_UNPACKED_BYTES = 400_000_000
_LONGEST_STEP = 10  # between two rows or columns with values, in a sheet that is closed up
_PLACE = re.compile(rb' r="([A-Z]{0,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]{0,99}>')


class Workbook:
    """One sheet of an xlsx file. Formulas give their saved values, and errors are gaps."""

    def __init__(self, data: bytes, head_rows: int, sheet: str | None) -> None:
        self.notes: list[str] = []
        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(_closed_up(data)))
            self.sheets = [
                each.name
                for each in book.sheets_metadata
                if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
            ]
            if sheet is not None and sheet not in book.sheet_names:
                raise TableError(
                    f"There is no sheet {quoted(sheet)}, only {listed(self.sheets)}.", "sheet"
                )
            found = _main_sheet(book, self.sheets if sheet is None else [sheet])
            self._rows = cast(list[list[object]], found.to_python(skip_empty_area=False))
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, CalamineError) as error:
            raise TableError(
                "This is not an xlsx workbook, or it is damaged. Save it again as xlsx or CSV."
            ) from error
        except BaseException as error:
            if type(error).__name__ != "PanicException":  # Rust's, which cannot be imported
                raise
            raise TableError(
                "A cell's value does not fit its format, such as a huge number formatted as a "
                "date. Correct it, or save the sheet as CSV."
            ) from error
        if sheet is None and len(self.sheets) > 1:
            others = [other for other in self.sheets if other != found.name]
            self.notes.append(f"Read the sheet {quoted(found.name)}, not {listed(others)}.")
        self.head = self._rows[:head_rows]

    def body(self, layout: Layout, decimal: str | None) -> tuple[pd.DataFrame, set[str]]:
        """The rows of data, and the decimal marks that their numbers in text suggest."""
        rows, columns = self._rows[layout.start :], range(len(self.head[0]))
        cells = pd.DataFrame(rows, columns=columns, dtype=object)
        return cells, set().union(*layout.marks.values())

    def blank_lines(self) -> list[int]:
        return []


def _main_sheet(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first sheet that is more than a cover page."""
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    if not sheets:
        raise TableError("The workbook has no visible sheet.")
    sizes = [sheet.height * sheet.width for sheet in sheets]
    return next(s for s, size in zip(sheets, sizes, strict=True) if 10 * size >= max(sizes))


def _closed_up(data: bytes) -> bytes:
    """Shorten long runs of empty rows and columns, since a sheet is loaded as a full rectangle."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    size = sum(member.file_size for member in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        raise TableError(
            f"The workbook unpacks to {size / 1e6:,.0f} MB; the limit is "
            f"{MAX_UNPACKED_BYTES / 1e6:.0f} MB. Save the one sheet that you need as CSV."
        )
    moved = {}
    for name in filter(re.compile(r"worksheets/[^/]+\.xml$").search, archive.namelist()):
        old = _places(archive.open(name))
        new = [[0, *accumulate(min(b - a, _LONGEST_STEP) for a, b in pairwise(o))] for o in old]
        check_size(new[0][-1], new[1][-1])
        if old[0][-1] * old[1][-1] > 2 * new[0][-1] * new[1][-1] + 10_000:
            moved[name] = _PLACE.sub(partial(_moved, old, new), archive.read(name))
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as closed:
        for name in archive.namelist() if moved else ():
            closed.writestr(name, moved.get(name) or archive.read(name))
    return copy.getvalue() if moved else data


def _places(sheet: IO[bytes]) -> list[list[int]]:
    """0 and the rows that hold a value, then the columns. A sheet's own claim counts formatting."""
    rows, columns, text = {b"0"}, {b""}, b""
    while chunk := sheet.read(1 << 20):
        places = _FILLED_CELL.findall(text := text[-200:] + chunk)
        columns |= {column for column, _ in places}
        rows |= {row for _, row in places}
    return [sorted(map(int, rows)), sorted(map(_column_number, columns))]


def _moved(old: list[list[int]], new: list[list[int]], place: re.Match[bytes]) -> bytes:
    found = zip(old, new, (int(place[2]), _column_number(place[1])), strict=True)
    (row, column), letters = (n[bisect_left(o, at, hi=len(o) - 1)] for o, n, at in found), b""
    while column:
        column, digit = divmod(column - 1, 26)
        letters = bytes([ord("A") + digit]) + letters
    return b' r="%s%d"' % (letters, row)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(letters[::-1]))
