"""The one widget of a page. It carries the browser's requests to Python, and the replies back."""

import os
from collections.abc import Callable
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from IPython.display import display

from mdreg_widgets import theme
from mdreg_widgets.figures.to_plotly import Json
from mdreg_widgets.kit.frames import explain

Answer = Callable[[Json], tuple[Json, list[bytes]]]


def _static(*names: str) -> str:
    folder = files("mdreg_widgets") / "static"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def _plotly_script() -> bytes:
    spec = find_spec("plotly")  # finds the package without importing it
    if spec is None or spec.origin is None:
        raise ValueError("The charts need the plotly package.")
    return (Path(spec.origin).parent / "package_data" / "plotly.min.js").read_bytes()


class Bridge(anywidget.AnyWidget):
    # A widget's script cannot import its neighbours, so the files are joined into one module.
    _esm = _static("controls.js", "chart.js", "panel.js", "link.js", "page.js")
    _css = _static("theme.css", "kit.css", "figure.css", "board.css") + theme.ink_css()

    page = traitlets.Dict().tag(sync=True)

    def __init__(self, answer: Answer, page: Json) -> None:
        super().__init__(page=page)
        self._answer = answer
        self.on_msg(self._reply)

    def connect(self) -> None:
        """JupyterLab starts a widget once it is displayed.

        Voilà starts them all by itself, and on a busy machine it logs an error for a displayed
        widget whose state is still on its way.
        """
        if not os.environ.get("SERVER_SOFTWARE", "").startswith("voila"):
            display(self)  # type: ignore[no-untyped-call]

    def _reply(self, _widget: Any, request: Json, _buffers: Any) -> None:
        # The browser waits for each reply, so every request gets one.
        try:
            wants_plotly = request["type"] == "plotly"
            reply, buffers = ({}, [_plotly_script()]) if wants_plotly else self._answer(request)
        except Exception as error:
            reply, buffers = {"error": explain(error)}, []
        self.send(reply | {"id": request["id"]}, buffers)
