"""Keeps kernels ready for the lesson that a class is on, and for the one after it.

Voilà refills a pool as soon as it is used, which competes with the class and never follows it to
another lesson. So its pools have size zero, and grow here, one kernel at a time.
"""

import asyncio
import os
import time
from collections import Counter
from typing import Any

import psutil

from mdreg_widgets.server.notebooks import PAGE_FILES

KERNEL_BYTES = 100 * 2**20
_MEMORY_RESERVE = 2**30
_QUIET_SECONDS = 10


def capacity(students: int) -> int:
    """Room for the lecturer, and for a few second tabs."""
    return students + max(2, students // 10)


def check_memory(students: int) -> None:
    needed, free = capacity(students) * KERNEL_BYTES, psutil.virtual_memory().available
    if needed > free:
        raise ValueError(
            f"A class of {students} needs about {needed / 2**30:.1f} GB of memory, and "
            f"{free / 2**30:.1f} GB is free. Use a larger machine, or JupyterHub."
        )


class Classroom:
    def __init__(self, kernels: Any, students: int, lesson: str) -> None:
        self.kernels = kernels
        self.students = students
        self.lesson = lesson
        # For each notebook in the folder, a list of tasks that each start one kernel.
        self.pools: dict[str, list[asyncio.Task[Any]]] = kernels._pools
        self.broken: set[str] = set()

    async def get_ready(self) -> None:
        """Fill the pool of the opening lesson, on every core."""
        while missing := self._missing(self.lesson):
            await self._heat(self.lesson, min(missing, os.cpu_count() or 1))

    async def follow(self) -> None:
        """Keep the pools in step with the class, for as long as the server runs."""
        while True:
            self._notice_lesson()
            wanted = self._wanted()
            await self._discard_all_but(wanted)
            short = [page for page in wanted if self._missing(page)]
            if not (short and self._can_spare_a_core()):
                await asyncio.sleep(0.5)
                continue
            # The next lesson first: everyone will ask for it at once.
            page = short[-1]
            try:
                await self._heat(page, 1)
            except ValueError as error:
                print(error, flush=True)
                self.broken.add(page)
            if page != self.lesson and not self._missing(page):
                print(f"The next page is ready too: {page}", flush=True)

    def _visitors(self) -> Counter[str]:
        return Counter(seat.page_file for seat in self.kernels.seats)

    def _notice_lesson(self) -> None:
        """The class is where most pages are open, unless they are a handful of early birds."""
        for page, count in self._visitors().most_common(1):
            if 2 * count > len(self.kernels.seats) and 4 * count >= self.students:
                self.lesson = page

    def _wanted(self) -> list[str]:
        position = PAGE_FILES.index(self.lesson)
        pages = PAGE_FILES[position : position + 2]
        return [page for page in pages if page in self.pools and page not in self.broken]

    def _missing(self, page: str) -> int:
        """How many more kernels it takes for the students and the lecturer to have one each."""
        return max(0, self.students + 1 - self._visitors()[page] - len(self.pools[page]))

    def _can_spare_a_core(self) -> bool:
        arriving = time.monotonic() - self.kernels.last_arrival < _QUIET_SECONDS
        return not arriving and psutil.virtual_memory().available > _MEMORY_RESERVE

    async def _heat(self, page: str, count: int) -> None:
        pool, sizes = self.pools[page], self.kernels.kernel_pools_config
        sizes[page] = {"pool_size": len(pool) + count}
        self.kernels.fill_if_needed(delay=0, notebook_name=page)
        del sizes[page]
        for starting in pool[-count:]:
            try:
                # Voilà's shutdown reads these tasks' results, so Ctrl-C must not cancel them.
                await (await asyncio.shield(starting))["task"]
            except Exception as error:
                if starting in pool:
                    pool.remove(starting)
                raise ValueError(f"Could not get {page} ready: {error}") from error

    async def _discard_all_but(self, wanted: list[str]) -> None:
        for page, pool in self.pools.items():
            while pool and page not in wanted:
                kernel_id = (await pool.pop())["kernel_id"]
                if kernel_id in self.kernels:
                    await self.kernels.shutdown_kernel(kernel_id)
