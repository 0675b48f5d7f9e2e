"""A file's bytes as a grid of cells, from delimited text or from a workbook."""

import codecs
import csv
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Collection
from itertools import islice
from typing import IO, cast

import chardet
import clevercsv
import numpy as np
import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from mdreg_widgets.files.problems import (
    MAX_UNPACKED_BYTES,
    TableError,
    check_size,
    listed,
    quoted,
)

HEAD_ROWS = 300
SEPARATORS = (",", ";", "\t", "|")
# A table has too few letters to tell one national code page from another: allowed to try,
# detectors read French column names as Chinese. The other code pages are an option.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]{0,99}>')


class DelimitedText:
    """CSV or TSV. `head` holds the first rows; `body` parses the rest at the speed of C."""

    def __init__(self, data: bytes, encoding: str | None, separator: str | None) -> None:
        self.notes: list[str] = []
        self.sheets: list[str] = []
        text = self._decode(data, encoding).removeprefix("\ufeff").replace("\0", "")
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.separator = separator or _separator_of(text)
        self._data = text.encode()
        lines = csv.reader(self._lines(), delimiter=self.separator, skipinitialspace=True)
        self.head: list[list[object]] = []
        self._lines_before = [0]  # a quoted cell may span lines
        try:
            for row in islice(lines, HEAD_ROWS):
                self.head.append(list(row))
                self._lines_before.append(lines.line_num)
        except csv.Error as error:
            raise TableError(
                f"Row {len(self.head) + 1} has a cell that never ends. Close its quotation mark."
            ) from error
        self.width = max(map(len, self.head), default=0)
        check_size(self._data.count(b"\n"), self.width)

    def _lines(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self._data), encoding="utf-8", newline="\n")

    def _decode(self, data: bytes, encoding: str | None) -> str:
        name = encoding or chardet.detect(
            data, max_bytes=len(data), include_encodings=_ENCODINGS, no_match_encoding=None
        ).get("encoding")
        if name is None:
            raise TableError(
                "This is not a CSV, TSV or xlsx file, or its encoding is an unusual one. "
                "Choose the encoding, or save the table as CSV UTF-8 or xlsx.",
                option="encoding",
            )
        try:
            text = data.decode(name)
        except (UnicodeError, LookupError) as error:
            raise TableError(
                f"The file is not text in {name}. Choose its encoding, "
                "or save it as CSV UTF-8 or xlsx.",
                option="encoding",
            ) from error
        guessed = encoding is None and codecs.lookup(name).name == "cp1252"
        if guessed and (word := re.search(r"\w{0,20}[^\x00-\x7f]+\w*", text[:100_000])):
            self.notes.append(
                f"Read as Western European text. If {quoted(word[0])} looks wrong, "
                "choose another encoding."
            )
        return text

    def has_leading_zeros(self) -> bool:
        """Whether any cell may start as 007 does."""
        data = np.frombuffer(self._data, np.uint8)
        zeros = np.flatnonzero((data[1:-1] == ord("0")) & (data[2:] - ord("0") < 10))
        return bool(np.isin(data[zeros], list(f'\n" {self.separator}'.encode())).any())

    def body(self, start: int, floats: Collection[int], decimal: str) -> pd.DataFrame:
        """The rows from `start` on, as text; the columns in `floats` as numbers if they can be."""
        stream = io.BytesIO(self._data)
        for _ in range(self._lines_before[start]):
            stream.readline()
        # Two spare columns let a later row end in stray separators.
        width = self.width + 2
        first_line = (self.separator.join(map(str, range(width))) + "\n").encode()
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                cells = pd.read_csv(
                    io.BytesIO(first_line + stream.read()),
                    sep=self.separator,
                    decimal=decimal,
                    dtype={str(column): object for column in range(width) if column not in floats},
                    keep_default_na=False,
                    na_values=[""],
                    skip_blank_lines=False,
                    skipinitialspace=True,
                )
        except pd.errors.ParserError as error:
            if place := re.search(r"in line (\d+)", str(error)):
                raise overflowing_row(start + int(place[1]) - 1) from error
            place = re.search(r"at row (\d+)", str(error))
            raise TableError(
                f"{f'Row {start + int(place[1])}' if place else 'A row'} has a cell that never "
                "ends. Close its quotation mark."
            ) from error
        return cells.set_axis(range(width), axis="columns")


def overflowing_row(row: int) -> TableError:
    return TableError(
        f"Row {row} has more cells than the header. Put quotation marks around a cell that holds "
        "the separator, or choose another separator or header row.",
        option="separator",
    )


def _separator_of(text: str) -> str:
    # The last lines of the sample are the least likely to be titles.
    lines = [line for line in text[:200_000].split("\n")[:80] if line.strip()]
    sample = "\n".join(lines[:-1] or lines)[:50_000]
    # Other punctuation would be tried as an escape character, which spreadsheets never write.
    sample = re.sub(r"[^\w\s,;|.\":/+-]", "x", sample)
    dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS) if sample else None
    if dialect is None and any(separator in sample for separator in SEPARATORS):
        raise TableError("The separator between cells is unclear. Choose it.", option="separator")
    return (dialect and dialect.delimiter) or "\x1f"  # a single column: never split


class Workbook:
    """One sheet of an xlsx file. Formulas give their saved values, and errors are gaps."""

    separator = None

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
        self.width = max(map(len, self.head), default=0)

    def has_leading_zeros(self) -> bool:
        return True

    def body(self, start: int, floats: Collection[int], decimal: str) -> pd.DataFrame:
        """The rows from `start` on. A workbook's cells carry their own types."""
        return pd.DataFrame(self._rows[start:], columns=range(self.width), dtype=object)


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


Source = DelimitedText | Workbook


def open_source(
    data: bytes, *, sheet: str | None, encoding: str | None, separator: str | None
) -> Source:
    """Tell the format from the content, since files are often misnamed."""
    if data.startswith(b"PK\x03\x04"):
        return Workbook(data, sheet)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise TableError(
            "This is an old .xls workbook, or one with a password. Save it as plain xlsx or CSV."
        )
    if not data:
        raise TableError("The file is empty.")
    return DelimitedText(data, encoding, separator)
