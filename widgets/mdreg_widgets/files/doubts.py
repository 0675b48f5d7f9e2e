"""Notes on cells that were read as they stand, but may not mean what they say."""

import re
import unicodedata

import pandas as pd

from mdreg_widgets.files.wording import counted, quoted

_SENTINELS = (-9999, -999, -200, -99)
_WITH_UNIT = re.compile(r"[-+−]?\d[\d.,]* ?([^\d\s.,]\D{0,6})")
_SAMPLE = 1_000  # different texts in a column


def doubts(table: pd.DataFrame) -> list[str]:
    notes = _suspected_codes(table)
    for name, column in table.select_dtypes(exclude="number").items():
        notes += _about_texts(quoted(name), list(column.dropna().unique()[:_SAMPLE]))
    return notes


def _about_texts(name: str, texts: list[str]) -> list[str]:
    if len(texts) > 10 and all(map(_WITH_UNIT.fullmatch, texts)):
        return [f"{name} is text because of its units, as in {quoted(texts[0])}. Remove them."]
    spellings: dict[str, str] = {}
    for text in texts:
        plain = unicodedata.normalize("NFKC", text).casefold().rstrip(".:")
        if plain in ("total", "subtotal"):
            return [f"{name} holds {quoted(text)}. If such rows add up others, delete them."]
        if (first := spellings.setdefault(plain, text)) != text:
            return [f"{name} holds both {quoted(first)} and {quoted(text)}, which count as two."]
    return []


def _suspected_codes(table: pd.DataFrame) -> list[str]:
    """Instruments write a gap as a round number far below every real value."""
    numbers = table.select_dtypes("number")
    lowest = numbers.min()
    notes = []
    for code in _SENTINELS:
        suspects = numbers.loc[:, lowest == code]
        suspects = suspects.loc[:, suspects[suspects != code].min() > code / 2]
        if count := int((suspects == code).to_numpy().sum()):
            notes.append(
                f"{code} stands in {counted(count, 'cell')}, far below the other values. "
                "If it means “not measured”, name it as a mark for a gap."
            )
    return notes
