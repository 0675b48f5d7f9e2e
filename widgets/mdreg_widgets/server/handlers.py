"""The handlers that take and give back seats, and the pages that refuse a request."""

import asyncio
import secrets
import time
from contextlib import suppress

from jupyter_server.auth.decorator import allow_unauthenticated
from jupyter_server.base.handlers import APIHandler
from tornado import web
from tornado.websocket import WebSocketClosedError
from voila.handler import BaseVoilaHandler
from voila.tornado.kernel_websocket_handler import VoilaKernelWebsocketHandler
from voila.tornado.treehandler import TornadoVoilaTreeHandler

from mdreg_widgets import course
from mdreg_widgets.server.seats import Seat, Seats

_VISITOR_COOKIE = "mdreg-visitor"


def set_xsrf_cookie(request: web.RequestHandler, **_: object) -> None:
    """Reading the token sets its cookie, which a closing tab needs to end its kernel."""
    request.xsrf_token  # noqa: B018


def _page_files(handler: web.RequestHandler) -> list[str]:
    try:
        return [page.file for page in course.read(handler.settings["course_folder"])]
    except ValueError as error:
        print(error, flush=True)
        raise web.HTTPError(500) from None


class LandingHandler(TornadoVoilaTreeHandler):  # type: ignore[misc]
    @web.authenticated
    async def get(self) -> None:
        _page_files(self)
        await super().get()


class PageHandler(BaseVoilaHandler):  # type: ignore[misc]
    seat: Seat | None = None
    visitor_left = False

    @web.authenticated
    async def get(self, file: str) -> None:
        if file not in _page_files(self):
            raise web.HTTPError(404)
        seats: Seats = self.settings["seats"]
        visitor = self.get_cookie(_VISITOR_COOKIE) or secrets.token_hex()
        self.set_cookie(_VISITOR_COOKIE, visitor, httponly=True, samesite="Lax")
        self.set_header("Cache-Control", "no-store")
        set_xsrf_cookie(self)
        # A reload asks for its new page a moment before it gives up the old one.
        for _ in range(15):
            await self.settings["room"].discard_spoilt(file)
            if self.visitor_left:
                return
            if seat := seats.take(visitor, file):
                return await self._send(seat)
            await asyncio.sleep(0.2)
        raise web.HTTPError(503)

    async def _send(self, seat: Seat) -> None:
        self.seat, empty = seat, True
        async for html in seat.run.html():
            self.write(html)
            self.flush()
            empty = False
        seat.alone_since = time.monotonic()
        if empty:
            self.settings["seats"].free(seat)
            raise web.HTTPError(500)

    def on_connection_close(self) -> None:
        self.visitor_left = True
        self.settings["seats"].free(self.seat)


class PageSocketHandler(VoilaKernelWebsocketHandler):  # type: ignore[misc]
    seat: Seat | None = None

    async def pre_get(self) -> None:
        if not self.settings["seats"].find(self.kernel_id):
            raise web.HTTPError(404)
        await super().pre_get()

    async def open(self, kernel_id: str) -> None:
        self.seat = self.settings["seats"].find(kernel_id)
        if not self.seat:
            return self.close()  # type: ignore[no-any-return]
        self.seat.sockets.add(self)
        self.seat.has_connected = True
        # A frame follows a small "busy" message, and would wait 40 ms for that to be acknowledged.
        self.set_nodelay(True)
        await super().open(kernel_id)

    def write_message(self, message: str | bytes, binary: bool = False) -> None:
        # A kernel's last messages can arrive while its socket is closing.
        with suppress(WebSocketClosedError):
            if writing := super().write_message(message, binary):
                # Or it closes during the write. asyncio would print that error, unless it is read.
                writing.add_done_callback(lambda done: done.cancelled() or done.exception())

    def on_message(self, message: str | bytes) -> None:
        if self.ws_connection:  # Jupyter cannot read what arrives after this end has closed
            super().on_message(message)

    def on_close(self) -> None:
        if not self.seat:
            return
        self.seat.sockets.discard(self)
        self.seat.alone_since = time.monotonic()
        super().on_close()
        # Browsers close with 1001 when the page goes away, even where they skip its farewell.
        if self.close_code == 1001:
            self.settings["seats"].free(self.seat)


class KernelHandler(APIHandler):
    """Tells a page that cannot connect whether its kernel is still there."""

    @web.authenticated
    def get(self, kernel_id: str) -> None:
        seat = self.settings["seats"].find(kernel_id)
        if not (seat and seat.run.kernel):
            raise web.HTTPError(404)
        self.finish(self.kernel_manager.kernel_model(kernel_id))  # type: ignore[no-untyped-call]


class FarewellHandler(APIHandler):
    @web.authenticated
    def post(self, kernel_id: str) -> None:
        seats: Seats = self.settings["seats"]
        seats.free(seats.find(kernel_id))
        self.set_status(204)


class RefusalHandler(BaseVoilaHandler):  # type: ignore[misc]
    """Answers with the template's error page."""

    def initialize(self, status: int, **kwargs: object) -> None:
        super().initialize(**kwargs)
        self.status = status

    @allow_unauthenticated
    def get(self) -> None:
        raise web.HTTPError(self.status)
