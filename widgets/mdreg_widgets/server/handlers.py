"""Voilà's page handler with a seat limit, and the pages that refuse a request."""

import asyncio
import re

from tornado import web
from voila.handler import BaseVoilaHandler, VoilaHandler

from mdreg_widgets.server.kernels import Seat

_KERNEL_ID = re.compile(r'"kernelId": "([\w-]+)"')


class PageHandler(VoilaHandler):  # type: ignore[misc]
    visitor_left = False

    @web.authenticated
    async def get(self, path: str) -> None:
        seat = await self._seat(path)
        # Reading the token sets its cookie. Without that, a closing tab cannot end its kernel.
        _ = self.xsrf_token
        kernel_id = None
        try:
            async for html in self.get_generator(path=path):
                if kernel_id is None and (found := _KERNEL_ID.search(html)):
                    kernel_id = found[1]
                self.write(html)
                self.flush()
        finally:
            self.kernel_manager.assign(seat, kernel_id)
        if self.visitor_left and kernel_id in self.kernel_manager:
            await self.kernel_manager.shutdown_kernel(kernel_id)

    def on_connection_close(self) -> None:
        self.visitor_left = True

    async def _seat(self, path: str) -> Seat:
        # A reload asks for its new page a moment before it gives up the old one.
        for _ in range(10):
            seat: Seat | None = self.kernel_manager.take_seat(path)
            if seat:
                return seat
            await asyncio.sleep(0.2)
        raise web.HTTPError(503)


class RefusalHandler(BaseVoilaHandler):  # type: ignore[misc]
    """Answers with the template's error page."""

    def initialize(self, status: int, **kwargs: object) -> None:
        super().initialize(**kwargs)
        self.status = status

    async def prepare(self) -> None:
        await super().prepare()
        raise web.HTTPError(self.status)
