"""A sheet of an xlsx file as a grid of cells."""

import io
import re
import zipfile
import zlib
from typing import IO, cast

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from mdreg_widgets.files.layout import HEAD_ROWS, Layout
from mdreg_widgets.files.problems import TableError, check_size
from mdreg_widgets.files.wording import listed, quoted

MAX_UNPACKED_BYTES = 400_000_000
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]{0,99}>')


class Workbook:
    """One sheet of an xlsx file. Formulas give their saved values, and errors are gaps."""

    def __init__(self, data: bytes, sheet: str | None) -> None:
        self.notes: list[str] = []
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                _check_unpacked_size(archive)
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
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
        if sheet is None and len(self.sheets) > 1:
            others = [other for other in self.sheets if other != found.name]
            self.notes.append(f"Read the sheet {quoted(found.name)}, not {listed(others)}.")
        self.head = self._rows[:HEAD_ROWS]

    def body(self, layout: Layout, decimal: str | None) -> tuple[pd.DataFrame, set[str]]:
        """The rows of data, and the decimal marks that their numbers in text suggest."""
        cells = pd.DataFrame(
            self._rows[layout.start :], columns=range(len(self.head[0])), dtype=object
        )
        return cells, set().union(*layout.marks(self.head).values())


def _main_sheet(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first sheet that is more than a cover page."""
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    if not sheets:
        raise TableError("The workbook has no visible sheet.")
    sizes = [sheet.height * sheet.width for sheet in sheets]
    return next(s for s, size in zip(sheets, sizes, strict=True) if 10 * size >= max(sizes))


def _check_unpacked_size(archive: zipfile.ZipFile) -> None:
    size = sum(member.file_size for member in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        raise TableError(
            f"The workbook unpacks to {size / 1e6:,.0f} MB; the limit is "
            f"{MAX_UNPACKED_BYTES / 1e6:.0f} MB. Save the one sheet that you need as CSV."
        )
    # A sheet is loaded as a full rectangle, so one stray cell in a far corner costs gigabytes.
    for member in archive.namelist():
        if re.search(r"worksheets/[^/]+\.xml$", member):
            with archive.open(member) as sheet:
                check_size(*_extent(sheet))


def _extent(sheet: IO[bytes]) -> tuple[int, int]:
    """The last row and column that hold a value. A sheet's own claim counts mere formatting."""
    last_row, columns, rest = 0, {b"A"}, b""
    while chunk := sheet.read(1 << 20):
        text = rest + chunk
        rest = text[-200:]
        if places := _FILLED_CELL.findall(text):
            columns.update(column for column, _ in places)
            last_row = max(last_row, int(places[-1][1]))
    last_column = 0
    for letter in max(columns, key=lambda column: (len(column), column)):
        last_column = 26 * last_column + letter - ord("A") + 1
    return last_row, last_column
