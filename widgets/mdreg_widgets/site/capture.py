"""Runs in the build's kernel, before and after a notebook's cells."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from pathlib import Path

from mdreg_widgets.figures.to_plotly import Json
from mdreg_widgets.kit import Host, Page
from mdreg_widgets.kit.layout import still


def begin(notebook: str) -> None:
    Page.host = Host(folder=Path(), notebook=notebook, home="index.html", suffix=".html")


def _ask(page: Page, request: Json) -> tuple[Json, list[bytes]]:
    return page.reply({"revision": page.description()["revision"], "values": {}} | request)


def _frame(panel: str, *, projector: bool) -> Json:
    return {"type": "frame", "panel": panel, "refine": False, "projector": projector}


def _summary(page: Page) -> Json:
    # Finished figures, so that a visitor's Python has nothing to compute until a control moves.
    stills = {name: still(page.scene(name)) for name in page.lesson.panels}
    frames = {name: _ask(page, _frame(name, projector=False))[0] for name in stills}
    return {"description": page.description(), "stills": stills, "frames": frames}


def pages() -> str:
    return json.dumps([_summary(page) for page in Page.host.pages])


def recording(buttons: Sequence[tuple[str, Json]]) -> str:
    """All that pages with fixed controls can be asked: their frames, and their buttons' files."""

    def entries() -> Iterator[Json]:
        for index, page in enumerate(Page.host.pages):
            frames = [
                _frame(name, projector=on) for name in page.lesson.panels for on in (False, True)
            ]
            for request in [*frames, *(request for owner, request in buttons if owner == page.id)]:
                reply, files = _ask(page, request)
                encoded = [b64encode(file).decode() for file in files]
                yield {"page": index, "request": request, "reply": reply, "files": encoded}

    return json.dumps(list(entries()))
