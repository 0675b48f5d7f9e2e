"""Your data: upload a table, assign its columns, compare the methods, download predictions."""

from mdreg_widgets.lessons.your_data.analysis import Analysis
from mdreg_widgets.lessons.your_data.page import YourDataPage
from mdreg_widgets.lessons.your_data.views import make_lesson
from mdreg_widgets.lessons.your_data.workspace import Workspace

__all__ = ["LESSON", "YourDataPage"]

# Always on the example. Each page has a lesson of its own, on its visitor's data.
LESSON = make_lesson(Analysis(Workspace()))
