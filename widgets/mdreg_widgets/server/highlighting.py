"""The source of a cell, as the HTML that static/cells.css colours."""

from functools import lru_cache

import pygments
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer


@lru_cache(1024)  # a whole class asks for the same cells
def highlight(source: str) -> str:
    return pygments.highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)).rstrip()
