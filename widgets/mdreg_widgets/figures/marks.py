"""What a figure is made of. Coordinates are data values, and every string is plain text.

``style`` is a key of ``theme.STYLES``. A ``label`` is written in the figure and names the series in
the CSV export.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from numpy.typing import ArrayLike

from mdreg_widgets.figures.axes import Axis

Basis = Literal["population", "estimated"]
Side = Literal["centre", "n", "ne", "e", "se", "s", "sw", "w", "nw"]


@dataclass(frozen=True)
class Line:
    """A curve; NaN leaves a gap. ``label_at`` is how far along it (0 to 1) the label prefers."""

    x: ArrayLike
    y: ArrayLike
    style: str = "neutral"
    label: str = ""
    _: KW_ONLY
    label_at: float = 0.85
    width: float | None = None
    dash: tuple[float, ...] | None = None
    opacity: float = 1.0


@dataclass(frozen=True)
class Rule:
    """A line across the whole figure, at one ``x`` or one ``y``."""

    _: KW_ONLY
    x: float | None = None
    y: float | None = None
    style: str = "guide"
    label: str = ""
    label_at: float = 0.95
    width: float = 1.2
    dash: tuple[float, ...] | None = None


@dataclass(frozen=True)
class Band:
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    style: str = "neutral"
    opacity: float = 0.15


@dataclass(frozen=True)
class Span:
    """A shaded rectangle; a side left out covers its whole axis."""

    _: KW_ONLY
    x: tuple[float, float] | None = None
    y: tuple[float, float] | None = None
    style: str = "unlabeled"
    opacity: float = 0.18


@dataclass(frozen=True)
class Points:
    """Markers. The errors are half-lengths of error bars."""

    x: ArrayLike
    y: ArrayLike
    style: str = "neutral"
    label: str = ""
    _: KW_ONLY
    size: float = 6.0
    opacity: float = 1.0
    hollow: bool = False
    marker: str | None = None
    x_error: ArrayLike | None = None
    y_error: ArrayLike | None = None


@dataclass(frozen=True)
class Bars:
    """Bars from ``base`` to ``values``, centred on ``positions``, with ``text`` past their ends."""

    positions: ArrayLike
    values: ArrayLike
    style: str | Sequence[str] = "neutral"
    label: str = ""
    _: KW_ONLY
    horizontal: bool = False
    base: ArrayLike = 0.0
    thickness: float = 0.64
    error: ArrayLike | None = None
    text: Sequence[str] = ()
    opacity: float = 1.0


@dataclass(frozen=True)
class Heatmap:
    """Equal cells, ``values[row, column]``, from edge ``x[0], y[0]`` to edge ``x[1], y[1]``.

    Without edges, the cells sit on the positions of category axes. ``scale`` is a key of
    ``theme.SCALES``, or two styles to shade from one through white to the other. NaN is blank. A
    ``label`` adds a colour key.
    """

    values: ArrayLike
    _: KW_ONLY
    x: tuple[float, float] | None = None
    y: tuple[float, float] | None = None
    limits: tuple[float, float] = (0.0, 1.0)
    scale: str | tuple[str, str] = "sequential"
    text: Sequence[Sequence[str]] = ()
    smooth: bool = False
    shading_only: bool = False  # holds no data of its own, so the CSV leaves it out
    label: str = ""


@dataclass(frozen=True)
class Image:
    """Pixels with row 0 on top, from 0 (white) to 1 (black), over (left, right), (bottom, top)."""

    pixels: ArrayLike
    x: tuple[float, float] = (0.0, 1.0)
    y: tuple[float, float] = (0.0, 1.0)


@dataclass(frozen=True)
class Contours:
    """Level curves of ``values[row, column]``, given at ``y[row]`` and ``x[column]``."""

    x: ArrayLike
    y: ArrayLike
    values: ArrayLike
    levels: Sequence[float]
    style: str = "guide"
    _: KW_ONLY
    labelled: bool = True
    width: float | None = None


@dataclass(frozen=True)
class Text:
    x: float
    y: float
    text: str
    style: str = "neutral"
    side: Side = "centre"


@dataclass(frozen=True)
class Arrow:
    start: tuple[float, float]
    end: tuple[float, float]
    style: str = "neutral"
    label: str = ""


@dataclass(frozen=True)
class Handle:
    """Something to drag, which moves the named sliders. With no ``y`` it is a vertical line."""

    x: float
    y: float | None = None
    _: KW_ONLY
    x_control: str = ""
    y_control: str = ""
    style: str = "you"
    label: str = ""


Mark = (
    Line | Rule | Band | Span | Points | Bars | Heatmap | Image | Contours | Text | Arrow | Handle
)


@dataclass(frozen=True)
class Figure:
    """Marks are drawn in order, over any heatmaps and images.

    ``labels`` puts the labels of curves beside them, at their right ends, or in a legend.
    ``height`` is the plotting area's, in pixels, and ``aspect`` fixes its width over its height.
    ``share`` is the figure's part of a row, and a row wraps before it gets under ``min_width``.
    """

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    _: KW_ONLY
    basis: Basis | None = None
    labels: Literal["beside", "end", "legend"] = "beside"
    height: int = 290
    aspect: float | None = None
    share: float = 1.0
    min_width: int = 270


@dataclass(frozen=True)
class Table:
    """A few rows of formatted numbers; the first cell of a row names it."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    _: KW_ONLY
    basis: Basis | None = None
