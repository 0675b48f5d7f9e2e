"""What a figure is made of. Coordinates are true data values, and every string is plain text.

``style`` is a key of ``theme.STYLES``, and a ``label`` is written in the figure.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from numpy.typing import ArrayLike

Provenance = Literal["population", "estimated"]
Side = Literal["centre", "n", "ne", "e", "se", "s", "sw", "w", "nw"]


@dataclass(frozen=True, kw_only=True)
class Data:
    """A mark whose values are exported, and shown under the pointer.

    ``series`` names them there. Left empty, it is the mark's label, or else its category, or else
    the method that its style stands for. With None, the mark is decoration and holds no data.
    ``basis`` overrides the figure's.
    """

    series: str | None = ""
    basis: Provenance | None = None


@dataclass(frozen=True)
class Line(Data):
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
class Rule(Data):
    """A line across the whole figure, at one ``x`` or one ``y``. With no name, it is decoration."""

    _: KW_ONLY
    x: float | None = None
    y: float | None = None
    style: str = "guide"
    label: str = ""
    label_at: float = 0.95
    width: float = 1.2
    dash: tuple[float, ...] | None = None


@dataclass(frozen=True)
class Band(Data):
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    style: str = "neutral"
    opacity: float = 0.15
    _: KW_ONLY
    meaning: str = "band"  # of its two ends, such as "quartiles"


@dataclass(frozen=True)
class Span:
    """A shaded rectangle; a side left out covers its whole axis."""

    _: KW_ONLY
    x: tuple[float, float] | None = None
    y: tuple[float, float] | None = None
    style: str = "unlabeled"
    opacity: float = 0.18


@dataclass(frozen=True)
class Points(Data):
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
class Bars(Data):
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
class Heatmap(Data):
    """Equal cells, ``values[row, column]``, from edge ``x[0], y[0]`` to edge ``x[1], y[1]``.

    Without edges, the cells sit on the positions of category axes. ``scale`` is a key of
    ``theme.SCALES``, or two styles to shade from one through white to the other. NaN is blank. A
    ``label`` adds a colour key. Given ``shade``, the colours follow it and not the values.
    """

    values: ArrayLike
    _: KW_ONLY
    x: tuple[float, float] | None = None
    y: tuple[float, float] | None = None
    limits: tuple[float, float] = (0.0, 1.0)
    scale: str | tuple[str, str] = "sequential"
    text: Sequence[Sequence[str]] = ()
    smooth: bool = False
    shade: ArrayLike | None = None
    label: str = ""


@dataclass(frozen=True)
class Image:
    """Pixels with row 0 on top, from 0 (white) to 1 (black), over (left, right), (bottom, top)."""

    pixels: ArrayLike
    x: tuple[float, float] = (0.0, 1.0)
    y: tuple[float, float] = (0.0, 1.0)


@dataclass(frozen=True)
class Contours(Data):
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
class Text(Data):
    """Words. They are data if they have a ``series`` and the unrounded ``value`` behind them."""

    x: float
    y: float
    text: str
    style: str = "neutral"
    side: Side = "centre"
    _: KW_ONLY
    value: float | None = None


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


Mark = Line | Rule | Band | Span | Points | Bars | Heatmap | Image | Contours | Text | Handle
