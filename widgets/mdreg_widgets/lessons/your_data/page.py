"""The page: the course's kit, with two forms for the user's table and two downloads."""

from collections.abc import Mapping
from typing import Any, ClassVar

from mdreg_widgets.figures.to_plotly import Json
from mdreg_widgets.files.writer import to_csv
from mdreg_widgets.kit import Page
from mdreg_widgets.kit.page import Buffers, Piece
from mdreg_widgets.lessons.your_data.analysis import Analysis, Predictions, SetSettings
from mdreg_widgets.lessons.your_data.desk import Desk
from mdreg_widgets.lessons.your_data.script import script
from mdreg_widgets.lessons.your_data.views import make_lesson
from mdreg_widgets.lessons.your_data.workspace import Workspace


class YourDataPage(Page):
    """Show `desk.upload` and `desk.columns` in cells of their own."""

    former_defaults: ClassVar[Mapping[str, Any]] = {"class1": "linear", "class2": "linear"}

    def __init__(self, defaults: Mapping[str, Any] | None = None) -> None:
        self.space = Workspace()
        self.analysis = Analysis(self.space)
        super().__init__(make_lesson(self.analysis), defaults)
        self.desk = Desk(self.space, self.refresh, self._piece)

    def answer(self, request: Json, buffers: Buffers = ()) -> tuple[Json, list[bytes]]:
        if request["type"] == "form":
            return self.desk.handle(request["event"], buffers), []
        return super().answer(request, buffers)

    def _latest(self) -> Predictions:
        return self.analysis.predictions(self.settings("predictions"))

    def template(self) -> Piece:
        """A button that downloads the example as a table with gaps."""
        return self.downloads({"example.csv": ("Download the example, with gaps", _example_csv)})

    def results(self) -> Piece:
        """The buttons that download the predictions and their Python."""
        return self.downloads(
            {
                "predictions.csv": ("Download the predictions", self.predictions_csv),
                "predict.py": ("Download the Python", lambda: self.python().encode()),
            }
        )

    def predictions_csv(self) -> bytes:
        return to_csv(self._latest().table())

    def python(self) -> str:
        return script(self.space, self._latest())


def _example_csv() -> bytes:
    return to_csv(Analysis(Workspace()).study(SetSettings()).seen)
