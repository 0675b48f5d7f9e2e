"""One seat for each open page: how many there may be, and when one is given up."""

import asyncio
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from tornado.websocket import WebSocketHandler

from mdreg_widgets.server.runs import Run

# How long a kernel waits for a page that is not connected. A hidden tab retries once a minute.
GRACE_SECONDS = 180
IDLE_SECONDS = 2 * 3600


@dataclass(eq=False)
class Seat:
    visitor: str
    run: Run
    alone_since: float = math.inf  # counts once the whole page has been sent
    sockets: set[WebSocketHandler] = field(default_factory=set)
    has_connected: bool = False


class Seats:
    def __init__(self, capacity: int, start: Callable[[str], Run]) -> None:
        self.capacity = capacity
        self.taken: list[Seat] = []
        self.last_arrival = -math.inf
        self._start = start

    def take(self, visitor: str, file: str) -> Seat | None:
        """A reload gets the seat of the page that it interrupted."""
        full = len(self.taken) >= self.capacity
        for seat in [seat for seat in self.taken if seat.visitor == visitor]:
            interrupted = not seat.has_connected and seat.run.file == file
            if interrupted or (full and not seat.sockets):
                self.free(seat)
                full = False
        if full:
            return None
        self.last_arrival = time.monotonic()
        self.taken.append(Seat(visitor, self._start(file)))
        return self.taken[-1]

    def find(self, kernel_id: str) -> Seat | None:
        return next((seat for seat in self.taken if seat.run.kernel_id == kernel_id), None)

    def free(self, seat: Seat | None) -> None:
        if seat and seat in self.taken:
            self.taken.remove(seat)
            seat.run.end()
            for socket in list(seat.sockets):
                socket.close()

    async def watch(self) -> None:
        """Free the seats of dead kernels, of pages that vanished, and of forgotten tabs."""
        while True:
            await asyncio.sleep(1)
            for seat in list(self.taken):
                if await seat.run.is_over() or _is_abandoned(seat):
                    self.free(seat)


def _is_abandoned(seat: Seat) -> bool:
    waited = time.monotonic() - seat.alone_since
    if not seat.sockets:
        return waited >= GRACE_SECONDS
    # Time that the kernel spent waiting for its visitor is not idleness.
    idle = (datetime.now(UTC) - seat.run.kernel.last_activity).total_seconds()
    return bool(min(idle, waited) >= IDLE_SECONDS)
