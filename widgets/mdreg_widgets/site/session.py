"""The Python of a web worker. It runs a notebook's cells again, only to get its pages."""

import json
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from mdreg_widgets.kit import Host, Page


class Session:
    """``script`` is JSON: the source of each cell to run, by the cell's number."""

    def __init__(self, script: str) -> None:
        Page.host = self._host = Host(folder=Path())
        namespace = {"__name__": "__main__", "display": lambda *_, **__: None}
        for number, source in json.loads(script).items():
            try:
                with redirect_stdout(None):
                    exec(compile(source, f"<cell {number}>", "exec"), namespace)
            except Exception as error:
                error.add_note(f"in cell {number}")
                raise

    def reply(self, page: int, request: str) -> list[Any]:
        """The reply as JSON, and then its files."""
        reply, files = self._host.pages[page].reply(json.loads(request))
        return [json.dumps(reply), *files]

    @property
    def pages(self) -> Sequence[Page]:
        return self._host.pages


def rehearse(script: str) -> str:
    """What stops this Python from running a notebook's figures, or "" if nothing does."""
    try:
        for page in Session(script).pages:
            for name, panel in page.lesson.panels.items():
                next(panel.scenes(page.settings(name)))
    except Exception as error:
        missing = isinstance(error, ModuleNotFoundError)
        cause = f"it needs {error.name}" if missing else f"{type(error).__name__}: {error}"  # type: ignore[attr-defined]
        return " ".join([cause, *getattr(error, "__notes__", [])])
    return ""
