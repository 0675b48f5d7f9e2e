"""Users' text and counts inside a sentence."""

from collections.abc import Sequence
from itertools import takewhile


def quoted(text: object) -> str:
    """A user's text for a message: on one line, short, and in quotation marks."""
    line = " ".join(str(text).split())
    return f"“{line}”" if len(line) <= 40 else f"“{line[:39]}…”"


def shortened(names: Sequence[str], width: int) -> list[str]:
    """Names cut to `width`. Those that start alike show the part in which they differ."""

    def cut(name: str, room: int) -> str:
        return name if len(name) <= room else f"{name[: room - 1].rstrip()}…"

    labels: dict[str, str] = {}
    for name in dict.fromkeys(names):
        label = cut(name, width)
        if len(alike := {other for other in names if cut(other, width) == label}) > 1:
            # Go on from the start of the word in which they differ, if it is near.
            letters = map(set, zip(*alike, strict=False))
            same = "".join(each.pop() for each in takewhile(lambda s: len(s) == 1, letters))
            skip = len(same) - min(len(same.rpartition(" ")[2]), width // 4)
            head = cut(f"{same.partition(' ')[0]}…", width // 2)
            label = head + cut(name[skip:], width - len(head))
        labels[name] = f"{label} {len(labels) + 1}" if label in labels.values() else label
    return [labels[name] for name in names]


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
