"""The few things that renderers draw.

Shapes and rasters are in the units of the axes. Labels and grips are in fractions of the plotting
area, from its lower left corner.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from mdreg_widgets.figures.axes import Axis, Floats
from mdreg_widgets.figures.marks import Handle
from mdreg_widgets.figures.series import Series
from mdreg_widgets.theme import Style

FONT_SIZE = 13.0  # pixels
CHARACTER_WIDTH = 7.2


@dataclass(frozen=True)
class Stroke:
    x: Floats
    y: Floats
    style: Style
    opacity: float = 1.0
    series: Series | None = None


@dataclass(frozen=True)
class Fill:
    x: Floats
    y: Floats
    colour: str
    opacity: float


@dataclass(frozen=True)
class Boxes:
    """Bars from ``bases`` to ``ends``."""

    positions: Floats
    bases: Floats
    ends: Floats
    thickness: float
    horizontal: bool
    colours: tuple[str, ...]
    opacity: float
    series: Series | None = None

    def fills(self) -> list[Fill]:
        sides = self.positions[:, None] + self.thickness / 2 * np.array([-1, -1, 1, 1])
        lengths = np.column_stack([self.bases, self.ends, self.ends, self.bases])
        x, y = (lengths, sides) if self.horizontal else (sides, lengths)
        return [Fill(*corners, self.opacity) for corners in zip(x, y, self.colours, strict=True)]


@dataclass(frozen=True)
class Dots:
    x: Floats
    y: Floats
    style: Style
    size: float
    opacity: float = 1.0
    hollow: bool = False
    series: Series | None = None

    @property
    def edge_width(self) -> float:
        """A large marker has a white edge, which parts it from its neighbours."""
        return 1.5 if self.hollow else float(self.size >= 8)


Shape = Stroke | Fill | Boxes | Dots


@dataclass(frozen=True)
class Raster:
    rgba: NDArray[np.uint8]  # row 0 on top, as it is seen
    x: tuple[float, float]  # left and right
    y: tuple[float, float]  # bottom and top
    smooth: bool

    def enlarged(self) -> NDArray[np.uint8]:
        """For a viewer that blurs every image: sharp cells get many pixels each."""
        rows, columns = (1 if self.smooth else 1 + 600 // size for size in self.rgba.shape[:2])
        return self.rgba.repeat(rows, axis=0).repeat(columns, axis=1)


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
    x: Axis
    y: Axis
    shapes: list[Shape] = field(default_factory=list)
    rasters: list[Raster] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    grips: list[Grip] = field(default_factory=list)
    legend: list[tuple[str, Shape]] = field(default_factory=list)
    colour_keys: list[ColourKey] = field(default_factory=list)
    unseen: list[Series] = field(
        default_factory=list
    )  # data that no shape carries, for the pointer
    end_label_width: float = 0.0  # pixels needed to the right of the plotting area

    def fractions(self, shape: Stroke | Fill | Dots) -> tuple[Floats, Floats]:
        return self.x.fraction(shape.x), self.y.fraction(shape.y)

    def margins(self) -> dict[str, float]:
        """In pixels. They do not depend on the data, so the area stays put while a slider moves."""
        longest = max(map(len, self.y.visible_ticks().values()), default=0)
        return {
            "l": 6 + CHARACTER_WIDTH * longest + 6 * bool(longest) + 22 * bool(self.y.title),
            "r": max(4 if self.x.hidden else 14, self.end_label_width),
            "t": 8,
            "b": 4 + 22 * bool(self.x.visible_ticks()) + 20 * bool(self.x.title),
        }
