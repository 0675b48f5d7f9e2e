"""Figures as plain descriptions, of axes and marks: for a page, plotly, matplotlib, SVG or CSV."""

from mdreg_widgets.figures.axes import Axis
from mdreg_widgets.figures.marks import (
    Band,
    Bars,
    Contours,
    Handle,
    Heatmap,
    Image,
    Line,
    Mark,
    Points,
    Rule,
    Span,
    Text,
)
from mdreg_widgets.figures.scene import Figure, Scene, Table

__all__ = [
    "Axis",
    "Band",
    "Bars",
    "Contours",
    "Figure",
    "Handle",
    "Heatmap",
    "Image",
    "Line",
    "Mark",
    "Points",
    "Rule",
    "Scene",
    "Span",
    "Table",
    "Text",
]
