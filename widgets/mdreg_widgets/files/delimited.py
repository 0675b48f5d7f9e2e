"""A CSV or TSV file as a grid of cells."""

import codecs
import csv
import io
import re
import warnings
from collections.abc import Collection
from itertools import chain, islice

import chardet
import clevercsv
import numpy as np
import pandas as pd

from mdreg_widgets.files.cells import number_of
from mdreg_widgets.files.layout import HEAD_ROWS, Layout
from mdreg_widgets.files.problems import TableError, check_size
from mdreg_widgets.files.wording import quoted

SEPARATORS = (",", ";", "\t", "|")
# A table has too few letters to tell one national code page from another: allowed to try,
# detectors read French column names as Chinese. The other code pages are an option.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


class DelimitedText:
    """CSV or TSV. `head` holds the first rows; `body` parses the rest at the speed of C."""

    def __init__(self, data: bytes, encoding: str | None, separator: str | None) -> None:
        self.notes: list[str] = []
        self.sheets: list[str] = []
        text = self._decode(data, encoding).removeprefix("\ufeff").replace("\0", "")
        text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n") + "\n"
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
        if encoding is None and codecs.lookup(name).name == "cp1252" and not text.isascii():
            letters = dict.fromkeys(re.findall(r"[^\x00-\x7f]", text))
            self.notes.append(
                f"Read as Western European text, with the characters {quoted(' '.join(letters))}. "
                "If those look wrong, choose another encoding."
            )
        return text

    def body(self, layout: Layout, decimal: str | None) -> tuple[pd.DataFrame, set[str]]:
        """The rows of data, and the decimal marks that they suggest."""
        sample, shown = self.head[layout.start :], layout.marks(self.head)
        marks = set().union(*shown.values())
        if not marks and self.separator == ",":
            has_comma = any("," in str(cell) and number_of(cell) for cell in chain(*sample))
            marks = set() if has_comma else {"."}  # here a point is no thousands mark
        mark = decimal or ("," if marks == {","} else ".")
        # The parser may make numbers only where the mark is proven and no code would lose digits.
        floats = [at for at in shown if shown[at] == {mark}]
        whole = [
            at
            for at in shown
            if not shown[at] and all(len(str(row[at])) < 12 for row in sample if at < len(row))
        ]
        if whole and marks == {mark} and not self._has_leading_zeros():
            floats += whole
        if mark == self.separator:
            floats = []
        return self._parse(layout.start, floats, mark if floats else "."), marks

    def _has_leading_zeros(self) -> bool:
        """Whether any cell may start as 007 does."""
        data = np.frombuffer(self._data, np.uint8)
        zeros = np.flatnonzero((data[1:-1] == ord("0")) & (data[2:] - ord("0") < 10))
        return bool(np.isin(data[zeros], list(f'\n" {self.separator}'.encode())).any())

    def _parse(self, start: int, floats: Collection[int], decimal: str) -> pd.DataFrame:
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
        if len(cells) < self._data.count(b"\n") - self._lines_before[start]:
            self._note_swallowed_rows(cells, start)
        return cells.set_axis(range(width), axis="columns")

    def _note_swallowed_rows(self, cells: pd.DataFrame, start: int) -> None:
        """Two stray quotation marks make one valid cell of all the rows between them."""
        for _, column in cells.select_dtypes(exclude="number").items():
            for row, cell in enumerate(column, start + 1):
                if isinstance(cell, str) and self.separator in cell.partition("\n")[2]:
                    self.notes.append(
                        f"A quoted cell in row {row} spans several lines: {quoted(cell)}. If they "
                        "are rows of their own, remove its quotation mark."
                    )
                    return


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
