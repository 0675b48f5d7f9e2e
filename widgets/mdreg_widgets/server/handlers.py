"""Voilà's handlers, made to take and give back seats, and the pages that refuse a request."""

import asyncio
import re

from jupyter_server.auth.decorator import allow_unauthenticated
from tornado import web
from voila.handler import BaseVoilaHandler, VoilaHandler
from voila.tornado.kernel_websocket_handler import VoilaKernelWebsocketHandler

from mdreg_widgets.server.kernels import Seat

_KERNEL_ID = re.compile(r'"kernelId": "([\w-]+)"')


def set_xsrf_cookie(request: web.RequestHandler, **_: object) -> None:
    """Reading the token sets its cookie, which a closing tab needs to end its kernel."""
    request.xsrf_token  # noqa: B018


class PageHandler(VoilaHandler):  # type: ignore[misc]
    visitor_left = False

    @web.authenticated
    async def get(self, path: str) -> None:
        seat = await self._seat(path)
        set_xsrf_cookie(self)
        kernel_id = None
        try:
            async for html in self.get_generator(path=path):
                if kernel_id is None and (found := _KERNEL_ID.search(html)):
                    kernel_id = found[1]
                self.write(html)
                self.flush()
        finally:
            self.kernel_manager.assign(seat, kernel_id)
        if kernel_id and self.visitor_left:
            self.kernel_manager.disconnected(kernel_id, for_good=True)

    def on_connection_close(self) -> None:
        self.visitor_left = True

    async def _seat(self, path: str) -> Seat:
        # A reload asks for its new page a moment before it gives up the old one.
        for _ in range(15):
            seat: Seat | None = self.kernel_manager.take_seat(path)
            if seat:
                return seat
            await asyncio.sleep(0.2)
        raise web.HTTPError(503)


class PageSocketHandler(VoilaKernelWebsocketHandler):  # type: ignore[misc]
    async def open(self, kernel_id: str) -> None:
        # A frame follows a small "busy" message, and would wait 40 ms for that to be acknowledged.
        self.set_nodelay(True)
        await super().open(kernel_id)

    def on_close(self) -> None:
        super().on_close()
        # Browsers close with 1001 when the page goes away, even where they skip `beforeunload`.
        self.kernel_manager.disconnected(self.kernel_id, for_good=self.close_code == 1001)


class RefusalHandler(BaseVoilaHandler):  # type: ignore[misc]
    """Answers with the template's error page."""

    def initialize(self, status: int, **kwargs: object) -> None:
        super().initialize(**kwargs)
        self.status = status

    @allow_unauthenticated
    def get(self) -> None:
        raise web.HTTPError(self.status)
