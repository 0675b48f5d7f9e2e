"""Markdown and formulas, typeset during the build, so that a page needs no script for them."""

import re
from collections.abc import Sequence
from html import escape

from bs4 import BeautifulSoup
from bs4.element import PreformattedString
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from mdreg_widgets.site import downloads

_DELIMITERS = re.compile(r"^\s*(?:\$\$|\\[(\[])|(?:\$\$|\\[)\]])\s*$")


class _Renderer(IPythonRenderer):
    """Jupyter's Markdown, with each formula marked as the kit's own pieces mark it."""

    def inline_math(self, body: str) -> str:
        return rf'<span class="math">\({escape(body)}\)</span>'

    def block_math(self, body: str) -> str:
        return f'<span class="math">$${escape(body)}$$</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


def markdown(source: str, attachments: dict[str, dict[str, str]] | None = None) -> str:
    renderer = _Renderer(escape=False, attachments=attachments)
    return MarkdownWithMath(renderer=renderer).render(source)


def typeset(pages: Sequence[tuple[str, BeautifulSoup]]) -> None:
    """Replace each formula of the named pages."""
    found = [(name, tag) for name, soup in pages for tag in soup.select(".math")]
    formulas = [
        (_DELIMITERS.sub("", tag.get_text()), not tag.get_text().startswith(r"\("))
        for _, tag in found
    ]
    for (name, tag), result in zip(found, downloads.node("typeset", formulas), strict=True):
        if "error" in result:
            raise ValueError(f"{name} has a formula that cannot be typeset. {result['error']}")
        tag.clear()
        tag.append(Verbatim(result["html"]))


class Verbatim(PreformattedString):
    """HTML that goes into a page as it is."""


def katex_files() -> dict[str, bytes]:
    """Its style sheet, and the fonts in the one format that today's browsers take."""
    katex = downloads.node_modules() / "katex"
    paths = [katex / "dist" / "katex-swap.min.css", *sorted(katex.glob("dist/fonts/*.woff2"))]
    files = {path.relative_to(katex / "dist").as_posix(): path.read_bytes() for path in paths}
    return files | {"LICENSE.txt": (katex / "LICENSE").read_bytes()}
