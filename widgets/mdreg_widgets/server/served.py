"""A served page's kernel. It talks to static/kernel.js over one comm, and needs no widget."""

from typing import Any

import comm

from mdreg_widgets.figures.to_plotly import Json
from mdreg_widgets.kit import Host, Page
from mdreg_widgets.kit.line import Line
from mdreg_widgets.kit.page import Buffers


class ServedHost(Host):
    def __init__(self, notebook: str, home: str) -> None:
        super().__init__(notebook=notebook, home=home)
        # Both ends know its id, so there is no opening message to lose.
        self._channel = comm.create_comm(comm_id="mdreg", target_name="mdreg", primary=False)
        comm.get_comm_manager().register_comm(self._channel)
        self._line = Line(self._reply)
        self._channel.on_msg(self._receive)

    def publish(self, page: Page) -> None:
        self._send({"news": page.description()}, [])

    def _reply(self, request: Json, buffers: Buffers) -> tuple[Json, list[bytes]]:
        if request["type"] == "describe":
            return {"pages": [page.description() for page in self.pages]}, []
        if request["page"] >= len(self.pages):
            return {"error": "This page has been changed. Please reload it."}, []
        return self.pages[request["page"]].reply(request, buffers)

    def _receive(self, message: Any) -> None:
        self._line.receive(message["content"]["data"], message["buffers"], self._send)

    def _send(self, data: Json, files: list[bytes]) -> None:
        self._channel.send(data, buffers=files)


def serve(notebook: str, home: str) -> None:
    """The template runs this before a notebook's first cell."""
    Page.host = ServedHost(notebook, home)
