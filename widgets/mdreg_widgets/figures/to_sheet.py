"""Rows of figures and tables as one SVG file, made with no plotting library."""

import base64
import textwrap
from collections.abc import Iterator, Sequence
from html import escape
from itertools import count
from typing import NamedTuple

from mdreg_widgets import theme
from mdreg_widgets.figures import png, to_svg
from mdreg_widgets.figures.drawing import draw
from mdreg_widgets.figures.scene import Figure, Row, Table
from mdreg_widgets.figures.shapes import CHARACTER_WIDTH, FONT_SIZE, Drawing, Label

_FONTS = "Inter, 'Segoe UI', Helvetica, Arial, sans-serif"
_LINE = 19  # pixels from one line of text to the next
_GAP = 26
_WIDTH_OF_A_SHARE = 330
_NOTE_SIZE = 10


class _Block(NamedTuple):
    svg: str
    width: float
    height: float


def render(rows: Sequence[Row], note: str = "") -> str:
    """``note`` goes below, in small print."""
    ids = (f"part{index}" for index in count())
    parts, width, top = [], 0.0, _GAP / 2
    for row in rows:
        blocks = [_figure(item, ids) if isinstance(item, Figure) else _table(item) for item in row]
        titles = [
            textwrap.wrap(item.heading, int(block.width / (1.08 * CHARACTER_WIDTH)))
            for item, block in zip(row, blocks, strict=True)
        ]
        left, below_titles = _GAP / 2, top + _LINE * max(map(len, titles))
        for title, block in zip(titles, blocks, strict=True):
            for line, text in enumerate(title):
                parts.append(_text(left, top + _LINE * (line + 0.5), text, size=14, bold=True))
            parts.append(_moved(block.svg, left, below_titles))
            left += block.width + _GAP
        width = max(width, left - _GAP / 2)
        top = below_titles + max(block.height for block in blocks) + _GAP / 2
    for paragraph in note.splitlines():
        for text in textwrap.wrap(paragraph, int((width - _GAP) / (0.6 * _NOTE_SIZE))):
            parts.append(_text(_GAP / 2, top, text, theme.MUTED, size=_NOTE_SIZE))
            top += 1.4 * _NOTE_SIZE
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<svg xmlns="http://www.w3.org/2000/svg" '
        f'xmlns:xlink="http://www.w3.org/1999/xlink" width="{width:.0f}" height="{top:.0f}" '
        f'viewBox="0 0 {width:.0f} {top:.0f}" font-family="{_FONTS}"><desc>{escape(note)}</desc>'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>'
    )


def image(rows: Sequence[Row]) -> str:
    """The sheet as HTML, for a notebook."""
    if not rows:
        return ""
    source = base64.b64encode(render(rows).encode()).decode()
    titles = escape("; ".join(item.heading for row in rows for item in row))
    return f'<img alt="{titles}" style="max-width:100%" src="data:image/svg+xml;base64,{source}">'


def _figure(figure: Figure, ids: Iterator[str]) -> _Block:
    drawing = draw(figure)
    margin, height = drawing.margins(), figure.height
    sides = margin["l"] + margin["r"]
    whole = max(_WIDTH_OF_A_SHARE * figure.share, figure.min_width + 60)
    width = height * figure.aspect if figure.aspect else whole - sides
    shapes = [*drawing.shapes, *to_svg.grip_shapes(drawing)]
    clip = next(ids)
    area = [
        *_axes(drawing, width, height, margin),
        f'<clipPath id="{clip}"><rect width="{width:.1f}" height="{height}"/></clipPath>',
        f'<g clip-path="url(#{clip})">',
        *_rasters(drawing, width, height),
        *(part for shape in shapes for part in to_svg.elements(drawing, shape, width, height)),
        "</g>",
        *(_label(label, width, height) for label in drawing.labels),
    ]
    bottom = margin["t"] + height + margin["b"]
    keys = _keys(drawing, width + sides, ids)
    svg = _moved("".join(area), margin["l"], margin["t"]) + _moved(keys.svg, 0, bottom)
    return _Block(svg, width + sides, bottom + keys.height)


def _axes(drawing: Drawing, width: float, height: float, margin: dict[str, float]) -> Iterator[str]:
    x, y, ruled = drawing.x, drawing.y, not drawing.rasters
    for value, text in x.visible_ticks().items():
        at = width * x.fraction(value)[0]
        yield _rule(f"M{at:.1f} 0V{height}", theme.GRID) if ruled and x.grid else ""
        yield _text(at, height + 13, text, theme.MUTED, "middle", 12)
    for value, text in y.visible_ticks().items():
        at = height * (1 - y.fraction(value)[0])
        yield _rule(f"M0 {at:.1f}H{width:.1f}", theme.GRID) if ruled and y.grid else ""
        yield _text(-7, at, text, theme.MUTED, "end", 12)
    yield _rule(f"M0 {height}H{width:.1f}", theme.AXIS) if ruled and not x.hidden else ""
    yield _rule(f"M0 0V{height}", theme.AXIS) if ruled and not y.hidden else ""
    yield _text(width / 2, height + margin["b"] - 9, x.title, anchor="middle")
    title = _text(-height / 2, 8 - margin["l"], y.title, anchor="middle")
    yield f'<g transform="rotate(-90)">{title}</g>'


def _rasters(drawing: Drawing, width: float, height: float) -> Iterator[str]:
    for raster in drawing.rasters:
        left, right = width * drawing.x.fraction(raster.x)
        bottom, top = height * (1 - drawing.y.fraction(raster.y))
        yield (
            f'<image x="{left:.1f}" y="{top:.1f}" width="{right - left:.1f}" '
            f'height="{bottom - top:.1f}" preserveAspectRatio="none" '
            f'xlink:href="{png.data_url(raster.enlarged())}"/>'
        )


def _label(label: Label, width: float, height: float) -> str:
    x = width * label.x + label.dx * label.gap
    y = height * (1 - label.y) - label.dy * (label.gap + 0.6 * FONT_SIZE)
    anchor = ("end", "middle", "start")[label.dx + 1]
    text = _text(x, y, label.text, label.colour, anchor, bold=label.bold)
    halo = f'<g stroke="white" stroke-width="{3 + 3 * label.boxed}" stroke-linejoin="round">'
    return f"{halo}{text}</g>{text}" if label.halo else text


def _keys(drawing: Drawing, width: float, ids: Iterator[str]) -> _Block:
    """The legend and the colour keys, in lines that wrap."""
    entries = [
        _Block(to_svg.sample(shape) + _text(31, 6, text), 44 + CHARACTER_WIDTH * len(text), _LINE)
        for text, shape in drawing.legend
    ]
    for key in drawing.colour_keys:
        name, start = next(ids), CHARACTER_WIDTH * len(f"{key.title} {key.low}  ")
        stops = "".join(
            f'<stop offset="{index / (len(key.colours) - 1):.2f}" stop-color="{colour}"/>'
            for index, colour in enumerate(key.colours)
        )
        svg = (
            f"{_text(0, 6, key.title)}{_text(start - 5, 6, key.low, anchor='end')}"
            f'<linearGradient id="{name}">{stops}</linearGradient>'
            f'<rect x="{start:.0f}" y="1" width="78" height="10" fill="url(#{name})"/>'
            f"{_text(start + 83, 6, key.high)}"
        )
        entries.append(_Block(svg, start + 96 + CHARACTER_WIDTH * len(key.high), _LINE))
    parts, left, top = [], 0.0, 0.0
    for entry in entries:
        if left and left + entry.width > width:
            left, top = 0.0, top + _LINE
        parts.append(_moved(entry.svg, left, top + 5))
        left += entry.width
    return _Block("".join(parts), width, top + _LINE * bool(entries))


def _table(table: Table) -> _Block:
    cells, step = table.cells, _LINE + 7
    widths = [16 + CHARACTER_WIDTH * max(map(len, column)) for column in zip(*cells, strict=True)]
    widths[0] = max(widths[0], 200 - sum(widths[1:]))
    parts = []
    for index, (name, *numbers) in enumerate(cells):
        middle, colour = step * (index + 0.5), theme.INK if index else theme.MUTED
        parts.append(_text(0, middle, name, colour))
        for column, text in enumerate(numbers, 2):
            parts.append(_text(sum(widths[:column]), middle, text, colour, "end"))
        line = f"M0 {step * (index + 1)}h{sum(widths):.0f}"
        parts.append(_rule(line, theme.GRID if index else theme.AXIS))
    return _Block("".join(parts), sum(widths), step * len(cells))


def _moved(svg: str, x: float, y: float) -> str:
    return f'<g transform="translate({x:.1f} {y:.1f})">{svg}</g>'


def _rule(steps: str, colour: str) -> str:
    return f'<path d="{steps}" stroke="{colour}"/>'


def _text(
    x: float,
    middle: float,
    text: str,
    colour: str = theme.INK,
    anchor: str = "start",
    size: float = FONT_SIZE,
    *,
    bold: bool = False,
) -> str:
    legal = "".join(char for char in text if char >= " ")  # XML has no control characters
    return (
        f'<text x="{x:.1f}" y="{middle + 0.35 * size:.1f}" font-size="{size:g}" fill="{colour}" '
        f'text-anchor="{anchor}" font-weight="{600 if bold else 400}">{escape(legal)}</text>'
    )
