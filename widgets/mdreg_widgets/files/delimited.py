"""A CSV or TSV file as a grid of cells."""

import codecs
import csv
import io
import re
import warnings
from _csv import Reader
from itertools import chain, islice
from typing import Any

import chardet
import clevercsv
import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from mdreg_widgets.files.cells import number_of
from mdreg_widgets.files.layout import Layout
from mdreg_widgets.files.problems import TableError, check_size
from mdreg_widgets.files.wording import quoted

SEPARATORS = (",", ";", "\t", "|")
# A table has too few letters to tell one national code page from another: allowed to try,
# detectors read French column names as Chinese. The other code pages are an option.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_OTHER_FORMATS = {
    r"<([?!]|(html|head|body|meta|script|table|div)\b)": "a web page or XML, perhaps a page that "
    "asks you to sign in. Download the table again",
    r'\{\s*"[^"\n]*"\s*:|\[\s*[\[{]': "JSON. Save the table",
}
# A line of running text has words in a row, but no tight separator and no cell that is a number.
_WORDS = re.compile(r"([^\W\d]+,? ){2}\w")
_CELLS = re.compile(r"[,;|]\S|\S\t|(^|[,;|] )-?[\d.]+ ?([,;|]|$)")
csv.field_size_limit(2**31 - 1)


class DelimitedText:
    """CSV or TSV. `head` holds the first rows; `body` parses the rest at the speed of C."""

    def __init__(self, data: bytes, rows: int, encoding: str | None, separator: str | None) -> None:
        self.notes: list[str] = []
        self.sheets: list[str] = []
        if encoding or not data.isascii() or b"\0" in data:
            data = self._decode(data, encoding).removeprefix("\ufeff").replace("\0", "").encode()
        self._data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
        self.separator = separator or _separator_of(self._data[:500_000].decode(errors="ignore"))
        self.head: list[list[object]] = []
        self._lines_before = [0]  # a quoted cell may span lines
        for row in islice(reader := self._rows(), rows):
            if row and row[-1][1:].endswith("\0"):
                raise _unclosed(len(self.head) + 1)
            self.head += [list(row)] * (row != ["\0"])
            self._lines_before.append(reader.line_num)
        self.width = max(map(len, self.head), default=0)
        self._lines = 1 + int(np.count_nonzero(np.frombuffer(self._data, "u1")[:-1] == ord("\n")))
        check_size(self._lines, self.width)

    def _rows(self) -> Reader:
        """A last line is added, which ends up inside any cell that is never closed."""
        lines = io.TextIOWrapper(io.BytesIO(self._data), encoding="utf-8", newline="\n")
        return csv.reader(chain(lines, "\0"), delimiter=self.separator, skipinitialspace=True)

    def blank_lines(self) -> list[int]:
        """The numbers of the rows that have not even a separator."""
        rows = enumerate(self._rows() if re.search(rb"\n *\n", self._data) else (), 1)
        return [number for number, row in rows if row in ([], [""])]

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
        sample, marks = self.head[layout.start :], set().union(*layout.marks.values())
        if not marks and self.separator == ",":
            has_comma = any("," in str(cell) and number_of(cell) for cell in chain(*sample))
            marks = set() if has_comma else {"."}  # here a point is no thousands mark
        # The parser may make numbers only by a proven mark, and where no code would lose digits.
        proven = {decimal} if decimal else marks
        mark = min(proven) if len(proven) == 1 and proven != {self.separator} else "\x01"
        unsure = {at for at in range(self.width) if not layout.marks.get(at)}
        texts = layout.texts | unsure if self._may_hold_codes() else layout.texts
        cells = self._parse(layout, texts, mark)
        # It would respell "true" in a column that starts below the first rows.
        if late := {at for at in unsure - texts if infer_dtype(cells[at]) in ("boolean", "mixed")}:
            cells = self._parse(layout, texts | late, mark)
        if len(cells) < self._lines - self._lines_before[layout.start]:
            self._note_swallowed_rows(cells, layout.start)
        return cells, marks

    def _may_hold_codes(self) -> bool:
        """Whether any cell starts as 007 does, or with 16 digits."""
        data = np.frombuffer(self._data, np.uint8)
        for part in (data[at : at + 200_016] for at in range(0, len(data), 200_000)):
            starts = (part[:-1] == ord(self.separator)) | (part[:-1] <= ord('"'))
            run = part[1:] - ord("0") < 10
            zeros = starts[:-1] & (part[1:-1] == ord("0")) & run[1:]
            for length in (1, 2, 4, 8):
                run = run[:-length] & run[length:]
            if zeros.any() or (starts[: len(run)] & run).any():
                return True
        return False

    def _parse(self, layout: Layout, texts: set[int], decimal: str, spare: int = 0) -> pd.DataFrame:
        """The columns in `texts` as text, and the others as numbers if they can be."""
        stream = io.BytesIO(self._data)
        for _ in range(self._lines_before[layout.start]):
            stream.readline()
        columns = range(self.width + spare)
        gaps: Any = {at: [""] if at in texts else ["", *layout.gaps] for at in columns}
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                return pd.read_csv(
                    stream,
                    names=columns,
                    sep=self.separator,
                    decimal=decimal,
                    dtype=dict.fromkeys(texts, object),
                    keep_default_na=False,
                    na_values=gaps,
                    skip_blank_lines=False,
                    skipinitialspace=f"{self.separator} ".encode() in self._data,  # it is slow
                )
        except pd.errors.ParserError as error:
            if not spare:  # a later row may end in stray separators
                return self._parse(layout, texts, decimal, spare=2)
            if place := re.search(r"in line (\d+)", str(error)):
                raise overflowing_row(layout.start + int(place[1])) from error
            place = re.search(r"at row (\d+)", str(error))
            raise _unclosed(layout.start + 1 + int(place[1] if place else 0)) from error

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


def _unclosed(row: int) -> TableError:
    return TableError(f"Row {row} has a cell that never ends. Close its quotation mark.")


def overflowing_row(row: int) -> TableError:
    return TableError(
        f"Row {row} has more cells than the header. Put quotation marks around a cell that holds "
        "the separator, or choose another separator or header row.",
        option="separator",
    )


def _separator_of(text: str) -> str:
    """The separator of a text that starts like a table. Any other text is refused."""
    for start, what in _OTHER_FORMATS.items():
        if re.match(rf"\s*(?:{start})", text, re.I):
            raise TableError(f"This is {what} as CSV or xlsx.")
    text = re.sub(r'"[^"]*"', lambda cell: cell[0] if len(cell[0]) < 20 else '"x"', text)
    lines = [line for line in text.split("\n", 200)[:200] if line.strip()]
    prose = [line for line in lines if not _CELLS.search(line) and _WORDS.search(line[:200])]
    if 2 * len(prose) > len(lines):
        raise TableError("This is running text: its lines are not cut into cells.", "separator")
    sample = "\n".join(lines[:80][-30:-1] or lines)[:50_000]  # the least likely to be titles
    if len(present := [separator for separator in SEPARATORS if separator in sample]) == 1:
        return present[0]
    # Other punctuation would be tried as an escape character, which spreadsheets never write.
    sample = re.sub(r"[^\w\s,;|.\":/+-]", "x", sample)
    dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS) if sample else None
    if dialect is None and present:
        raise TableError("The separator between cells is unclear. Choose it.", option="separator")
    return (dialect and dialect.delimiter) or "\x1f"  # a single column: never split
