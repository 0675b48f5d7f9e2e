"""Columns of cells as columns of numbers or of text.

A column is judged whole, and with its neighbours: they show whether 1,234 is a thousand or
about one, and which word marks a gap.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdreg_widgets.files.cells import MISSING_MARKS, PLAIN_NUMBER, number_of, text_of
from mdreg_widgets.files.doubts import about_texts, one_spelling
from mdreg_widgets.files.problems import TableError
from mdreg_widgets.files.wording import listed, quoted

# 007 and 12345678901234567 are codes: as numbers they would lose digits.
_CODE = re.compile(r"^(?:0\d+|\d{16,})$", re.MULTILINE)
# These are gaps among numbers, but may be categories (North America, no garage) among text.
_ALSO_WORDS = frozenset({"na", "none", "missing", "-", "--"})
_FIRST_AND_REST = slice(0, 200), slice(200, None)


class Column:
    """One column's distinct cells, sorted into gaps, numbers and words."""

    def __init__(self, name: str, cells: pd.Series, missing: Collection[str]) -> None:
        self.name, self._rows = name, cells.index
        self.gaps: set[str] = set()  # the marks that it uses
        self.words: list[int] = []  # positions among the distinct cells
        self.is_code = False
        self.percentages: list[int] = []
        self.shown_marks: set[str] = set()  # the decimal marks that some cell proves
        self._codes: NDArray[np.intp] = np.empty(0, np.intp)
        self._cells: NDArray[np.object_] = np.empty(0, object)
        if cells.dtype.kind in "if":
            self._point = self._comma = cells.to_numpy()
            return
        codes, distinct = pd.factorize(np.asarray(cells, object))
        self._codes = codes.astype(np.min_scalar_type(-len(distinct) - 1))
        # A gap's code is −1, which picks the last entry.
        self._cells = np.append(distinct, [""])
        values = np.full((len(self._cells), 2), np.nan)
        self._point, self._comma = values.T
        for at in chain.from_iterable(self._read_plain(values, part) for part in _FIRST_AND_REST):
            if (number := number_of(cell := self._cells[at])) is not None:
                values[at] = number
                self.shown_marks.update(number.mark)
                self.percentages += [at] * ("%" in str(cell))
            elif (text := text_of(cell).lower()) in MISSING_MARKS or text in missing:
                self.gaps.add(text)
            else:
                self.words.append(at)
                if len(self.words) > 100 + at // 20:
                    values[:] = np.nan  # plainly text, so spare the other cells
                    break
        self.is_code &= not self.shown_marks
        self.absorb_gap_word()

    def _read_plain(self, values: NDArray[np.float64], part: slice) -> Iterable[int]:
        """Read in bulk the numbers that leave no doubt, and return the other cells' positions."""
        cells, values = self._cells[part], values[part]
        typed = np.array([type(cell) in (float, int) for cell in cells], bool)
        plain = np.array([type(c) is str and bool(PLAIN_NUMBER.fullmatch(c)) for c in cells], bool)
        text = "\n".join(cells[plain])
        values[typed] = cells[typed].astype(float)[:, None]
        values[plain] = np.array(text.replace(",", ".").split(), float)[:, None]
        self.shown_marks |= {mark for mark in ".," if mark in text}
        self.is_code |= _CODE.search(text) is not None
        return map(int, part.start + np.flatnonzero(~(typed | plain)))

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
    def is_mostly_numbers(self) -> bool:
        return self._distinct_numbers > 2 * len(self.words) and not self.is_code

    @property
    def is_numbers(self) -> bool:
        return not self.words and not self.is_code

    def first(self, positions: Iterable[int]) -> tuple[str, int]:
        """The text and the row of the first cell that is one of these distinct cells."""
        at = min(positions)
        return text_of(self._cells[at]), int(self._rows[int(np.argmax(self._codes == at))])

    def values(self, file_marks: set[str]) -> NDArray[np.float64]:
        """The numbers, by the column's own decimal mark, or else by the file's."""
        usual, other = self._point, self._comma
        if (self.shown_marks or file_marks) == {","}:
            usual, other = other, usual
        return usual if usual is other else np.where(np.isnan(usual), other, usual)[self._codes]

    def numbers(self, file_marks: set[str]) -> NDArray[np.float64]:
        """`values`, unless one can be read in two ways."""
        unclear = np.flatnonzero((self._point < self._comma) | (self._point > self._comma))
        if len(unclear) and len(self.shown_marks or file_marks) != 1:
            text, row = self.first(unclear)
            raise TableError(
                f"{quoted(text)} in row {row}, column {quoted(self.name)}, could be "
                f"{self._point[unclear[0]]:.15g} or {self._comma[unclear[0]]:.15g}, and the rest "
                "of the file does not settle it. Choose the decimal mark.",
                option="decimal",
            )
        return self.values(file_marks)

    def texts(self, gaps: set[str], unsettled: set[str], notes: list[str]) -> object:
        """The `unsettled` marks are gaps too, with a note."""
        texts = [text_of(cell) for cell in self._cells]
        signs = {"-", "--"} if "+" in texts else set()  # as in a test's result
        if assumed := sorted(self.gaps & unsettled - gaps - signs):
            notes.append(f"Read {quoted(assumed[0].upper())} in {quoted(self.name)} as a gap.")
        gaps = (gaps | unsettled) - signs
        kept = [None if text.lower() in gaps else text for text in texts]
        counts = np.bincount(self._codes.astype(np.intp) % len(kept), minlength=len(kept))
        distinct = list(filter(None, np.array(kept, object)[np.argsort(-counts, kind="stable")]))
        notes += about_texts(self.name, distinct)
        if spellings := one_spelling(self.name, [distinct], notes):
            kept = [spellings.get(text or "", text) for text in kept]
        return pd.array(kept, dtype="str")[self._codes]


def convert_columns(
    cells: pd.DataFrame,
    names: Sequence[str],
    *,
    decimal: str | None,
    likely_marks: set[str],
    likely_gaps: set[str],
    missing: Collection[str],
    strays_are_gaps: bool,
) -> tuple[pd.DataFrame, list[str]]:
    """The typed table, and notes on it. The index of `cells` holds the file's row numbers."""
    named_gaps = {mark.strip().lower() for mark in missing}
    columns = [
        Column(name, cells[at], named_gaps) for name, at in zip(names, cells.columns, strict=True)
    ]
    known = {gap.strip().lower() for gap in likely_gaps}
    known = known.union(*(column.gaps for column in columns if column.is_numbers))
    for column in columns:
        column.absorb_gap_word(known)
    numeric = {c for c in columns if c.is_numbers or (strays_are_gaps and c.is_mostly_numbers)}
    marks = set().union(*(column.shown_marks for column in numeric)) or likely_marks
    gaps = known.union(*(column.gaps for column in numeric))
    codes = [n.point or n.comma or 0 for mark in named_gaps if (n := number_of(mark))]

    notes = []
    if learned := sorted(gaps - MISSING_MARKS - named_gaps):
        notes.append(f"Read {listed(learned)} as a gap.")
    # Among text, NA is a gap unless the numbers show that this file writes its gaps another way.
    has_gaps = any(np.isnan(column.values(marks)).any() for column in numeric)
    unsettled = set() if has_gaps else {"na", "-", "--"}
    text_gaps = gaps | named_gaps | (MISSING_MARKS - _ALSO_WORDS)
    table: dict[str, object] = {}
    for column in columns:
        if column in numeric:
            if decimal:
                column.shown_marks = {decimal}
            values = column.numbers(marks)
            values = np.where(np.isin(values, codes), np.nan, values) if codes else values
            whole = all(np.all((v == v.round()) & (abs(v) < 2**53)) for v in (values[:99], values))
            table[column.name] = values.astype(np.int64, copy=False) if whole else values
            if column.percentages:
                text, row = column.first(column.percentages)
                notes.append(
                    f"Read percentages in {quoted(column.name)} as fractions of 1, "
                    f"from {quoted(text)} in row {row}."
                )
        else:
            table[column.name] = column.texts(text_gaps, unsettled, notes)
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
    return pd.DataFrame(table, copy=False), notes
