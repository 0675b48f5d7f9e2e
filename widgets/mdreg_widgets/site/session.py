"""The Python of a web worker. It runs a notebook's cells again, only to get its pages."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType

from mdreg_widgets.kit import Host, Page
from mdreg_widgets.kit.export import export


def _show_nothing(*_: object, **__: object) -> None:
    """What a cell shows is in the page already."""


class _Display(ModuleType):
    """Stands in for `IPython.display`."""

    display = HTML = Image = Latex = Markdown = Math = SVG = staticmethod(_show_nothing)


class Session:
    """``script`` is JSON: the source of each cell to run, by the cell's number."""

    def __init__(self, script: str) -> None:
        Page.host = Host(folder=Path())
        self.pages = Page.host.pages
        sys.modules["IPython.display"] = _Display("IPython.display")
        namespace = {"__name__": "__main__", "display": _show_nothing}
        for number, source in json.loads(script).items():
            try:
                with redirect_stdout(None):
                    exec(compile(source, f"<cell {number}>", "exec"), namespace)
            except Exception as error:
                error.add_note(f"in cell {number}")
                raise

    def reply(self, page: int, request: str) -> list[str | bytes]:
        """The reply as JSON, and then its files."""
        reply, files = self.pages[page].reply(json.loads(request))
        return [json.dumps(reply), *files]


def rehearse(script: str) -> str:
    """What stops this Python from running a notebook's figures, or "" if nothing does."""
    try:
        for page in Session(script).pages:
            for name, panel in page.lesson.panels.items():
                scene = next(panel.scenes(page.settings(name)))
                for file_format in ("svg", "csv") if scene.items else ():
                    export([scene], file_format)
    except ModuleNotFoundError as error:
        return " ".join([f"it needs {error.name}", *getattr(error, "__notes__", [])])
    except Exception as error:
        return " ".join([f"{type(error).__name__}: {error}", *getattr(error, "__notes__", [])])
    return ""
