"""A mark's data, by name and at their true values: what the CSV holds and the pointer shows."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mdreg_widgets import theme
from mdreg_widgets.figures import marks
from mdreg_widgets.figures.axes import Floats
from mdreg_widgets.figures.scene import Figure
from mdreg_widgets.figures.words import as_plain


@dataclass(frozen=True)
class Series:
    """``columns`` holds vectors of one length: some of x, y, value, low, high and the errors."""

    name: str  # empty if each row goes by the name of its category
    kind: str
    columns: Mapping[str, Floats]
    mark: marks.Data
    figure: Figure

    @property
    def basis(self) -> marks.Provenance | None:
        return self.mark.basis or self.figure.basis

    @property
    def length(self) -> int:
        return len(next(iter(self.columns.values())))

    def categories(self, column: str) -> Mapping[float, str]:
        return {"x": self.figure.x.names, "y": self.figure.y.names}.get(column, {})

    def readable(self, column: str) -> list[str] | list[float]:
        """A column's numbers or, along an axis of names, the nearest names."""
        values, names = self.columns[column], self.categories(column)
        if not names:
            return list(map(float, values))
        texts = list(names.values())
        return [texts[i] for i in np.abs(values[:, None] - list(names)).argmin(axis=1)]

    def row_names(self) -> list[str]:
        if self.name:
            return [self.name] * self.length
        return list(map(str, self.readable("y" if self.categories("y") else "x")))


def series_of(mark: marks.Mark, figure: Figure) -> Series | None:
    """None for decoration."""
    if not isinstance(mark, marks.Data) or mark.series is None:
        return None
    name = mark.series or getattr(mark, "label", "")
    if isinstance(mark, marks.Text) and (not name or mark.value is None):
        return None
    if not name and not (isinstance(mark, marks.Bars | marks.Points) and _by_category(figure)):
        name = _method(mark) or ("" if isinstance(mark, marks.Rule) else as_plain(figure.title))
        if not name:
            return None
    kind, parts = _columns(mark, figure)
    given = {column: part for column, part in parts.items() if part is not None}
    columns = dict(zip(given, flat_arrays(*given.values()), strict=True))
    return Series(name, kind, columns, mark, figure)


def flat_arrays(*parts: ArrayLike) -> list[Floats]:
    """The arguments as vectors of one length."""
    return list(np.broadcast_arrays(*(np.ravel(np.asarray(part, dtype=float)) for part in parts)))


def cell_edges(heatmap: marks.Heatmap) -> tuple[tuple[float, float], tuple[float, float]]:
    rows, columns = np.atleast_2d(heatmap.values).shape
    return heatmap.x or (-0.5, columns - 0.5), heatmap.y or (-0.5, rows - 0.5)


def cell_centres(mark: marks.Heatmap | marks.Contours) -> list[Floats]:
    """The x of each column, and the y of each row."""
    if isinstance(mark, marks.Contours):
        return [np.asarray(grid, dtype=float) for grid in (mark.x, mark.y)]
    counts = np.atleast_2d(mark.values).shape[::-1]
    return [
        np.linspace(*edges, 2 * count + 1)[1::2].round(12)
        for edges, count in zip(cell_edges(mark), counts, strict=True)
    ]


def _by_category(figure: Figure) -> bool:
    return bool(figure.x.names or figure.y.names)


def _method(mark: marks.Data) -> str:
    style = getattr(mark, "style", None)
    return theme.style(style).name if isinstance(style, str) and style not in theme.NAMELESS else ""


def _columns(mark: marks.Data, figure: Figure) -> tuple[str, dict[str, ArrayLike | None]]:
    match mark:
        case marks.Line():
            return "curve", {"x": mark.x, "y": mark.y}
        case marks.Rule():
            return "level", {"x": mark.x, "y": mark.y}
        case marks.Points():
            errors = {"x_error": mark.x_error, "y_error": mark.y_error}
            return "point", {"x": mark.x, "y": mark.y, **errors}
        case marks.Band():
            return mark.meaning, {"x": mark.x, "low": mark.low, "high": mark.high}
        case marks.Bars():
            across, along = "yx" if mark.horizontal else "xy"
            # A bar that starts on another holds its own length too.
            ends, bases = flat_arrays(mark.values, mark.base)
            length = ends - bases if bases.any() else None
            return "bar", {
                across: None if getattr(figure, across).hidden else mark.positions,
                along: mark.values,
                "value": length,
                f"{along}_error": mark.error,
            }
        case marks.Heatmap() | marks.Contours():
            x, y = np.meshgrid(*cell_centres(mark))
            return "cell", {"x": x, "y": y, "value": mark.values}
        case marks.Text():
            # Where words stand means something only along an axis of names.
            return "number", {
                "x": mark.x if figure.x.names else None,
                "y": mark.y if figure.y.names else None,
                "value": mark.value,
            }
    raise TypeError(mark)
