"""Where a table starts, among titles and rows of units.

No row of a table with gaps need be complete, so rows are told apart by what their cells hold:
a header has words where the rows below it have numbers.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from mdreg_widgets.files.cells import is_word, number_of, text_of
from mdreg_widgets.files.problems import TableError

Row = Sequence[object]
HEAD_ROWS = 300  # the layout is judged from this many
_LONGEST_PREAMBLE = 60


@dataclass(frozen=True)
class Layout:
    header: int | None  # the row of column names, counted from 0
    start: int  # the first row of data
    texts: set[int]  # the columns in which the first rows of data have words
    marks: dict[int, set[str]]  # the decimal marks that they prove, for each column of numbers
    gaps: set[str]  # how they write a gap in those columns


def find_layout(head: Sequence[Row], header_row: int | None = None) -> Layout:
    """Find the header among a file's first rows, unless `header_row` (from 1; 0: none) says."""
    found = [{at: n for at, cell in enumerate(row) if (n := number_of(cell))} for row in head]
    numbers = [set(row) for row in found]
    filled = [
        {at for at, cell in enumerate(row) if at in ats or text_of(cell)}
        for row, ats in zip(head, numbers, strict=True)
    ]
    words = [
        {at for at in ats - number if is_word(row[at])}
        for row, ats, number in zip(head, filled, numbers, strict=True)
    ]
    rows = [index for index, ats in enumerate(filled) if ats]
    if not rows:
        raise TableError("The file has no table: all its cells are empty.")
    numeric = _numeric_columns(head, numbers, words)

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
        start = (data or rows)[0]
    else:
        start = header + 1
        while start < len(head) - 1 and not numbers[start]:
            if not _describes_columns(head, start, filled[start] & numeric, words[start], numeric):
                break
            start += 1
    marks = {at: {row[at].mark for row in found[start:] if at in row} - {""} for at in numeric}
    gaps = {
        str(head[index][at])
        for index in range(start, len(head))
        for at in (filled[index] & numeric) - numbers[index] - words[index]
    }
    return Layout(header, start, set().union(*words[start:]), marks, gaps)


def _describes_columns(
    head: Sequence[Row], index: int, over_numbers: set[int], words: set[int], numeric: set[int]
) -> bool:
    """Whether a row gives units or long names: words over the numbers, and nothing like data."""
    return (
        2 * len(over_numbers) >= len(numeric)
        and bool(words & numeric)
        and not _repeats(head, index, over_numbers)
        and not any(_repeats(head, index, {at}) for at in words - numeric)
    )


def _numeric_columns(
    head: Sequence[Row], numbers: list[set[int]], words: list[set[int]]
) -> set[int]:
    """Columns with more numbers than different words, not counting a header above the first."""
    numeric = set()
    for column in set().union(*numbers):
        found = [index for index, ats in enumerate(numbers) if column in ats]
        among = {head[at][column] for at in range(found[0], found[-1]) if column in words[at]}
        below = sum(column in ats for ats in words[found[-1] :])
        if len(found) > len(among) and below <= max(len(found), 3):
            numeric.add(column)
    return numeric


def _repeats(head: Sequence[Row], index: int, columns: set[int]) -> bool:
    """Whether this row's cells in `columns` all come again below, as values do."""
    return all(
        sum(at < len(row) and row[at] == head[index][at] for row in head[index + 1 :]) > 1
        for at in columns
    )


def _could_name(
    head: Sequence[Row], index: int, words: set[int], numbers: set[int], numeric: set[int]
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
