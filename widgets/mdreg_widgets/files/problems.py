"""How a table is refused, and the limits past which it is."""

from collections.abc import Sequence

MAX_UNPACKED_BYTES = 400_000_000
MAX_CELLS = 30_000_000


class TableError(ValueError):
    """A table that cannot be used. The message names the cause and the fix.

    `option` is the reading option that would settle the matter, if there is one.
    """

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise TableError(
            f"The table spans {rows:,} rows and {columns:,} columns; the limit is "
            f"{MAX_CELLS:,} cells. Delete stray cells outside it, or columns that you do not need."
        )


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
