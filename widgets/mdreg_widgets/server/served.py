"""A served page's kernel. It talks to static/kernel.js over one comm, and needs no widget."""

from typing import Any

import comm

from mdreg_widgets.figures.to_plotly import Json
from mdreg_widgets.kit import Host, Page
from mdreg_widgets.kit.line import Line
from mdreg_widgets.kit.page import Buffers


def serve(notebook: str, home: str) -> None:
    """The template runs this before a notebook's first cell."""
    Page.host = host = Host(notebook=notebook, home=home)

    def reply(request: Json, buffers: Buffers) -> tuple[Json, list[bytes]]:
        if request["type"] == "describe":
            return {"pages": [page.description() for page in host.pages]}, []
        if request["page"] >= len(host.pages):
            return {"error": "This page has been changed. Please reload it."}, []
        return host.pages[request["page"]].reply(request, buffers)

    def send(data: Json, files: list[bytes]) -> None:
        channel.send(data, buffers=files)

    def receive(message: Any) -> None:
        line.receive(message["content"]["data"], message["buffers"], send)

    # Both ends know its id, so there is no opening message to lose.
    channel = comm.create_comm(comm_id="mdreg", target_name="mdreg", primary=False)
    comm.get_comm_manager().register_comm(channel)
    line = Line(reply)
    channel.on_msg(receive)
