"""Figures as plain descriptions: axes and marks, drawn in the browser, by matplotlib or as CSV."""

from mdreg_widgets.figures.axes import Axis
from mdreg_widgets.figures.marks import (
    Arrow,
    Band,
    Bars,
    Contours,
    Figure,
    Handle,
    Heatmap,
    Image,
    Line,
    Mark,
    Points,
    Rule,
    Span,
    Table,
    Text,
)

__all__ = [
    "Arrow",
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
    "Span",
    "Table",
    "Text",
]
