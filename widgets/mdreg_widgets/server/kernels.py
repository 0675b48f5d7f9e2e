"""One kernel for each open page: how it starts, how many there may be, and when it ends."""

import asyncio
import math
import sys
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import zmq
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from traitlets import Integer

# A page connects only once its scripts have come down a classroom's shared Wi-Fi.
CONNECT_SECONDS = 120
RECONNECT_SECONDS = 20


class OwnKernelSpecManager(KernelSpecManager):
    """Offers this environment's Python alone, whatever kernels the user has installed."""

    def find_kernel_specs(self) -> dict[str, str]:
        return {"python3": ""}

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        # -P keeps files beside the notebooks from shadowing a library.
        argv = [sys.executable, "-P", "-m", "mdreg_widgets.server.kernel"]
        return KernelSpec(
            argv=[*argv, "-f", "{connection_file}"], display_name="Python 3", language="python"
        )


@dataclass(eq=False)
class Seat:
    """One open page. It has no kernel id until it has been sent."""

    page_file: str
    kernel_id: str | None = None
    connect_by: float = math.inf


class SeatedKernelManager(AsyncMappingKernelManager):
    capacity = Integer(20, help="The most pages that may be open at once.").tag(config=True)

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)  # type: ignore[no-untyped-call]
        self.seats: list[Seat] = []
        self.last_arrival = -math.inf
        # Each page holds about seven sockets, and ZeroMQ stops at 1,023 by default.
        self.context.set(zmq.MAX_SOCKETS, 1024 + 32 * self.capacity)

    def take_seat(self, page_file: str) -> Seat | None:
        if len(self.seats) >= self.capacity:
            return None
        self.last_arrival = time.monotonic()
        self.seats.append(Seat(page_file))
        return self.seats[-1]

    def assign(self, seat: Seat, kernel_id: str | None) -> None:
        """Tie a seat to its kernel's life, or give it up if the page got no living kernel."""
        if kernel_id is None or kernel_id not in self:
            self.seats.remove(seat)
            return
        seat.kernel_id, seat.connect_by = kernel_id, time.monotonic() + CONNECT_SECONDS
        # Time spent waiting in a pool is not idleness.
        kernel: Any = self.get_kernel(kernel_id)
        kernel.last_activity = datetime.now(UTC)

    def disconnected(self, kernel_id: str, for_good: bool) -> None:
        """Leave the kernel to the culler: at its next round, or after a chance to reconnect."""
        if seat := self._seat(kernel_id):
            seat.connect_by = time.monotonic() + (0 if for_good else RECONNECT_SECONDS)

    async def cull_kernel_if_idle(self, kernel_id: str) -> None:
        """Jupyter has one timeout. A page that has vanished gets a shorter one."""
        seat = self._seat(kernel_id)
        if seat is None:
            return
        if self.kernel_model(kernel_id)["connections"]:  # type: ignore[no-untyped-call]
            await super().cull_kernel_if_idle(kernel_id)  # type: ignore[no-untyped-call]
        elif time.monotonic() >= seat.connect_by:
            await self.shutdown_kernel(kernel_id)

    async def shutdown_kernel(  # type: ignore[override]
        self, kernel_id: str, now: bool = False, restart: bool = False
    ) -> None:
        # The seat goes first: its owner is probably asking for the next lesson already.
        self._free_seat(kernel_id)
        # A page's kernel has nothing to save, and a tidy exit would cost the class CPU.
        await super().shutdown_kernel(kernel_id, now=True, restart=restart)  # type: ignore[no-untyped-call]

    async def shutdown_all(self, now: bool = False) -> None:  # type: ignore[override]
        """Jupyter's own gives up at the first kernel that is still starting."""
        while pending := [task for task in self._pending_kernels.values() if not task.done()]:
            await asyncio.wait(pending)
        endings = map(self.shutdown_kernel, self.list_kernel_ids())
        await asyncio.gather(*endings, return_exceptions=True)

    def remove_kernel(self, kernel_id: str) -> Any:
        self._free_seat(kernel_id)
        return super().remove_kernel(kernel_id)

    def _seat(self, kernel_id: str) -> Seat | None:
        return next((seat for seat in self.seats if seat.kernel_id == kernel_id), None)

    def _free_seat(self, kernel_id: str) -> None:
        if seat := self._seat(kernel_id):
            self.seats.remove(seat)
