"""Where a table starts and ends, among titles, units, totals and footnotes.

No row of a table with gaps need be complete, so rows are told apart by what their cells hold:
a header has words where the rows below it have numbers.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from mdreg_widgets.files.cells import is_gap, marks_shown, number_of, text_of
from mdreg_widgets.files.problems import TableError

Row = Sequence[object]
HEAD_ROWS = 300  # the layout is judged from this many
_LONGEST_PREAMBLE = 60
_LONGEST_FOOTER = 25
_SUMMARY = r"(grand |sub)?totals?|sum|summe|gesamt|totale|totaal|итого|合计|合計|mean|average"
# These count only beside a summary: alone, Max is a name and SD a state.
_STATISTIC = r"median|s\.?d\.?|std\.?( ?dev\.?)?|stdev|min(imum)?|max(imum)?|count"


@dataclass(frozen=True)
class Layout:
    header: int | None  # the row of column names, counted from 0
    start: int  # the first row of data
    numeric: frozenset[int]  # the columns that hold numbers

    def marks(self, head: Sequence[Row]) -> dict[int, set[str]]:
        """The decimal marks that each numeric column's first rows prove."""
        rows = head[self.start :]
        return {
            at: marks_shown(n for row in rows if at < len(row) and (n := number_of(row[at])))
            for at in self.numeric
        }


def find_layout(head: Sequence[Row], header_row: int | None = None) -> Layout:
    """Find the header among a file's first rows, unless `header_row` (from 1; 0: none) says."""
    filled = [{at for at, cell in enumerate(row) if text_of(cell)} for row in head]
    numbers = [
        {at for at in ats if number_of(row[at])} for row, ats in zip(head, filled, strict=True)
    ]
    words = [
        {at for at in ats - number if not is_gap(row[at])}
        for row, ats, number in zip(head, filled, numbers, strict=True)
    ]
    rows = [index for index, ats in enumerate(filled) if ats]
    if not rows:
        raise TableError("The file has no table: all its cells are empty.")
    numeric = _numeric_columns([head[index] for index in rows], [numbers[i] for i in rows])

    if header_row is not None:
        if not 0 <= header_row <= len(head):
            raise TableError(f"The header cannot be in row {header_row}.", option="header_row")
        header = header_row - 1 if header_row else None
    else:
        used = set().union(*(filled[index] for index in rows[len(rows) // 3 :]))
        candidates = [
            index
            for index in rows[:_LONGEST_PREAMBLE]
            if 2 * len(filled[index] & used) >= len(used)
            and _could_name(head, index, words[index] & numeric, numbers[index], numeric)
        ]
        # Take the fullest, not counting an index column, and among equals the first with no gap
        # below. Numbers count against a row: a stray separator pushes words into their columns.
        header = max(
            candidates,
            key=lambda index: (
                len((words[index] | numbers[index]) & used - {0}) - 1.5 * bool(numbers[index]),
                any(filled[index + 1 : index + 2]),
            ),
            default=None,
        )
    if header is None:
        data = [index for index in rows if numbers[index] & numeric and header_row is None]
        return Layout(None, (data or rows)[0], numeric)
    below = header + 1
    has_units = below < len(head) - 1 and not numbers[below] and _is_units(head, below, numeric)
    return Layout(header, below + has_units, numeric)


def _is_units(head: Sequence[Row], index: int, numeric: frozenset[int]) -> bool:
    """Whether a row without numbers gives units: words over the numbers, and nothing like data."""
    cells = {at: text for at, cell in enumerate(head[index]) if (text := text_of(cell))}
    words = {at for at, text in cells.items() if not is_gap(text)}
    return (
        2 * len(cells.keys() & numeric) >= len(numeric) > 0
        and bool(words & numeric or not words)
        and not _repeats(head, index, cells.keys() & numeric)
        and not any(_repeats(head, index, {at}) for at in words - numeric)
    )


def _numeric_columns(rows: Sequence[Row], numbers: Sequence[set[int]]) -> frozenset[int]:
    """Columns with more numbers than different words, not counting a header above the first."""
    numeric = set()
    for column in set().union(*numbers):
        found = [index for index, ats in enumerate(numbers) if column in ats]
        words = {
            text_of(row[column])
            for index, row in enumerate(rows[found[0] : found[-1] + 1], found[0])
            if column < len(row) and column not in numbers[index] and not is_gap(row[column])
        }
        below = sum(column < len(row) and not is_gap(row[column]) for row in rows[found[-1] + 1 :])
        if len(found) > len(words) and below <= max(len(found), 3):
            numeric.add(column)
    return frozenset(numeric)


def _repeats(head: Sequence[Row], index: int, columns: set[int]) -> bool:
    """Whether this row's cells in `columns` all come again below, as values do."""
    return all(
        sum(at < len(row) and row[at] == head[index][at] for row in head[index + 1 :]) > 1
        for at in columns
    )


def _could_name(
    head: Sequence[Row], index: int, words: set[int], numbers: set[int], numeric: frozenset[int]
) -> bool:
    """Whether a row could be the header, given its words in numeric columns and its numbers."""
    if not numeric:
        return True
    if len(words) >= max(len(numbers), 1):
        # One word that recurs marks gaps; several are the header of files pasted together.
        return len({head[index][at] for at in words}) > 1 or not _repeats(head, index, words)
    if not numbers or any(_named_by_numbers(row) for row in head[index + 1 : index + 4]):
        return False
    if _is_like_data_above(head, index, numbers):
        return False
    return _named_by_numbers(head[index], among_words=not _repeats(head, index, words))


def _named_by_numbers(row: Row, among_words: bool = False) -> bool:
    """Years, wavelengths and 0, 1, 2 serve as names: they rise from one column to the next."""
    values = [number.point or number.comma or 0 for cell in row if (number := number_of(cell))]
    steps = {after - before for before, after in pairwise(values)}
    if not values or any(step <= 0 for step in steps):
        return False
    years = all(1900 <= value <= 2100 and value % 1 == 0 for value in values)
    return years or among_words or len(values) >= 8 or (len(values) >= 3 and len(steps) == 1)


def _is_like_data_above(head: Sequence[Row], index: int, numbers: set[int]) -> bool:
    return any(all(at < len(row) and number_of(row[at]) for at in numbers) for row in head[:index])


def footer_length(body: pd.DataFrame, layout: Layout) -> int:
    """How many of the last rows are totals or notes. `body` has no empty rows."""
    if not layout.numeric:
        return 0
    # Where the rows are sorted by set, a whole domain may start below the first rows.
    first = body.head(HEAD_ROWS - layout.start)
    numeric = layout.numeric | {at for at in range(body.shape[1]) if all(map(is_gap, first[at]))}
    tail = body.tail(_LONGEST_FOOTER + 1).to_numpy(dtype=object)
    summary = re.compile(f"({_SUMMARY}):?", re.I)
    if any(summary.fullmatch(text_of(cell)) for cell in tail[-6:].flat):
        summary = re.compile(f"({_SUMMARY}|{_STATISTIC}):?", re.I)
    for length, row in enumerate(tail[::-1]):
        words = {at: cell for at, cell in enumerate(row) if not (is_gap(cell) or number_of(cell))}
        is_summary = len(words) == 1 and summary.fullmatch(text_of(*words.values()))
        if not is_summary and any(at not in words and text_of(row[at]) for at in numeric):
            return length  # a number, or the mark for a missing one
        if any((body[at] == cell).sum() > 1 for at, cell in words.items()):
            return length  # a category that other rows have too
        if _is_bare_identifier(body, words, numeric):
            return length
    return 0


def _is_bare_identifier(
    body: pd.DataFrame, words: dict[int, object], numeric: frozenset[int]
) -> bool:
    """A row with nothing but its P023 is a row of the table, like P022 above it."""

    def shape(cell: object) -> str:
        return re.sub(r"\d+", "0", text_of(cell))

    return any(
        at not in numeric and "0" in shape(cell) and shape(cell) == shape(body[at].iloc[0])
        for at, cell in words.items()
    )
