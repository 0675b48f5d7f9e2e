"""Turns a figure's marks into shapes, so that the browser and the exports draw the same thing."""

from dataclasses import replace
from typing import assert_never

import numpy as np
from numpy.typing import ArrayLike

from mdreg_widgets import theme
from mdreg_widgets.figures import colours, labels, marks
from mdreg_widgets.figures.axes import Floats
from mdreg_widgets.figures.labels import Wish
from mdreg_widgets.figures.shapes import ColourKey, Dots, Drawing, Fill, Grip, Label, Raster, Stroke

_MARGINS = 40  # about how many pixels of a chart's width lie beside its plotting area


def draw(figure: marks.Figure) -> Drawing:
    artist = _Artist(figure)
    for mark in figure.marks:
        artist.add(mark)
    if artist.end_wishes:
        labels.place_at_ends(artist.drawing, artist.end_wishes, figure.height)
    labels.place_beside(artist.drawing, artist.wishes, figure.min_width - _MARGINS, figure.height)
    return artist.drawing


def flat_arrays(*parts: ArrayLike) -> list[Floats]:
    """The arguments as vectors of one length."""
    return list(np.broadcast_arrays(*(np.ravel(np.asarray(part, dtype=float)) for part in parts)))


def cell_edges(heatmap: marks.Heatmap) -> tuple[tuple[float, float], tuple[float, float]]:
    rows, columns = np.atleast_2d(heatmap.values).shape
    return heatmap.x or (-0.5, columns - 0.5), heatmap.y or (-0.5, rows - 0.5)


def _segments(start: Floats, end: Floats) -> Floats:
    return np.column_stack([start, end, np.full(len(start), np.nan)]).ravel()


class _Artist:
    def __init__(self, figure: marks.Figure) -> None:
        self.figure = figure
        self.across, self.up = figure.x.fraction, figure.y.fraction
        self.drawing = Drawing()
        self.wishes: list[Wish] = []
        self.end_wishes: list[Wish] = []

    def add(self, mark: marks.Mark) -> None:
        match mark:
            case marks.Line():
                self.line(mark)
            case marks.Rule():
                self.rule(mark)
            case marks.Band():
                self.band(mark)
            case marks.Span():
                self.span(mark)
            case marks.Points():
                self.points(mark)
            case marks.Bars():
                self.bars(mark)
            case marks.Heatmap():
                self.heatmap(mark)
            case marks.Image():
                self.heatmap(marks.Heatmap(mark.pixels, x=mark.x, y=mark.y[::-1], scale="grey"))
            case marks.Contours():
                self.contours(mark)
            case marks.Text():
                self.text(mark)
            case marks.Arrow():
                self.arrow(mark)
            case marks.Handle():
                self.handle(mark)
            case _:
                assert_never(mark)

    def line(self, line: marks.Line) -> None:
        look = theme.style(line.style)
        dash = look.dash if line.dash is None else line.dash
        look = replace(look, width=line.width or look.width, dash=dash)
        x, y = flat_arrays(line.x, line.y)
        stroke = Stroke(self.across(x), self.up(y), look, line.opacity)
        self.drawing.shapes.append(stroke)
        if not line.label:
            return
        if self.figure.labels == "legend":
            self.drawing.legend.append((line.label, stroke))
            return
        wish = Wish(_name(line.label, look), labels.spots_along(stroke, 21), line.label_at)
        at_end = self.figure.labels == "end" and np.ptp(x) != 0
        (self.end_wishes if at_end else self.wishes).append(wish)

    def rule(self, rule: marks.Rule) -> None:
        x = (self.figure.x.low, self.figure.x.high) if rule.x is None else rule.x
        y = (self.figure.y.low, self.figure.y.high) if rule.y is None else rule.y
        line = marks.Line(x, y, rule.style, rule.label, label_at=rule.label_at)
        self.line(replace(line, width=rule.width, dash=rule.dash))

    def band(self, band: marks.Band) -> None:
        table = np.array(flat_arrays(band.x, band.low, band.high))
        x, low, high = table[:, ~np.isnan(table).any(axis=0)]
        outline = self.across(np.r_[x, x[::-1]]), self.up(np.r_[low, high[::-1]])
        self.drawing.shapes.append(Fill(*outline, theme.style(band.style).colour, band.opacity))

    def span(self, span: marks.Span) -> None:
        x = span.x or (self.figure.x.low, self.figure.x.high)
        low, high = span.y or (self.figure.y.low, self.figure.y.high)
        self.band(marks.Band(x, low, high, span.style, span.opacity))

    def points(self, points: marks.Points) -> None:
        look = theme.style(points.style)
        look = replace(look, marker=points.marker or look.marker)
        x, y = flat_arrays(points.x, points.y)
        if points.x_error is not None:
            self.error_bars(x, y, points.x_error, 0.0, look)
        if points.y_error is not None:
            self.error_bars(x, y, 0.0, points.y_error, look)
        dots = Dots(self.across(x), self.up(y), look, points.size, points.opacity, points.hollow)
        self.drawing.shapes.append(dots)
        if points.label and (len(x) != 1 or self.figure.labels == "legend"):
            self.drawing.legend.append((points.label, dots))
        elif points.label:
            label = _name(points.label, look, gap=points.size / 2 + 2)
            self.wishes.append(Wish(label, labels.visible_spots(dots.x, dots.y)))

    def error_bars(
        self, x: Floats, y: Floats, x_error: ArrayLike, y_error: ArrayLike, look: theme.Style
    ) -> None:
        x, y, dx, dy = flat_arrays(x, y, x_error, y_error)
        ends = self.across(_segments(x - dx, x + dx)), self.up(_segments(y - dy, y + dy))
        self.drawing.shapes.append(Stroke(*ends, replace(look, dash=theme.SOLID, width=1.5)))

    def bars(self, bars: marks.Bars) -> None:
        error = 0.0 if bars.error is None else bars.error
        positions, values, bases, errors = flat_arrays(
            bars.positions, bars.values, bars.base, error
        )
        styles = [bars.style] * len(values) if isinstance(bars.style, str) else bars.style
        order = slice(None, None, -1 if bars.horizontal else 1)
        fills = []
        for position, value, base, key in zip(positions, values, bases, styles, strict=True):
            sides = position + bars.thickness / 2 * np.array([-1, -1, 1, 1])
            x, y = (sides, np.array([base, value, value, base]))[order]
            fills.append(Fill(self.across(x), self.up(y), theme.style(key).colour, bars.opacity))
        self.drawing.shapes += [fill for fill in fills if not np.isnan(fill.x + fill.y).any()]
        if bars.label and fills:
            self.drawing.legend.append((bars.label, fills[0]))
        if bars.error is not None:
            x, y = (positions, values)[order]
            x_error, y_error = (np.zeros_like(errors), errors)[order]
            self.error_bars(x, y, x_error, y_error, theme.style("you"))
        for position, value, base, margin, text in zip(
            positions, values, bases, np.nan_to_num(errors), bars.text, strict=False
        ):
            sign = -1 if value < base else 1
            end = base if np.isnan(value) else value + sign * margin
            x, y = (end, position) if bars.horizontal else (position, end)
            dx, dy = (sign, 0) if bars.horizontal else (0, sign)
            label = Label(self.across(x)[0], self.up(y)[0], text, theme.INK, dx, dy)
            self.drawing.labels.append(_kept_inside(label))

    def heatmap(self, heatmap: marks.Heatmap) -> None:
        rgba = colours.cell_colours(heatmap)
        x_edges, y_edges = cell_edges(heatmap)
        (x0, x1), (y0, y1) = self.across(x_edges), self.up(y_edges)
        upright = rgba[:: -1 if y0 < y1 else 1, :: 1 if x0 < x1 else -1]
        edges = min(x0, x1), max(x0, x1), min(y0, y1), max(y0, y1)
        self.drawing.rasters.append(Raster(upright, *edges, heatmap.smooth))
        for row, texts in enumerate(heatmap.text):
            y = y0 + (y1 - y0) * (row + 0.5) / rgba.shape[0]
            for column, text in enumerate(texts):
                x = x0 + (x1 - x0) * (column + 0.5) / rgba.shape[1]
                if text:
                    ink = colours.ink_on(rgba[row, column])
                    self.drawing.labels.append(Label(x, y, text, ink, halo=False))
        if heatmap.label:
            scale = colours.scale_colours(heatmap)
            low, high = (f"{limit:.3g}".replace("-", "−") for limit in heatmap.limits)
            self.drawing.colour_keys.append(ColourKey(heatmap.label, scale, low, high))

    def contours(self, contours: marks.Contours) -> None:
        from contourpy import LineType, contour_generator

        look = theme.style(contours.style)
        look = replace(look, width=contours.width or look.width)
        generator = contour_generator(
            self.across(contours.x),
            self.up(contours.y),
            np.asarray(contours.values, dtype=float),
            line_type=LineType.ChunkCombinedNan,
        )
        curves = []
        for level in contours.levels:
            curve = generator.lines(level)[0][0]
            if curve is None:
                continue
            x, y = np.vstack([np.asarray(curve), [np.nan, np.nan]]).T
            curves.append((x, y))
            if contours.labelled:
                spots = labels.spots_along(Stroke(x, y, look), 40)
                label = Label(0, 0, f"{level:g}".replace("-", "−"), look.ink)
                # From the top down, so that the numbers line up as the curves move.
                self.wishes.append(Wish(label, spots[np.argsort(-spots.sum(axis=1))], 0, True))
        if curves:
            x, y = np.hstack(curves)
            self.drawing.shapes.append(Stroke(x, y, look))

    def text(self, text: marks.Text) -> None:
        side = "" if text.side == "centre" else text.side
        dx, dy = ("e" in side) - ("w" in side), ("n" in side) - ("s" in side)
        x, y = self.across(text.x)[0], self.up(text.y)[0]
        bold = text.style not in ("neutral", "guide", "unlabeled")
        ink = theme.style(text.style).ink
        self.drawing.labels.append(Label(x, y, text.text, ink, dx, dy, bold=bold))

    def arrow(self, arrow: marks.Arrow) -> None:
        x, y = zip(arrow.start, arrow.end, strict=True)
        look = replace(theme.style(arrow.style), dash=theme.SOLID)
        stroke = Stroke(self.across(x), self.up(y), look, arrowhead=arrow.start != arrow.end)
        self.drawing.shapes.append(stroke)
        if arrow.label:
            self.wishes.append(Wish(_name(arrow.label, look), labels.spots_along(stroke, 9), 0.5))

    def handle(self, handle: marks.Handle) -> None:
        x = float(self.across(handle.x).clip(0, 1)[0])
        y = None if handle.y is None else float(self.up(handle.y).clip(0, 1)[0])
        self.drawing.grips.append(Grip(x, y, handle))
        if handle.label:
            label = _name(handle.label, theme.style(handle.style), gap=12.0)
            self.wishes.append(Wish(label, np.array([[x, 0.96 if y is None else y]])))


def _name(text: str, look: theme.Style, gap: float = 3.0) -> Label:
    return Label(0, 0, text, look.ink, gap=gap, bold=not look.pale)


def _kept_inside(label: Label) -> Label:
    """The number of a bar that reaches the edge of the figure moves inside the bar's end."""
    if label.dx * (label.x - 0.5) + label.dy * (label.y - 0.5) < (0.4 if label.dx else 0.46):
        return label
    x, y = np.clip([label.x, label.y], 0, 1)
    return replace(label, x=x, y=y, dx=-label.dx, dy=-label.dy, boxed=True)
