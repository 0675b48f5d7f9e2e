"""What one cell holds: a gap, a number as people write it, or text."""

import re
import unicodedata
from datetime import datetime, time
from typing import NamedTuple

MISSING_MARKS = frozenset(
    {"", "na", "n/a", "n.a.", "n/d", "n.d.", "nan", "<na>", "null", "none", "missing", "\\n"}
    | {"?", "-", "--", "---", "–", "—", ".", "..", "...", "…", "tbd", "tba"}
    | {"#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!", "#nv", "#wert!"}
)

# As programs write numbers, short of 1.234 and 1,234, which can be read two ways.
PLAIN_NUMBER = re.compile(
    r"[-+]?(?![1-9]\d{0,2}[.,]\d{3}$)\d+(?P<fraction>[.,]\d+)?(?:[eE][-+]?\d+)?", re.ASCII
)

_GROUP = {".": "[, '’]", ",": "[. '’]"}
_DIGITS = {
    mark: re.compile(
        rf"(?:(?:\d+|[1-9]\d{{0,2}}(?:{group}\d\d)*(?:{group}\d{{3}})+)(?:\{mark}\d*)?|\{mark}\d+)"
        r"(?:[eE][-+]?\d+)?|(?i:inf|infinity)",
        re.ASCII,
    )
    for mark, group in _GROUP.items()
}
_DECORATED = re.compile(
    r"(?P<before>[-+($€£¥₹ ]*)(?P<digits>[^ ]|[^ ].*?)(?P<after>[-)%$€£¥₹ ]*)", re.DOTALL
)
_LONGEST_NUMBER = 64


class Number(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma; None if impossible."""

    point: float | None
    comma: float | None

    @property
    def mark(self) -> str:
        """The decimal mark that it proves: 2,5 proves a comma, 2,500 nothing."""
        return "," if self.point is None else "." if self.comma is None else ""


def text_of(cell: object) -> str:
    """A cell as tidy text, so that categories which look equal are equal."""
    if isinstance(cell, str):
        if cell.isalnum() and cell.isascii():
            return cell
        text = unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip()
        return text if text.strip(",;") else ""  # stray separators at the end of a line
    if isinstance(cell, float):
        return "" if cell != cell else repr(float(cell)).removesuffix(".0")
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return "" if cell is None else str(cell)


def is_word(cell: object) -> bool:
    return text_of(cell).lower() not in MISSING_MARKS and not number_of(cell)


def number_of(cell: object) -> Number | None:
    """Read 12.5, 1,234.5, 1 234,5, −3, (3), 3-, $3 or 3%; None for anything else."""
    if isinstance(cell, str) and (plain := PLAIN_NUMBER.fullmatch(cell)):
        size, mark = float(cell.replace(",", ".")), (plain["fraction"] or "")[:1]
        return Number(None if mark == "," else size, None if mark == "." else size)
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return Number(cell, cell) if cell == cell else None
    if not isinstance(cell, str) or len(cell) > _LONGEST_NUMBER or re.search("[²³¹]", cell):
        return None
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-").strip()
    parts = _DECORATED.fullmatch(text)
    if parts is None:
        return None
    digits, around = parts["digits"], parts["before"] + parts["after"]
    signs = re.sub("[^-+()]", "", around)
    if signs not in ("", "+", "-", "()"):
        return None
    suffix = (
        "e-2" if "%" in around and digits[-1] not in "fFyY" and "e" not in digits.lower() else ""
    )

    def value(mark: str) -> float | None:
        if not _DIGITS[mark].fullmatch(digits):
            return None
        size = float(re.sub(_GROUP[mark], "", digits).replace(",", ".") + suffix)
        return -size if signs in ("-", "()") else size

    number = Number(value("."), value(","))
    return None if number == (None, None) else number
