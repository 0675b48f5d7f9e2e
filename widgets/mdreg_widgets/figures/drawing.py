"""Turns a figure's marks into shapes, so that the browser and the exports draw the same thing."""

from dataclasses import replace
from typing import assert_never

import numpy as np
from numpy.typing import ArrayLike

from mdreg_widgets import theme
from mdreg_widgets.figures import colours, labels, marks
from mdreg_widgets.figures.axes import Axis, Floats
from mdreg_widgets.figures.labels import Wish
from mdreg_widgets.figures.scene import Figure
from mdreg_widgets.figures.series import Series, cell_edges, flat_arrays, series_of
from mdreg_widgets.figures.shapes import (
    Boxes,
    ColourKey,
    Dots,
    Drawing,
    Fill,
    Grip,
    Label,
    Raster,
    Stroke,
)

_RULE_POINTS = 21  # the pointer finds a line by its points
_MARGINS = 40  # about how many pixels of a chart's width lie beside its plotting area


def draw(figure: Figure, zoom: float = 1.0) -> Drawing:
    """``zoom`` enlarges the text, which leaves the labels less room."""
    width, height = (figure.min_width - _MARGINS) / zoom, figure.height / zoom
    artist = _Artist(figure)
    for mark in figure.marks:
        artist.add(mark)
    if artist.end_wishes:
        labels.place_at_ends(artist.drawing, artist.end_wishes, height)
    labels.place_beside(artist.drawing, artist.wishes, width, height)
    return artist.drawing


def _segments(start: Floats, end: Floats) -> Floats:
    return np.column_stack([start, end, np.full(len(start), np.nan)]).ravel()


class _Artist:
    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.x, self.y = figure.x, figure.y
        self.drawing = Drawing(figure.x, figure.y)
        self.wishes: list[Wish] = []
        self.end_wishes: list[Wish] = []

    def add(self, mark: marks.Mark) -> None:
        series = series_of(mark, self.figure)
        if series and isinstance(mark, marks.Heatmap | marks.Contours | marks.Text):
            self.drawing.unseen.append(series)
        match mark:
            case marks.Line():
                x, y = flat_arrays(mark.x, mark.y)
                self.curve(mark, self.x.placed(x), self.y.placed(y), mark.opacity, series)
            case marks.Rule():
                self.curve(mark, _across(self.x, mark.x), _across(self.y, mark.y), 1.0, series)
            case marks.Band():
                self.band(mark)
            case marks.Span():
                self.span(mark)
            case marks.Points():
                self.points(mark, series)
            case marks.Bars():
                self.bars(mark, series)
            case marks.Heatmap():
                self.heatmap(mark)
            case marks.Image():
                self.heatmap(marks.Heatmap(mark.pixels, x=mark.x, y=mark.y[::-1], scale="grey"))
            case marks.Contours():
                self.contours(mark)
            case marks.Text():
                self.text(mark)
            case marks.Handle():
                self.handle(mark)
            case _:
                assert_never(mark)

    def curve(
        self,
        line: marks.Line | marks.Rule,
        x: Floats,
        y: Floats,
        opacity: float,
        series: Series | None,
    ) -> None:
        look = theme.style(line.style)
        dash = look.dash if line.dash is None else line.dash
        look = replace(look, width=line.width or look.width, dash=dash)
        stroke = Stroke(x, y, look, opacity, series)
        self.drawing.shapes.append(stroke)
        if not line.label:
            return
        if self.figure.labels == "legend":
            self.drawing.legend.append((line.label, stroke))
            return
        spots = labels.spots_along(*self.drawing.fractions(stroke), 21)
        wish = Wish(_name(line.label, look), spots, line.label_at)
        at_end = self.figure.labels == "end" and np.ptp(x) != 0
        (self.end_wishes if at_end else self.wishes).append(wish)

    def band(self, band: marks.Band) -> None:
        table = np.array(flat_arrays(band.x, band.low, band.high))
        x, low, high = table[:, ~np.isnan(table).any(axis=0)]
        outline = self.x.placed(np.r_[x, x[::-1]]), self.y.placed(np.r_[low, high[::-1]])
        self.drawing.shapes.append(Fill(*outline, theme.style(band.style).colour, band.opacity))

    def span(self, span: marks.Span) -> None:
        x = np.array(span.x or (self.x.low, self.x.high))[[0, 1, 1, 0]]
        y = np.array(span.y or (self.y.low, self.y.high))[[0, 0, 1, 1]]
        self.drawing.shapes.append(Fill(x, y, theme.style(span.style).colour, span.opacity))

    def points(self, points: marks.Points, series: Series | None) -> None:
        look = theme.style(points.style)
        look = replace(look, marker=points.marker or look.marker)
        x, y = flat_arrays(points.x, points.y)
        if points.x_error is not None:
            self.error_bars(x, y, points.x_error, 0.0, look)
        if points.y_error is not None:
            self.error_bars(x, y, 0.0, points.y_error, look)
        spots = self.x.placed(x), self.y.placed(y)
        dots = Dots(*spots, look, points.size, points.opacity, points.hollow, series)
        self.drawing.shapes.append(dots)
        if points.label and (len(x) != 1 or self.figure.labels == "legend"):
            self.drawing.legend.append((points.label, dots))
        elif points.label:
            label = _name(points.label, look, gap=points.size / 2 + 2)
            self.wishes.append(Wish(label, labels.visible_spots(*self.drawing.fractions(dots))))

    def error_bars(
        self, x: Floats, y: Floats, x_error: ArrayLike, y_error: ArrayLike, look: theme.Style
    ) -> None:
        x, y, dx, dy = flat_arrays(x, y, x_error, y_error)
        ends = self.x.placed(_segments(x - dx, x + dx)), self.y.placed(_segments(y - dy, y + dy))
        self.drawing.shapes.append(Stroke(*ends, replace(look, dash=theme.SOLID, width=1.5)))

    def bars(self, bars: marks.Bars, series: Series | None) -> None:
        error = 0.0 if bars.error is None else bars.error
        positions, values, bases, errors = flat_arrays(
            bars.positions, bars.values, bars.base, error
        )
        styles = [bars.style] * len(values) if isinstance(bars.style, str) else bars.style
        order = slice(None, None, -1 if bars.horizontal else 1)
        along = self.x if bars.horizontal else self.y
        boxes = Boxes(
            positions,
            along.placed(bases),
            along.placed(values),
            bars.thickness,
            bars.horizontal,
            tuple(theme.style(key).colour for key in styles),
            bars.opacity,
            series,
        )
        self.drawing.shapes.append(boxes)
        if bars.label and styles:
            self.drawing.legend.append((bars.label, boxes))
        if bars.error is not None:
            x, y = (positions, values)[order]
            x_error, y_error = (np.zeros_like(errors), errors)[order]
            self.error_bars(x, y, x_error, y_error, theme.style("you"))
        for position, value, base, margin, text in zip(
            positions, boxes.ends, boxes.bases, np.nan_to_num(errors), bars.text, strict=False
        ):
            sign = -1 if value < base else 1
            end = base if np.isnan(value) else value + sign * margin
            x, y = (end, position) if bars.horizontal else (position, end)
            dx, dy = (sign, 0) if bars.horizontal else (0, sign)
            label = Label(self.x.fraction(x)[0], self.y.fraction(y)[0], text, theme.INK, dx, dy)
            self.drawing.labels.append(_kept_inside(label))

    def heatmap(self, heatmap: marks.Heatmap) -> None:
        rgba = colours.cell_colours(heatmap)
        x_edges, y_edges = cell_edges(heatmap)
        (x0, x1), (y0, y1) = self.x.fraction(x_edges), self.y.fraction(y_edges)
        left_right = x_edges if x0 < x1 else (x_edges[1], x_edges[0])
        bottom_top = y_edges if y0 < y1 else (y_edges[1], y_edges[0])
        upright = rgba[:: -1 if y0 < y1 else 1, :: 1 if x0 < x1 else -1]
        self.drawing.rasters.append(Raster(upright, left_right, bottom_top, heatmap.smooth))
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
            np.asarray(contours.x, dtype=float),
            np.asarray(contours.y, dtype=float),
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
                spots = labels.spots_along(self.x.fraction(x), self.y.fraction(y), 40)
                label = Label(0, 0, f"{level:g}".replace("-", "−"), look.ink)
                # From the top down, so that the numbers line up as the curves move.
                self.wishes.append(Wish(label, spots[np.argsort(-spots.sum(axis=1))], 0, True))
        if curves:
            x, y = np.hstack(curves)
            self.drawing.shapes.append(Stroke(x, y, look))

    def text(self, text: marks.Text) -> None:
        if not text.text:
            return
        side = "" if text.side == "centre" else text.side
        dx, dy = ("e" in side) - ("w" in side), ("n" in side) - ("s" in side)
        x, y = self.x.fraction(text.x)[0], self.y.fraction(text.y)[0]
        bold = text.style not in ("neutral", "guide", "unlabeled")
        ink = theme.style(text.style).ink
        self.drawing.labels.append(Label(x, y, text.text, ink, dx, dy, bold=bold))

    def handle(self, handle: marks.Handle) -> None:
        x = float(self.x.fraction(handle.x).clip(0, 1)[0])
        y = None if handle.y is None else float(self.y.fraction(handle.y).clip(0, 1)[0])
        self.drawing.grips.append(Grip(x, y, handle))
        if handle.label:
            label = _name(handle.label, theme.style(handle.style), gap=12.0)
            self.wishes.append(Wish(label, np.array([[x, 0.96 if y is None else y]])))


def _across(axis: Axis, value: float | None) -> Floats:
    """A rule's points on one axis: all at its value, or from end to end."""
    if value is not None:
        return axis.placed(value).repeat(_RULE_POINTS)
    if axis.log:
        return np.geomspace(axis.low, axis.high, _RULE_POINTS)
    return np.linspace(axis.low, axis.high, _RULE_POINTS)


def _name(text: str, look: theme.Style, gap: float = 3.0) -> Label:
    return Label(0, 0, text, look.ink, gap=gap, bold=not look.pale)


def _kept_inside(label: Label) -> Label:
    """The number of a bar that reaches the edge of the figure moves inside the bar's end."""
    if label.dx * (label.x - 0.5) + label.dy * (label.y - 0.5) < (0.4 if label.dx else 0.46):
        return label
    x, y = np.clip([label.x, label.y], 0, 1)
    return replace(label, x=x, y=y, dx=-label.dx, dy=-label.dy, boxed=True)
