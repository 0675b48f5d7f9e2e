"""A bad network between one browser and a server, both on loopback."""

import asyncio
import threading
from contextlib import suppress
from urllib.parse import urlsplit

# Run before a page's own scripts. `lose.out = 2` loses the next two messages that the page sends,
# and `lose.in` the next replies to it.
LOSSY_SOCKET = """
window.lose = { in: 0, out: 0 };
const isComm = (data) => new TextDecoder().decode(data.slice(0, 600)).includes('"comm_msg"');
const loses = (way, data) => lose[way] > 0 && isComm(data) && lose[way]--;
window.WebSocket = class extends WebSocket {
  constructor(...details) {
    super(...details);
    this.addEventListener("message", (event) => {
      if (loses("in", event.data)) event.stopImmediatePropagation();
    });
  }
  send(data) {
    if (!loses("out", data)) super.send(data);
  }
};
"""

STALL = "(ms) => { for (const end = Date.now() + ms; Date.now() < end; ); }"


class Wire:
    """Use in a ``with`` block, and send the browser to ``address``."""

    def __init__(self, server_address):
        self._port = urlsplit(server_address).port
        self._links = set()
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._loop = asyncio.new_event_loop()

    def __enter__(self):
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        opening = asyncio.start_server(self._serve, "127.0.0.1", 0)
        self._server = asyncio.run_coroutine_threadsafe(opening, self._loop).result()
        self.address = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)

    def cut(self):
        """Nothing gets through, and neither end is told."""
        self._loop.call_soon_threadsafe(self._flowing.clear)

    def mend(self, old="reset"):
        """Connections from before ``resume``, are ``reset``, or stay ``silent`` for good."""
        self._loop.call_soon_threadsafe(self._mend, old)

    def reset(self):
        """Both ends are told that their connections are closed."""
        self._loop.call_soon_threadsafe(self._abort)

    def _mend(self, old):
        if old == "reset":
            self._abort()
        for link in self._links:
            link.silent |= old == "silent" and link.is_socket
        self._flowing.set()

    def _abort(self):
        for link in self._links:
            link.abort()

    async def _close(self):
        self._server.close()
        self._mend("reset")
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

    async def _serve(self, from_browser, to_browser):
        link = _Link(to_browser)
        self._links.add(link)
        with suppress(OSError):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
            link.ends.append(to_server)
            await asyncio.gather(
                self._carry(link, from_browser, to_server),
                self._carry(link, from_server, to_browser),
            )
        link.abort()
        self._links.discard(link)

    async def _carry(self, link, reader, writer):
        with suppress(OSError):
            while data := await reader.read(2**16):
                link.is_socket |= data.startswith(b"HTTP/1.1 101")
                await self._flowing.wait()
                if not (link.silent or writer.is_closing()):
                    writer.write(data)
                    await writer.drain()
        await self._flowing.wait()
        if not link.silent:
            writer.close()


class _Link:
    is_socket = silent = False

    def __init__(self, end):
        self.ends = [end]

    def abort(self):
        for end in self.ends:
            end.transport.abort()
