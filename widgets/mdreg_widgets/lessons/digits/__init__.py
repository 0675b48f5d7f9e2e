"""Lesson 8: the paper's Table 1 on handwritten digits, and on GRID features if there are any."""

from mdreg_widgets.kit import Lesson, Panel
from mdreg_widgets.lessons.digits.speech import speech_panels
from mdreg_widgets.lessons.digits.trials import Trial
from mdreg_widgets.lessons.digits.views import Comparison, fusion, mistakes, table

HEAVIEST = {"labels1": 300, "labels2": 300, "class2": "spline"}

LESSON = Lesson(
    "08_digits",
    Panel("table", Trial, table, heaviest=HEAVIEST),
    Panel("mistakes", Comparison, mistakes, shown=("view1", "view2", "compare"), heaviest=HEAVIEST),
    Panel("fusion", Trial, fusion, heaviest=HEAVIEST),
    *speech_panels(),
)
