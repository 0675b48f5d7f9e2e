"""Columns of cells as columns of numbers or of text.

A column is judged whole, and with its neighbours: they show whether 1,234 is a thousand or
about one, and which word marks a gap.
"""

import re
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdreg_widgets.files.cells import MISSING_MARKS, PLAIN_NUMBER, marks_shown, number_of, text_of
from mdreg_widgets.files.problems import TableError
from mdreg_widgets.files.wording import listed, quoted

# 007 and 12345678901234567 are codes: as numbers they would lose digits.
_CODE = re.compile(r"^(?:0\d+|\d{16,})$", re.MULTILINE)
# These are gaps among numbers, but may be categories (North America, no garage) among text.
_ALSO_WORDS = frozenset({"na", "none", "missing", "-", "--"})


class Column:
    """One column's distinct cells, sorted into gaps, numbers and words."""

    def __init__(self, name: str, cells: pd.Series, missing: Collection[str]) -> None:
        self.name, self._rows = name, cells.index
        self.gaps: set[str] = set()  # the marks that it uses
        self.words: list[int] = []  # positions among the distinct cells
        self.is_code = self.has_plus = False
        self.percentages: list[int] = []
        self.shown_marks: set[str] = set()  # the decimal marks that some cell proves
        self._codes: NDArray[np.intp] | slice = slice(None)
        self._cells: NDArray[np.object_] = np.empty(0, object)
        if cells.dtype.kind in "if":
            self._point = self._comma = cells.to_numpy(float)
        else:
            self._codes, distinct = pd.factorize(cells.to_numpy(object), use_na_sentinel=True)
            # A gap's code is −1, which picks this last entry.
            self._cells = np.append(distinct, [""])
            values = np.full((len(self._cells), 2), np.nan)
            self._point, self._comma = values.T
            self._read_each(values, self._read_plain(values), missing)
            self.is_code &= not self.shown_marks
            self.absorb_gap_word()

    def _read_plain(self, values: NDArray[np.float64]) -> list[int]:
        """Read in bulk the numbers that leave no doubt, and return the other cells' positions."""
        cells = self._cells[:-1]
        typed = np.array([type(cell) is float for cell in cells], bool)
        plain = np.array(
            [type(cell) is str and bool(PLAIN_NUMBER.fullmatch(cell)) for cell in cells], bool
        )
        text = "\n".join(cells[plain])
        values[:-1][typed] = cells[typed].astype(float)[:, None]
        values[:-1][plain] = np.array(text.replace(",", ".").split(), float)[:, None]
        self.shown_marks = {mark for mark in ".," if mark in text}
        self.is_code = _CODE.search(text) is not None
        return [int(at) for at in np.flatnonzero(~(typed | plain))]

    def _read_each(
        self, values: NDArray[np.float64], positions: list[int], missing: Collection[str]
    ) -> None:
        for at in positions:
            cell = self._cells[at]
            if (number := number_of(cell)) is not None:
                values[at] = number
                self.shown_marks |= marks_shown([number])
                if "%" in str(cell):
                    self.percentages.append(at)
            elif (text := text_of(cell).lower()) in MISSING_MARKS or text in missing:
                self.gaps.add(text)
            else:
                self.words.append(at)
                self.has_plus |= text == "+"
                if len(self.words) > 100 + len(self._cells) // 20:
                    values[:] = np.nan  # plainly text, so spare the other cells
                    return

    def absorb_gap_word(self, known: Collection[str] = ()) -> None:
        """One lone word among many different numbers is this file's mark for a gap.

        Among few numbers it may be a category, unless it is `known` from another column.
        """
        words = {text_of(self._cells[at]).lower() for at in self.words}
        if len(words) != 1 or re.search(r"\d", min(words)):
            return
        if self._distinct_numbers > (0 if min(words) in known else 10):
            self.gaps |= words
            self.words = []

    @property
    def _distinct_numbers(self) -> int:
        return int((~np.isnan(self._point) | ~np.isnan(self._comma)).sum())

    @property
    def has_gaps(self) -> bool:
        return bool((np.isnan(self._point) & np.isnan(self._comma))[self._codes].any())

    @property
    def is_mostly_numbers(self) -> bool:
        return self._distinct_numbers > 2 * len(self.words) and not self.is_code

    @property
    def is_numbers(self) -> bool:
        return not self.words and not self.is_code

    def first(self, positions: Iterable[int]) -> tuple[str, int]:
        """The text and the row of the first cell that is one of these distinct cells."""
        at = min(positions)
        return text_of(self._cells[at]), int(self._rows[int(np.argmax(self._codes == at))])

    def numbers(self, file_marks: set[str]) -> NDArray[np.float64]:
        """The values, by the column's own decimal mark, or else by the file's."""
        marks = self.shown_marks or file_marks
        unclear = np.flatnonzero((self._point < self._comma) | (self._point > self._comma))
        if len(unclear) and len(marks) != 1:
            text, row = self.first(unclear)
            raise TableError(
                f"{quoted(text)} in row {row}, column {quoted(self.name)}, could be "
                f"{self._point[unclear[0]]:.15g} or {self._comma[unclear[0]]:.15g}, and the rest "
                "of the file does not settle it. Choose the decimal mark.",
                option="decimal",
            )
        usual, other = (self._comma, self._point) if marks == {","} else (self._point, self._comma)
        return np.where(np.isnan(usual), other, usual)[self._codes]

    def texts(self, gaps: Collection[str]) -> NDArray[np.object_]:
        texts = [text_of(cell) for cell in self._cells]
        kept = np.array([None if text.lower() in gaps else text for text in texts], dtype=object)
        return kept[self._codes]


def convert_columns(
    cells: pd.DataFrame,
    names: Sequence[str],
    *,
    decimal: str | None,
    likely_marks: set[str],
    missing: Collection[str],
    strays_are_gaps: bool,
) -> tuple[pd.DataFrame, list[str]]:
    """The typed table, and notes on it. The index of `cells` holds the file's row numbers."""
    named_gaps = {mark.strip().lower() for mark in missing}
    columns = [
        Column(name, cells[at], named_gaps) for name, at in zip(names, cells.columns, strict=True)
    ]
    known = set().union(*(column.gaps for column in columns if column.is_numbers))
    for column in columns:
        column.absorb_gap_word(known)
    numeric = [c for c in columns if c.is_numbers or (strays_are_gaps and c.is_mostly_numbers)]
    marks = set().union(*(column.shown_marks for column in numeric)) or likely_marks
    gaps = set().union(*(column.gaps for column in numeric))
    codes = [n.point or n.comma or 0 for mark in named_gaps if (n := number_of(mark))]

    notes = []
    if learned := sorted(gaps - MISSING_MARKS - named_gaps):
        notes.append(f"Read {listed(learned)} as a gap.")
    # Among text, NA is a gap unless the numbers show that this file writes its gaps another way.
    unsettled = set() if any(column.has_gaps for column in numeric) else {"na", "-", "--"}
    text_gaps = (MISSING_MARKS - _ALSO_WORDS) | gaps | named_gaps | unsettled
    table: dict[str, pd.Series] = {}
    for column in columns:
        if column in numeric:
            if decimal:
                column.shown_marks = {decimal}
            values = column.numbers(marks)
            values[np.isin(values, codes)] = np.nan
            if column.percentages:
                text, row = column.first(column.percentages)
                notes.append(
                    f"Read percentages in {quoted(column.name)} as fractions of 1, "
                    f"from {quoted(text)} in row {row}."
                )
            whole = bool(np.all(np.abs(values) < 2**53) and np.all(values % 1 == 0))
            table[column.name] = pd.Series(values.astype(np.int64) if whole else values)
        else:
            signs = {"-", "--"} - named_gaps if column.has_plus else set()  # as in a test result
            if assumed := sorted(column.gaps & unsettled - named_gaps - signs):
                notes.append(
                    f"Read {quoted(assumed[0].upper())} in {quoted(column.name)} as a gap."
                )
            table[column.name] = pd.Series(column.texts(text_gaps - signs)).infer_objects()
        if column.words and column.is_mostly_numbers:
            text, row = column.first(column.words)
            outcome = (
                "Such cells are gaps."
                if strays_are_gaps
                else "So the column is text. Correct the cell, or read words among numbers as gaps."
            )
            notes.append(
                f"{quoted(column.name)} is mostly numbers, but row {row} holds {quoted(text)}. "
                + outcome
            )
    return pd.DataFrame(table), notes
