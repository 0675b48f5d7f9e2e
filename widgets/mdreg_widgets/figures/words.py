"""Words coloured like their curves, inside strings that are otherwise plain text."""

import re
from html import escape

from mdreg_widgets import theme

# Unicode reserves these three characters for annotating text inside a program.
_START, _SEPARATOR, _END = "\ufff9", "\ufffa", "\ufffb"
_WORD = re.compile(f"{_START}([a-z0-9-]+){_SEPARATOR}(.*?){_END}")


def word(style: str, text: str | None = None) -> str:
    """For a summary or a table cell: ``f"{word('minimax')} wins"``."""
    name = theme.style(style).name
    return f"{_START}{style}{_SEPARATOR}{name if text is None else text}{_END}"


def number(value: float, digits: int = 2, *, signed: bool = False) -> str:
    """A number with a true minus sign, and never "−0.00"."""
    return f"{value:{'+' if signed else ''}z,.{digits}f}".replace("-", "−")


def as_html(text: str) -> str:
    return _WORD.sub(r'<span class="ink-\1">\2</span>', escape(text))


def as_plain(text: str) -> str:
    return _WORD.sub(r"\2", text)
