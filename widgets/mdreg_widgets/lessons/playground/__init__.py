"""The playground: every control of the course on one screen."""

from mdreg_widgets.kit import Lesson, Panel
from mdreg_widgets.lessons.playground.curves import curves_view
from mdreg_widgets.lessons.playground.draw import draw_view
from mdreg_widgets.lessons.playground.setup import CurveSettings, DrawSettings

_HEAVIEST = {
    "shape": "curved",
    "target": "wavy",
    "r": 0.95,
    "labels1": 1000,
    "labels2": 1000,
    "pairs": 2000,
    "class1": "nonparametric",
    "class2": "nonparametric",
    "inputs": "x1",
}

LESSON = Lesson(
    "playground",
    Panel("draw", DrawSettings, draw_view, heaviest=_HEAVIEST),
    Panel("curves", CurveSettings, curves_view, heaviest=_HEAVIEST),
)
