"""A page's one widget in a notebook. It carries the browser's requests, and the replies back."""

import os
from typing import Any

import anywidget
import traitlets
from IPython.display import display

from mdreg_widgets.figures.to_plotly import Json
from mdreg_widgets.kit import assets
from mdreg_widgets.kit.line import Line
from mdreg_widgets.kit.page import Page


class Bridge(anywidget.AnyWidget):
    _esm = assets.script()
    _css = assets.styles()

    page = traitlets.Dict().tag(sync=True)

    def __init__(self, page: Page) -> None:
        super().__init__(page=page.description())
        self._line = Line(page.reply)
        # An anywidget that takes 2 s to start drops all later messages. Its layout does not.
        self.layout.on_msg(self._reply)

    def connect(self) -> None:
        """JupyterLab starts a widget once it is displayed.

        Voilà starts them all by itself, and on a busy machine it logs an error for a displayed
        widget whose state is still on its way.
        """
        if not os.environ.get("SERVER_SOFTWARE", "").startswith("voila"):
            display(self)  # type: ignore[no-untyped-call]

    def publish(self, description: Json) -> None:
        self.page = description
        self.layout.send({"news": description})

    def _reply(self, _widget: Any, request: Json, buffers: list[memoryview]) -> None:
        self._line.receive(request, buffers, self.layout.send)
