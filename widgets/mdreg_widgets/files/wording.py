"""Users' text and counts inside a sentence."""

from collections.abc import Sequence


def quoted(text: object) -> str:
    """A user's text for a message: on one line, short, and in quotation marks."""
    line = " ".join(str(text).split())
    return f"“{line}”" if len(line) <= 40 else f"“{line[:39]}…”"


def listed(texts: Sequence[object], most: int = 3) -> str:
    """Such as: “a”, “b”, “c” and 4 more."""
    parts = [quoted(text) for text in texts[:most]]
    if len(texts) > most:
        parts.append(f"{len(texts) - most:,} more")
    return joined(parts)


def joined(parts: Sequence[str]) -> str:
    """Such as: a, b and c."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def counted(number: int, noun: str) -> str:
    """Such as: 1 row, 1,200 rows."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
