"""Where a table ends, above its totals and footnotes. In doubt, a row is data."""

import re
from collections.abc import Callable
from functools import partial
from itertools import takewhile

import numpy as np
import pandas as pd

from mdreg_widgets.files.cells import is_word, number_of, text_of
from mdreg_widgets.files.columns import Column

_LONGEST_FOOTER = 25
_STATISTICS: dict[str, Callable[[np.ndarray], float]] = {
    r"(grand |sub)?totals?|sum|summe|gesamt|totale|totaal|итого|合计|合計": np.sum,
    r"mean|average": np.mean,
    r"median": np.median,
    r"s\.?d\.?|std\.?( ?dev\.?)?|stdev": partial(np.std, ddof=1),
    r"min(imum)?": np.min,
    r"max(imum)?": np.max,
    r"count": len,
}
Words = dict[int, str]  # a row's words, by column


def footer_start(body: pd.DataFrame, rows: np.ndarray, marks: set[str]) -> int:
    """The position of the first row of totals or notes. `rows` are those that are not empty."""
    last = rows[1:][-_LONGEST_FOOTER:][::-1].tolist()
    tail: dict[int, tuple[list[int], Words]] = {}
    for row, cells in zip(last, body.iloc[last].to_numpy(object), strict=True):
        numbers = [at for at, cell in enumerate(cells) if number_of(cell)]
        words = {at: text_of(cell) for at, cell in enumerate(cells) if is_word(cell)}
        if any(cells[at] in np.asarray(body[at])[:row] for at in words):
            break  # a category that other rows have too
        tail[row] = numbers, words
        if numbers and not _named(words):
            break
    for row, (numbers, words) in reversed(tail.items()):
        paragraph = takewhile(lambda r: r in tail and not tail[r][0], range(row, len(body)))
        is_apart = words and not numbers and row - 1 not in rows
        if is_apart or any(_is_note(tail[r][1], body[:row].tail(1000)) for r in paragraph):
            return row
        if _sums_up(body[: row + 1], numbers, words, marks):
            return row
    return len(body)


def _named(words: Words) -> list[Callable[[np.ndarray], float]]:
    texts = [text.rstrip(":").lower() for text in words.values()]
    return [f for name, f in _STATISTICS.items() if any(re.fullmatch(name, t) for t in texts)]


def _sums_up(body: pd.DataFrame, numbers: list[int], words: Words, marks: set[str]) -> bool:
    """Whether most of the last row's numbers are what its word says, or else all are sums."""
    named = _named(words)

    def agrees(at: int) -> bool:
        values = Column("", body[at], ()).values(marks)
        above = values[:-1][np.isfinite(values[:-1])]
        if np.count_nonzero(above) < (2 if named else 4):
            return False
        expected, rounding = (named[0](above), above.std() / 20) if named else (above.sum(), 0)
        return bool(np.isclose(values[-1], expected, rtol=1e-4, atol=rounding))

    if named:
        return 2 * sum(map(agrees, numbers)) > len(numbers)
    return len(numbers) > 1 and all(map(agrees, numbers))


def _is_note(words: Words, above: pd.DataFrame) -> bool:
    """Whether a row's first words are unlike the names above them, or stand below numbers."""
    at, text = min(words.items(), default=(0, ""))
    names = [text_of(cell) for cell in above[at] if is_word(cell)]
    longest = max((len(name.split()) + 2 for name in names), default=0)
    return len(text.split()) > longest or bool(set(text) & set(":=*#`©") - set("".join(names)))
