"""The few shapes that renderers draw, placed in the unit square of the plotting area."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from mdreg_widgets.figures.axes import Floats
from mdreg_widgets.figures.marks import Handle
from mdreg_widgets.theme import Style

FONT_SIZE = 13.0  # pixels
CHARACTER_WIDTH = 7.2


@dataclass(frozen=True)
class Stroke:
    x: Floats
    y: Floats
    style: Style
    opacity: float = 1.0
    arrowhead: bool = False


@dataclass(frozen=True)
class Fill:
    x: Floats
    y: Floats
    colour: str
    opacity: float


@dataclass(frozen=True)
class Dots:
    x: Floats
    y: Floats
    style: Style
    size: float
    opacity: float = 1.0
    hollow: bool = False


Shape = Stroke | Fill | Dots


@dataclass(frozen=True)
class Raster:
    rgba: NDArray[np.uint8]  # row 0 on top
    left: float
    right: float
    bottom: float
    top: float
    smooth: bool


@dataclass(frozen=True)
class Label:
    """Text beside (x, y), ``gap`` pixels away in the direction (dx, dy), each −1, 0 or 1."""

    x: float
    y: float
    text: str
    colour: str
    dx: int = 0
    dy: int = 0
    gap: float = 4.0
    bold: bool = False
    halo: bool = True
    boxed: bool = False  # on a dark bar, where a halo is not enough


@dataclass(frozen=True)
class Grip:
    x: float
    y: float | None
    handle: Handle


@dataclass(frozen=True)
class ColourKey:
    title: str
    colours: tuple[str, ...]
    low: str
    high: str


@dataclass
class Drawing:
    shapes: list[Shape] = field(default_factory=list)
    rasters: list[Raster] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    grips: list[Grip] = field(default_factory=list)
    legend: list[tuple[str, Shape]] = field(default_factory=list)
    colour_keys: list[ColourKey] = field(default_factory=list)
    end_label_width: float = 0.0  # pixels needed to the right of the plotting area
