"""Cells that may not mean what they say."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from mdreg_widgets.files.wording import counted, quoted

_SENTINELS = (-9999, -999, -200, -99)
_WITH_UNIT = re.compile(r"[-+−]?\d[\d.,]* ?([^\d\s.,]\D{0,6})")
_MOST_CATEGORIES = 1_000  # a column with more different texts holds names


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".:")


def one_spelling(name: str, files: Sequence[Collection[str]], notes: list[str]) -> dict[str, str]:
    """For texts that differ only in letter case or a last point, the spelling of most files."""
    if max(map(len, files)) > _MOST_CATEGORIES:
        return {}
    texts = Counter(text for file in files for text in file)
    usual: dict[str, str] = {}
    changes = {
        text: kept
        for text, _ in texts.most_common()
        if (kept := usual.setdefault(_plain(text), text)) != text
    }
    # Symbols such as aa and Aa stay apart, if one file has both.
    symbols = all(len(text) < 3 for text in texts) or re.search("[a-z][A-Z]", " ".join(texts))
    if symbols and any(a in file and b in file for a, b in changes.items() for file in files):
        return {}
    notes += [f"Read {quoted(a)} as {quoted(changes[a])} in {quoted(name)}." for a in changes][:1]
    return changes


def about_texts(name: str, distinct: Sequence[str]) -> list[str]:
    name, texts = quoted(name), distinct[:_MOST_CATEGORIES]
    if len(texts) > 10 and all(map(_WITH_UNIT.fullmatch, texts)):
        return [f"{name} is text because of its units, as in {quoted(texts[0])}. Remove them."]
    totals = [quoted(text) for text in texts if _plain(text) in ("total", "subtotal")]
    return [f"{name} holds {text}. If such rows add up others, delete them." for text in totals[:1]]


def suspected_codes(table: pd.DataFrame) -> list[str]:
    """Instruments write a gap as a round number far below every real value."""
    counts: Counter[int] = Counter()
    for values in (column.to_numpy() for _, column in table.items() if column.dtype.kind in "if"):
        code = np.fmin.reduce(values)
        if code in _SENTINELS and np.fmin.reduce(values[values != code], initial=0) > code / 2:
            counts[int(code)] += int((values == code).sum())
    return [
        f"{code} stands in {counted(count, 'cell')}, far below the other values. "
        "If it means “not measured”, name it as a mark for a gap."
        for code, count in counts.items()
    ]
