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

    async def get_ready(self) -> None:
        """Fill the pool of the opening lesson, on every core."""
        while missing := self._missing(self.lesson):
            await self._heat(self.lesson, min(missing, os.cpu_count() or 1))

    async def follow(self) -> None:
        """Keep the pools in step with the class, for as long as the server runs."""
        announced = {self.lesson}
        while True:
            self._notice_lesson()
            wanted = [page for page in self._wanted() if page in self.kernels._pools]
            await self._discard_all_but(wanted)
            short = [page for page in wanted if self._missing(page)]
            for page in wanted:
                if page not in short and page not in announced:
                    print(f"Ready for the class: {page}", flush=True)
            announced = (announced & set(wanted)) | (set(wanted) - set(short))
            if short and self._can_spare_a_core():
                # The next lesson first: everyone will ask for it at once.
                await self._heat(short[-1], 1)
            else:
                await asyncio.sleep(0.5)

    def _visitors(self) -> Counter[str]:
        return Counter(seat.page_file for seat in self.kernels.seats)

    def _notice_lesson(self) -> None:
        """The class is where most pages are open, unless they are a handful of early birds."""
        for page, count in self._visitors().most_common(1):
            if 2 * count > len(self.kernels.seats) and 4 * count >= self.students:
                self.lesson = page

    def _wanted(self) -> tuple[str, ...]:
        position = PAGE_FILES.index(self.lesson)
        return PAGE_FILES[position : position + 2]

    def _missing(self, page: str) -> int:
        """How many more kernels it takes for the students and the lecturer to have one each."""
        ready: int = self.kernels.get_pool_size(page)
        return max(0, self.students + 1 - self._visitors()[page] - ready)

    def _can_spare_a_core(self) -> bool:
        arriving = time.monotonic() - self.kernels.last_arrival < _QUIET_SECONDS
        return not arriving and psutil.virtual_memory().available > _MEMORY_RESERVE

    async def _heat(self, page: str, count: int) -> None:
        sizes = self.kernels.kernel_pools_config
        sizes[page] = {"pool_size": self.kernels.get_pool_size(page) + count}
        self.kernels.fill_if_needed(delay=0, notebook_name=page)
        del sizes[page]
        for started in self.kernels._pools[page][-count:]:
            await (await started)["task"]

    async def _discard_all_but(self, wanted: list[str]) -> None:
        for page, pool in self.kernels._pools.items():
            while pool and page not in wanted:
                kernel_id = (await pool.pop())["kernel_id"]
                if kernel_id in self.kernels:
                    await self.kernels.shutdown_kernel(kernel_id)
