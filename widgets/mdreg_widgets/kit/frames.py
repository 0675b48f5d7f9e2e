"""Computes a panel one step at a time.

The browser asks for each step and has one request out at most. So long work needs no thread, the
latest setting always wins, and no old frame is left to replay.
"""

import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mdreg_widgets.figures import to_html
from mdreg_widgets.figures.to_plotly import Json
from mdreg_widgets.figures.words import as_html
from mdreg_widgets.kit.lesson import Panel, Scene

_PROJECTOR_ZOOM = 1.35


def explain(error: Exception) -> str:
    """An exception as a sentence for the page; its traceback goes to the debug log."""
    logging.getLogger(__name__).debug("A callback failed", exc_info=error)
    cause = str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
    return f"This could not be computed. {cause.rstrip('.')}."


class Run:
    """A panel's view at one choice of settings."""

    def __init__(self, panel: Panel, settings: Any) -> None:
        self.settings = settings
        self._scenes: Iterator[Scene] = panel.scenes(settings)
        self._scene = Scene(progress=0.0)
        self._failure: Exception | None = None
        self._started = False

    def frame(self, *, refine: bool = False, projector: bool = False) -> Json:
        """The latest scene as the browser takes it, after one more step if ``refine``."""
        zoom = _PROJECTOR_ZOOM if projector else 1.0
        try:
            if refine or not self._started:
                self._advance()
            return _frame(self._latest(), zoom)
        except Exception as error:
            return _frame(Scene(summary=explain(error)), zoom) | {"failed": True}

    def finish(self) -> Scene:
        while self._latest().progress < 1:
            self._advance()
        return self._scene

    def _latest(self) -> Scene:
        if self._failure is not None:
            raise self._failure
        return self._scene

    def _advance(self) -> None:
        self._started = True
        try:
            self._scene = next(self._scenes, None) or replace(self._scene, progress=1.0)
        except Exception as error:
            self._failure = error


def _frame(scene: Scene, zoom: float) -> Json:
    return {
        "charts": [to_html.chart(figure, zoom) for figure in scene.figures],
        "tables": "".join(map(to_html.table, scene.tables)),
        "summary": as_html(scene.summary),
        "progress": float(scene.progress),
        "feasible": {name: [float(end) for end in ends] for name, ends in scene.feasible.items()},
        "zoom": zoom,
        "failed": False,
    }
