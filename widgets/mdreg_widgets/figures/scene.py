"""Figures, tables, and the scene that holds them. Each shows itself in a notebook."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal
from urllib.parse import urlencode

from mdreg_widgets.figures.axes import Axis
from mdreg_widgets.figures.marks import Mark, Provenance
from mdreg_widgets.figures.words import as_html, as_plain

if TYPE_CHECKING:
    import matplotlib.figure
    import plotly.graph_objects

_LONGEST_ROW = 4

type Row = Sequence[Figure | Table]


class _Drawable:
    # The renderers import this module, and two of them are slow to load, so they load on use.

    def layout(self) -> list[Row]:
        """The figures and tables, row by row."""
        raise NotImplementedError

    def to_plotly(self) -> plotly.graph_objects.Figure:
        """A plotly figure in the data's own units, to restyle: ``.update_layout(font_size=20)``."""
        from mdreg_widgets.figures import to_plotly

        return to_plotly.sheet(self._something())

    def to_matplotlib(self) -> matplotlib.figure.Figure:
        """A pyplot figure in the data's own units, to restyle: ``.axes[0].set_ylim(0, 3)``."""
        from matplotlib import pyplot

        from mdreg_widgets.figures import to_matplotlib

        return to_matplotlib.sheet(self._something(), pyplot.figure)

    def _repr_html_(self) -> str:
        from mdreg_widgets.figures import to_sheet

        return to_sheet.image(self.layout())

    def _something(self) -> list[Row]:
        if not (rows := self.layout()):
            raise ValueError("These settings give no figure to convert.")
        return rows


class _Item(_Drawable):
    title: str
    basis: Provenance | None

    @property
    def heading(self) -> str:
        return as_plain(self.title) + (f" ({self.basis})" if self.basis else "")

    def layout(self) -> list[Row]:
        assert isinstance(self, Figure | Table)
        return [[self]]


@dataclass(frozen=True)
class Figure(_Item):
    """Marks are drawn in order, over any heatmaps and images.

    ``labels`` puts the labels of curves beside them, at their right ends, or in a legend.
    ``height`` is the plotting area's, in pixels, and ``aspect`` fixes its width over its height.
    ``share`` is the figure's part of a row, and a row wraps before it gets under ``min_width``.
    """

    title: str
    x: Axis = field(repr=False)
    y: Axis = field(repr=False)
    marks: Sequence[Mark] = field(repr=False)
    _: KW_ONLY
    basis: Provenance | None = None
    labels: Literal["beside", "end", "legend"] = "beside"
    height: int = 290
    aspect: float | None = None
    share: float = 1.0
    min_width: int = 270


@dataclass(frozen=True)
class Table(_Item):
    """A few rows of formatted numbers; the first cell of a row names it.

    ``values`` holds the unrounded numbers of the other cells, for the CSV. NaN keeps a cell's text.
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    _: KW_ONLY
    basis: Provenance | None = None
    values: Sequence[Sequence[float]] = ()
    share: ClassVar[float] = 1.0

    @property
    def cells(self) -> list[list[str]]:
        """The header and the rows, as plain text."""
        return [[as_plain(cell) for cell in row] for row in (self.header, *self.rows)]


@dataclass(frozen=True)
class Scene(_Drawable):
    """What a panel shows. With no figure, ``summary`` says why there is nothing to draw."""

    figures: Sequence[Figure] = ()
    summary: str = ""
    _: KW_ONLY
    tables: Sequence[Table] = ()
    progress: float = 1.0  # below 1 while a generator has refinements to come
    feasible: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # shaded on sliders
    # Unrounded, for students and tests.
    numbers: Mapping[str, Any] = field(default_factory=dict, repr=False)
    settings: Mapping[str, str] = field(default_factory=dict)  # as in a link; the panel fills them

    @property
    def items(self) -> list[Figure | Table]:
        return [*self.figures, *self.tables]

    @property
    def query(self) -> str:
        """The settings, as they follow the "?" in a link to the page."""
        return urlencode(self.settings)

    def layout(self) -> list[Row]:
        items = self.items
        return [items[start : start + _LONGEST_ROW] for start in range(0, len(items), _LONGEST_ROW)]

    def _repr_html_(self) -> str:
        return f"{super()._repr_html_()}<p>{as_html(self.summary)}</p>"
