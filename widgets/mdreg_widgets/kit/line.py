"""A kernel's end of static/line.js, which repeats a request until it is answered."""

from collections.abc import Callable

from mdreg_widgets.figures.to_plotly import Json
from mdreg_widgets.kit.page import Buffers


class Line:
    """Acts on each request once, however often it arrives."""

    def __init__(self, reply: Callable[[Json, Buffers], tuple[Json, list[bytes]]]) -> None:
        self._reply = reply
        self._latest: dict[str, tuple[int, Json, list[bytes]]] = {}

    def receive(
        self, request: Json, buffers: Buffers, send: Callable[[Json, list[bytes]], object]
    ) -> None:
        caller, turn = request["caller"], request["turn"]
        if caller not in self._latest or turn > self._latest[caller][0]:
            self._latest[caller] = (turn, *self._reply(request, buffers))
        latest, reply, files = self._latest[caller]
        if turn == latest:
            send(reply | {"caller": caller, "turn": turn}, files)
