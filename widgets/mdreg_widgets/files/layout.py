"""Where a table starts, among titles and rows of units.

No row of a table with gaps need be complete, so rows are told apart by what their cells hold:
a header has words where the rows below it have numbers.
"""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from mdreg_widgets.files.cells import Number, is_word, number_of, text_of
from mdreg_widgets.files.problems import TableError

HEAD_ROWS = 100  # the layout is judged from this many, after any that the user skips
_LONGEST_PREAMBLE = 60


class Layout:
    """Finds the header among a file's first rows, unless `header_row` (from 1; 0: none) says."""

    def __init__(self, head: Sequence[Sequence[object]], header_row: int | None) -> None:
        self._head = head
        self._numbers = [{at: n for at, c in enumerate(row) if (n := number_of(c))} for row in head]
        others = [
            {at: cell for at, cell in enumerate(row) if at not in numbers and text_of(cell)}
            for row, numbers in zip(head, self._numbers, strict=True)
        ]
        self._words = [{at for at in row if is_word(row[at])} for row in others]
        self._filled = [{*a, *b} for a, b in zip(self._numbers, others, strict=True)]
        if not (rows := [row for row, filled in enumerate(self._filled) if filled]):
            raise TableError("The file has no table: all its cells are empty.")
        if not 0 <= (header_row or 0) <= len(head):
            raise TableError(f"The header cannot be in row {header_row}.", option="header_row")
        self._numeric = numeric = set(filter(self._is_numeric, set().union(*self._numbers)))

        # The row of column names and the first row of data, counted from 0.
        self.header = header_row - 1 if header_row else None
        if header_row is None:
            self.header = self._likely_header(rows)
        data = [row for row in rows if numeric & self._numbers[row].keys() and header_row is None]
        start = (data or rows)[0] if self.header is None else self.header + 1
        below = [row for row in rows[:-1] if row >= start and self.header is not None]
        self.start = start = max(takewhile(self._describes, below), default=start - 1) + 1
        # The columns with words, and how numbers and gaps are written.
        self.texts: set[int] = set().union(*self._words[start:])
        numbers = self._numbers[start:]
        self.marks = {at: {row[at].mark for row in numbers if at in row} - {""} for at in numeric}
        cells = {str(row[at]) for row in others[start:] for at in numeric & row.keys()}
        self.gaps = {cell for cell in cells if not is_word(cell)}

    def _is_numeric(self, at: int) -> bool:
        """Whether a column has more numbers than different words, from its first number on."""
        found = [row for row, numbers in enumerate(self._numbers) if at in numbers]
        among = {self._head[r][at] for r in range(found[0], found[-1]) if at in self._words[r]}
        below = sum(at in words for words in self._words[found[-1] :])
        return len(found) > len(among) and below <= max(len(found), 3)

    def _likely_header(self, rows: list[int]) -> int | None:
        """The fullest, not counting an index column; among equals, the first with no gap below."""
        filled = self._filled
        used = set().union(*(filled[row] for row in rows[len(rows) // 3 :]))

        def merit(row: int) -> tuple[float, bool]:
            # Numbers count against a row: a stray separator pushes words into their columns.
            names = (self._words[row] | self._numbers[row].keys()) & used - {0}
            return len(names) - 1.5 * bool(self._numbers[row]), any(filled[row + 1 : row + 2])

        wide = (row for row in rows[:_LONGEST_PREAMBLE] if 2 * len(filled[row] & used) >= len(used))
        return max(filter(self._could_name, wide), key=merit, default=None)

    def _could_name(self, row: int) -> bool:
        words, numbers = self._words[row] & self._numeric, self._numbers[row].keys()
        if len(words) >= max(len(numbers), 1):
            # One word that recurs marks gaps; several are the header of files pasted together.
            return len({self._head[row][at] for at in words}) > 1 or not self._repeats(row, words)
        return not self._numeric or (
            not any(numbers <= above.keys() for above in self._numbers[:row])
            and not any(map(_are_names, self._numbers[row + 1 : row + 4]))
            and _are_names(self._numbers[row], among_words=not self._repeats(row, words))
        )

    def _describes(self, row: int) -> bool:
        """Whether a row gives units or long names: words over numbers, and nothing like data."""
        words, over_numbers = self._words[row], self._filled[row] & self._numeric
        return (
            not self._numbers[row]
            and 2 * len(over_numbers) >= len(self._numeric) > 0
            and bool(words & self._numeric or not words)
            and not self._repeats(row, over_numbers)
            and not any(self._repeats(row, {at}) for at in words - self._numeric)
        )

    def _repeats(self, row: int, columns: set[int]) -> bool:
        """Whether this row's cells in `columns` all come again below, as values do."""
        cells, below = self._head[row], self._head[row + 1 :]
        return all(sum(at < len(r) and r[at] == cells[at] for r in below) > 1 for at in columns)


def _are_names(numbers: dict[int, Number], among_words: bool = False) -> bool:
    """Years, wavelengths and 0, 1, 2 serve as names: they rise from one column to the next."""
    values = [number.point or number.comma or 0 for number in numbers.values()]
    steps = {after - before for before, after in pairwise(values)}
    if not values or any(step <= 0 for step in steps):
        return False
    years = all(1900 <= value <= 2100 and value % 1 == 0 for value in values)
    return years or among_words or len(values) >= 8 or (len(values) >= 3 and len(steps) == 1)
